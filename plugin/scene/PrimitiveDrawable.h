#pragma once

#include "pipeline/Request.h"
#include "scene/Batcher.h"
#include "scene/Instances.h"
#include "scene/Mesh.h"
#include "scene/NodeRegion.h"
#include "scene/Pose.h"
#include "scene/SharedArrays.h"

#include <osgTessera/Settings.h>

#include <future>

namespace osgTessera::scene {

/// One node's use of one primitive. Its arrays belong to the mesh, and its state set to the material.
/// Whether it draws triangles or patches, functors see the file's own triangles: posed, and once for each instance.
class PrimitiveDrawable : public SharedArrays {
public:
    /// It draws nothing until it is given a mesh and settings.
    PrimitiveDrawable() = default;
    /// `isMirrored`: the transforms above it turn its winding over.
    /// `spansNodes`: the mesh's other primitives may be under other parents, as in a converted model.
    PrimitiveDrawable(const Mesh* mesh, std::size_t primitive, bool isMirrored, bool spansNodes = false);
    PrimitiveDrawable(const PrimitiveDrawable& other, const osg::CopyOp& copyOp);
    META_Object(osgTessera, PrimitiveDrawable);

    /// With the materials of the chosen variant.
    const Mesh* mesh() const { return _mesh; }
    std::size_t primitiveIndex() const { return _primitive; }
    const Primitive& primitive() const { return _mesh->primitives()[_primitive]; }
    /// What it draws when it is not tessellated.
    const DrawData& plain() const { return *_plain; }

    /// Takes the arrays, the primitive set and the state set that the settings call for.
    void applySettings(const Settings& effective);
    void applySettings(const Settings& effective, const ImageSource::Warn& warn);

    // These take effect with the next settings. The node's other drawables must get the same.
    void setMesh(const Mesh* mesh);
    void setVariant(std::string_view name);
    void setPose(Pose* pose) { _pose = pose; }
    void setInstances(const Instances* instances) { _instances = instances; }
    void turnOver() { _isMirrored = !_isMirrored; }

    Pose* pose() const { return _pose.get(); }
    const Instances* instances() const { return _instances.get(); }
    std::size_t copyCount() const { return _instances ? _instances->places().size() : 1; }

    /// Null for all faces. The node's other drawables must get the same one.
    void setRegion(const NodeRegion* region) { _region = region; }
    const NodeRegion* region() const { return _region.get(); }

    /// Null if it is drawn as it is.
    const pipeline::Tessellation* tessellation() const;
    /// For one that is tessellated: all that the pipelines need, in the present pose.
    pipeline::Request request() const;
    /// The file's arrays in the present pose.
    const DrawData& posedGeometry() const;
    /// Of one instance.
    surface::Box ownBox() const;

    /// Any thread may call these.
    pipeline::Drawn lastDrawn() const;
    std::future<osg::ref_ptr<osg::Geometry>> requestRefinedMesh();

    /// Whether a batch could draw it, as far as it knows itself.
    bool mayJoinBatch() const;
    BatchSlot slot;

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
    using Program = osg::Program::PerContextProgram;

    /// What only a tessellated drawable needs, kept apart so that the others stay light.
    struct Tessellated {
        ~Tessellated();

        std::shared_ptr<const surface::SurfaceMesh> surface; ///< at rest
        pipeline::Tessellation settings;
        std::mutex mutex; ///< for the rest
        pipeline::Drawn lastDrawn;
        std::vector<std::promise<osg::ref_ptr<osg::Geometry>>> promises;
    };

    bool isDeformed() const { return _pose && _plain && _plain->vertices.deformation; }
    osg::ref_ptr<osg::PrimitiveSet> makePatches() const;
    template <typename Functor>
    void acceptFunctor(Functor& functor) const;
    void forEachGLObject(const render::ObjectVisitor& visit) const;

    // In DrawPrimitive.cpp.
    void drawOnce(osg::RenderInfo& renderInfo, const Program* program) const;
    void drawWithTables(osg::RenderInfo& renderInfo, const Program& program) const;
    void drawInstances(osg::State& state, const Program& program, std::size_t offset) const;
    void drawCopy(osg::RenderInfo& renderInfo) const;
    bool drawTessellated(osg::RenderInfo& renderInfo) const;

    osg::ref_ptr<const Mesh> _fileMesh;
    const Mesh* _mesh = nullptr; ///< that one, or a variant that it keeps
    std::size_t _primitive = 0;
    bool _isMirrored = false;
    bool _spansNodes = false;
    render::Style _style;
    const DrawData* _plain = nullptr; ///< in _mesh
    osg::ref_ptr<const NodeRegion> _region;
    osg::ref_ptr<Pose> _pose;
    osg::ref_ptr<const Instances> _instances;
    std::shared_ptr<Tessellated> _tessellated;
};

/// Calls `visit(PrimitiveDrawable&)` for those of a node's children that are ours.
template <typename Visit>
void forEachOwnPrimitive(const osg::Group& node, const Visit& visit) {
    for (unsigned i = 0; i < node.getNumChildren(); ++i) {
        auto* child = const_cast<osg::Node*>(node.getChild(i));
        if (auto* drawable = child->asDrawable() ? dynamic_cast<PrimitiveDrawable*>(child) : nullptr)
            visit(*drawable);
    }
}

} // namespace osgTessera::scene
