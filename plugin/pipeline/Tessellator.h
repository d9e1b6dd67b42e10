#pragma once

#include "pipeline/ReadBacks.h"

#include <osg/GLObjects>

#include <deque>
#include <map>

namespace osgTessera::pipeline {

/// Tessellates for one GL context: it keeps a plan for each node and camera, and the geometry refined by it.
/// For that context's thread only.
class Tessellator : public osg::GraphicsObjectManager {
public:
    /// OSG makes one for each context; call of().
    explicit Tessellator(unsigned contextId) : osg::GraphicsObjectManager("osgTessera", contextId) {}
    static Tessellator& of(const osg::State& state);

    /// `stateSet` has been applied. The result has no plan if the context cannot tessellate it, and nothing is drawn.
    Drawn draw(osg::RenderInfo& renderInfo, const Request& request, const osg::StateSet* stateSet);

    /// Refines all of a primitive for the present camera, and keeps the promise when the GPU is done.
    void readBack(osg::State& state, const Request& request, MeshPromise promise);

    void flushDeletedGLObjects(double currentTime, double& availableTime) override;
    void flushAllDeletedGLObjects() override { _garbage.collect(); }
    void deleteAllGLObjects() override;
    void discardAllGLObjects() override;

private:
    /// The refined geometry of a mesh's primitives.
    struct Storage {
        using Key = std::pair<std::size_t, std::size_t>; ///< a primitive and its piece

        std::map<Key, Refinement> parts;
        std::map<Key, std::uint64_t> current; ///< those that suit the plan, with the revision of their heights
        std::uint64_t frame = 0;              ///< when it was last charged to the budget
        std::uint64_t revision = 0;           ///< of the surface
    };

    /// One appearance of one node in one camera.
    struct Instance {
        std::uint64_t frame = 0;
        Tessellation settings;
        float pressure = 1;
        std::vector<bool> cullsBackFaces;
        Pipeline pipeline = Pipeline::Auto; ///< the one in use
        bool isOverridden = false;
        FittedPlan fitted;
        std::shared_ptr<Storage> storage;
    };

    struct Appearances {
        std::deque<Instance> instances;
        std::uint64_t frame = 0;
        std::map<std::array<double, 16>, std::size_t> byMatrix; ///< those of that frame
    };

    void startFrame(osg::State& state);
    void evict(double limit);
    void advanceReadBacks(osg::State& state);
    Instance& instanceFor(const Request& request, const void* camera, const glm::dmat4& modelView);
    void update(Instance& instance, const Request& request, osg::State& state, const surface::Camera& camera,
                bool isOverridden);
    void plan(Instance& instance, surface::PlanRequest wanted, osg::State& state);
    bool drawStored(Storage& storage, std::size_t primitive, const DrawCall& call, Drawn& drawn);
    bool drawPiece(Storage& storage, const Storage::Key& key, const DrawCall& call, Drawn& drawn);
    Scratch& scratch();
    void dropEverything();

    Garbage _garbage; // first, so that it outlives what is put in it
    TableCache _tables{_garbage};
    std::unique_ptr<Scratch> _scratch;
    std::array<GLuint, 2> _vertexArrays{}; ///< one that is set up for each draw, and one with no arrays
    Budget _budget;
    std::uint64_t _frame = 1;
    unsigned _frameNumber = ~0U; ///< the host's
    std::uint64_t _frameAtFlush = 0;
    std::uint64_t _idleFlushes = 0;
    std::map<std::tuple<const void*, const void*, const void*>, Appearances> _instances;
    /// Fixed grids serve every node and camera.
    std::map<std::tuple<const void*, surface::Detail, render::View>, std::weak_ptr<Storage>> _fixed;
    ReadBacks _readBacks;
};

} // namespace osgTessera::pipeline
