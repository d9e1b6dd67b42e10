#pragma once

#include "scene/Mesh.h"

#include <osgTessera/Settings.h>

#include <osg/Geometry>

namespace osgTessera::scene {

/// One node's use of one primitive. Its arrays belong to the mesh, and its state set to the material.
/// Whether it draws triangles or patches, functors see the file's own triangles.
class PrimitiveDrawable : public osg::Geometry {
public:
    PrimitiveDrawable() = default;
    /// `isMirrored`: the transforms above it turn its winding over. It draws nothing until it is given settings.
    PrimitiveDrawable(const Mesh* mesh, std::size_t primitive, bool isMirrored);
    PrimitiveDrawable(const PrimitiveDrawable& other, const osg::CopyOp& copyOp);
    META_Object(osgTessera, PrimitiveDrawable);

    const Mesh* mesh() const { return _mesh.get(); }
    std::size_t primitiveIndex() const { return _primitive; }

    /// Takes the arrays, the primitive set and the state set that the settings call for.
    void applySettings(const Settings& effective);
    void applySettings(const Settings& effective, const ImageSource::Warn& warn);

    using osg::Geometry::accept;
    using osg::Geometry::supports;
    void accept(osg::NodeVisitor& visitor) override;
    void accept(osg::PrimitiveFunctor& functor) const override;
    void accept(osg::PrimitiveIndexFunctor& functor) const override;
    /// No: the Optimizer would bake transforms into arrays that other nodes share.
    bool supports(const AttributeFunctor&) const override { return false; }

    osg::BoundingBox computeBoundingBox() const override;
    void drawImplementation(osg::RenderInfo& renderInfo) const override;
    void resizeGLObjectBuffers(unsigned contexts) override;
    void releaseGLObjects(osg::State* state) const override;

private:
    void takeArrays(const DrawData& geometry);
    void drawOnce(osg::RenderInfo& renderInfo) const;
    template <typename Functor>
    void acceptFunctor(Functor& functor) const;

    osg::ref_ptr<const Mesh> _mesh;
    std::size_t _primitive = 0;
    bool _isMirrored = false;
    render::Style _style;
    const DrawData* _plain = nullptr;          ///< the untessellated form, in _mesh
    const render::Patches* _patches = nullptr; ///< in _mesh; null unless tessellated
};

} // namespace osgTessera::scene
