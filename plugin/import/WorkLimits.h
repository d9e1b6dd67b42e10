#pragma once

#include "import/MeshImporter.h"
#include "scene/PrimitiveDrawable.h"

namespace osgTessera::import {

/// Keeps a small file from asking for huge tables or a frame that never ends. A host's own `tessellation` option may
/// ask for any amount. Each function throws document::Error, and is safe on any thread.
class WorkLimits {
public:
    WorkLimits(ArrayImporter& arrays, const Settings& hostSettings);

    /// `drawables` are the uses of primitives by all the nodes.
    void checkCount(std::size_t drawables, std::size_t nodes) const;

    /// Before a node's settings are applied.
    void chargeTables(const ImportedMesh& mesh, const Settings& effective, bool hasPose, bool hasRegion);

    /// After.
    void chargeDrawing(const scene::PrimitiveDrawable& drawable);

private:
    ArrayImporter& _arrays;
    bool _isHostsChoice;
    std::atomic<std::uint64_t> _indicesDrawn = 0;
    std::vector<std::atomic_flag> _isCharged; ///< by mesh
};

} // namespace osgTessera::import
