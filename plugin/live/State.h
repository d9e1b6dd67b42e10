#pragma once

#include "import/ImportScene.h"
#include "scene/PrimitiveDrawable.h"

#include <osgTessera/LiveScene.h>

namespace osgTessera {

struct LiveScene::State {
    Model model;
    import::Imported imported;
    ReadResult result;
    Nodes topNodes;
    std::vector<NodeFacts> facts;
    std::vector<Settings> own;
    Settings overrides;

    void build(const Model& source);

    /// -1 for none.
    int meshOf(int node) const;

    /// Calls `visit(drawable, place)` for the primitives of a node's own mesh, with each one's place in the file.
    template <typename Visit>
    void forEachDrawable(int node, const Visit& visit) const {
        if (result.nodes[node])
            scene::forEachOwnPrimitive(*result.nodes[node], [&](scene::PrimitiveDrawable& drawable) {
                visit(drawable, imported.meshes.at(meshOf(node)).placeOf(drawable.primitiveIndex()));
            });
    }
};

} // namespace osgTessera
