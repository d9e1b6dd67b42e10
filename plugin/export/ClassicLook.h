#pragma once

#include "export/TextureExporter.h"

#include <osg/StateSet>

namespace osgTessera::exporting {

/// What fixed function makes of all the state that is in force at a geometry.
class ClassicLook {
public:
    ClassicLook(Export& out, TextureExporter& textures, osg::StateSet& state, const osg::Object& where);

    bool usesVertexColors() const { return _usesVertexColors; }
    /// Whether faces must be turned over to show the same side in glTF, which allows for mirrors by itself.
    bool turnsFaces(bool isMirrored) const { return _isClockwise != (_culls && _cullsFront != isMirrored); }
    /// The texture unit whose coordinates are needed.
    std::optional<unsigned> uvUnit() const { return _uvUnit; }

    /// `color` is that of all vertices, in sRGB, and white if they differ. Nothing if they have none.
    int material(Export& out, const std::optional<osg::Vec4f>& color, bool hasUvs, bool hasFaces) const;

private:
    void addTexture(Export& out, TextureExporter& textures, osg::StateSet& state, const osg::Object& where);

    Tree _json = Tree::object();
    Tree _texture;
    osg::Vec4f _diffuse{1, 1, 1, 1};
    bool _isLit;
    bool _usesVertexColors = true;
    bool _replacesColor = false;
    bool _culls;
    bool _cullsFront = false;
    bool _isClockwise = false;
    std::optional<unsigned> _uvUnit;
};

/// Fixed function's colours are shown as they are, which makes them sRGB. Alpha is linear already.
osg::Vec4f linearColor(osg::Vec4f color);

} // namespace osgTessera::exporting
