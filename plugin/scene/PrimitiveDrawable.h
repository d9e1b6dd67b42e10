#pragma once

#include "pipeline/Request.h"
#include "scene/Mesh.h"
#include "scene/NodeRegion.h"

#include <osgTessera/Settings.h>

#include <osg/Geometry>

#include <future>

namespace osgTessera::scene {

/// One node's use of one primitive. Its arrays belong to the mesh, and its state set to the material.
/// Whether it draws triangles or patches, functors see the file's own triangles.
class PrimitiveDrawable : public osg::Geometry {
public:
    PrimitiveDrawable() = default;
    /// `isMirrored`: the transforms above it turn its winding over. It draws nothing until it is given settings.
    /// `spansNodes`: the mesh's other primitives may be under other parents, as in a converted model.
    PrimitiveDrawable(const Mesh* mesh, std::size_t primitive, bool isMirrored, bool spansNodes = false);
    PrimitiveDrawable(const PrimitiveDrawable& other, const osg::CopyOp& copyOp);
    META_Object(osgTessera, PrimitiveDrawable);

    const Mesh* mesh() const { return _mesh.get(); }
    std::size_t primitiveIndex() const { return _primitive; }
    const Primitive& primitive() const { return _mesh->primitives()[_primitive]; }

    /// Takes the arrays, the primitive set and the state set that the settings call for.
    void applySettings(const Settings& effective);
    void applySettings(const Settings& effective, const ImageSource::Warn& warn);

    /// Null for all faces. The node's other drawables must get the same one.
    void setRegion(const NodeRegion* region) { _region = region; }
    const NodeRegion* region() const { return _region.get(); }

    /// Null if it is drawn as it is.
    const pipeline::Request* tessellation() const;

    /// Any thread may call these.
    pipeline::Drawn lastDrawn() const;
    std::future<osg::ref_ptr<osg::Geometry>> requestRefinedMesh();

    using osg::Geometry::accept;
    using osg::Geometry::supports;
    void accept(osg::NodeVisitor& visitor) override;
    void accept(osg::PrimitiveFunctor& functor) const override;
    void accept(osg::PrimitiveIndexFunctor& functor) const override;
    /// No: the Optimizer would bake transforms into arrays that other nodes share.
    bool supports(const AttributeFunctor&) const override { return false; }

    osg::BoundingBox computeBoundingBox() const override;
    void compileGLObjects(osg::RenderInfo& renderInfo) const override;
    void drawImplementation(osg::RenderInfo& renderInfo) const override;
    void resizeGLObjectBuffers(unsigned contexts) override;
    void releaseGLObjects(osg::State* state) const override;

private:
    friend Serializer;

    /// What only a tessellated drawable needs, kept apart so that the others stay light.
    struct Tessellated;

    osg::ref_ptr<osg::PrimitiveSet> makePatches() const;
    bool drawTessellated(osg::RenderInfo& renderInfo) const;
    void drawWhole(osg::RenderInfo& renderInfo) const;
    void takeArrays(const DrawData& geometry);
    void drawOnce(osg::RenderInfo& renderInfo) const;
    template <typename Functor>
    void acceptFunctor(Functor& functor) const;

    osg::ref_ptr<const Mesh> _mesh;
    std::size_t _primitive = 0;
    bool _isMirrored = false;
    render::Style _style;
    bool _spansNodes = false;
    const DrawData* _plain = nullptr; ///< the untessellated form, in _mesh
    osg::ref_ptr<const NodeRegion> _region;
    std::shared_ptr<Tessellated> _tessellated;
};

} // namespace osgTessera::scene
