#pragma once

#include "convert/Faces.h"
#include "export/ClassicLook.h"
#include "scene/PrimitiveDrawable.h"

namespace osgTessera::exporting {

/// Turns drawables into glTF primitives. What is shared in the scene graph is written once.
class MeshExporter {
public:
    explicit MeshExporter(Export& out) : _out(out), _textures(out) {}

    /// `state` is all that is in force above the drawable, and must outlive the exporter.
    std::vector<Tree> primitivesOf(const osg::Drawable& drawable, const osg::StateSet& state, bool isMirrored);
    /// The state under `own`, which may be null. The same arguments give the same object.
    const osg::StateSet& stateBelow(const osg::StateSet& inherited, const osg::StateSet* own);

    void finish() { _textures.finish(); }

private:
    /// An ordinary geometry's data, with no material yet.
    struct Classic {
        std::vector<Tree> primitives;
        std::optional<osg::Vec4f> color;
        bool hasUvs = false;
    };

    Tree exportOwn(const scene::Primitive& primitive);
    Classic exportClassic(convert::Faces faces, const ClassicLook& look, bool isMirrored);
    int attribute(std::string_view name, const osg::Array& array);
    void addQuads(Tree& primitive, mesh::Indices quads);

    Export& _out;
    TextureExporter _textures;
    std::map<std::pair<const void*, const void*>, osg::ref_ptr<osg::StateSet>> _states;
    std::map<const osg::StateSet*, ClassicLook> _looks;
    std::map<const void*, int> _indices; ///< of what our arrays, primitive sets and materials became
    std::map<const scene::Primitive*, Tree> _own;
    std::map<const surface::Deformation*, Tree> _deformations;
    std::map<std::tuple<const void*, bool, bool, std::optional<unsigned>>, Classic> _classic;
};

} // namespace osgTessera::exporting
