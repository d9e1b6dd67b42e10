#pragma once

#include "scene/Primitive.h"
#include "surface/SurfaceMesh.h"

namespace osgTessera::scene {

/// One node's morph weights and joints, which its drawables share. It changes only between frames, and any thread may
/// ask for what follows from it.
class Pose : public osg::Object {
public:
    Pose() = default;
    Pose(std::vector<float> weights, std::size_t jointCount);
    Pose(const Pose& other, const osg::CopyOp& copyOp);
    META_Object(osgTessera, Pose);

    const std::vector<float>& weights() const { return _weights; }
    std::size_t jointCount() const { return _jointRows.size() / 3; }
    const surface::PoseTable& table() const { return _table; }

    /// Each takes as many as there are, and returns whether anything changed. What is not finite is ignored.
    bool setWeights(std::span<const float> weights);
    bool setJoints(std::span<const glm::vec4> rows);

    /// The vertices, moved on the CPU: for queries, and for programs that are not ours.
    const DrawData& posed(const DrawData& rest);
    /// The node's own copy of a surface, in this pose.
    std::shared_ptr<const surface::SurfaceMesh> posed(const std::shared_ptr<const surface::SurfaceMesh>& rest);

    void forEachGLObject(const render::ObjectVisitor& visit);

private:
    friend Serializer;

    void fillTable();

    std::vector<float> _weights;
    std::vector<glm::vec4> _jointRows;
    surface::PoseTable _table;
    std::uint64_t _revision = 0;

    std::mutex _mutex;                                                    ///< for the rest
    std::map<const DrawData*, std::pair<DrawData, std::uint64_t>> _posed; ///< each with its revision
    std::shared_ptr<const surface::SurfaceMesh> _restSurface;
    std::shared_ptr<surface::SurfaceMesh> _surface;
    std::uint64_t _surfaceRevision = 0;
};

} // namespace osgTessera::scene
