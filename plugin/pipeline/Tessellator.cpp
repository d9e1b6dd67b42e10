#include "pipeline/Tessellator.h"

#include "pipeline/ImmediatePipelines.h"
#include "render/SurfaceProgram.h"

#include <glm/gtc/type_ptr.hpp>
#include <osg/ContextData>
#include <osg/CullFace>
#include <osg/FrameStamp>
#include <osg/FrontFace>
#include <osg/RenderInfo>
#include <osg/Viewport>

#include <algorithm>

namespace osgTessera::pipeline {
namespace {

/// How much wider than the view stored geometry is refined, so that it lasts while the camera turns.
constexpr double viewMargin = 0.2;
/// Geometry that goes out of sight often comes back.
constexpr std::uint64_t framesKept = 120;

surface::Camera cameraOf(const osg::State& state) {
    const osg::Viewport* viewport = state.getCurrentViewport();
    return {glm::make_mat4(state.getModelViewMatrix().ptr()), glm::make_mat4(state.getProjectionMatrix().ptr()),
            viewport ? glm::dvec2(viewport->width(), viewport->height()) : glm::dvec2(1024)};
}

/// Whether GL will drop the faces that point away from the eye. A host can turn that off, or over.
bool cullsBackFaces(const osg::State& state, const surface::Camera& camera) {
    const auto* cull = static_cast<const osg::CullFace*>(state.getLastAppliedAttribute(osg::StateAttribute::CULLFACE));
    const auto* front =
        static_cast<const osg::FrontFace*>(state.getLastAppliedAttribute(osg::StateAttribute::FRONTFACE));
    const bool isMirrored = determinant(glm::dmat3(camera.modelView)) * determinant(glm::dmat2(camera.projection)) < 0;
    return state.getLastAppliedMode(GL_CULL_FACE) && (!cull || cull->getMode() == osg::CullFace::BACK) &&
           isMirrored == (front && front->getMode() == osg::FrontFace::CLOCKWISE);
}

/// `Auto` if there is none.
Pipeline choosePipeline(Pipeline asked, bool isOverridden, render::ContextResources& resources) {
    const render::Capabilities& has = resources.capabilities();
    // Only stored geometry can be drawn with a host's program, as when shadows are cast.
    if (isOverridden)
        return has.hasCompute ? Pipeline::Compute : Pipeline::Auto;
    if (!has.hasTessellation) {
        resources.warnOnce("no tessellation pipeline runs before OpenGL 4.0, so faces are drawn whole");
        return Pipeline::Auto;
    }
    const Pipeline best = has.hasCompute ? Pipeline::Compute : Pipeline::Patches;
    if (asked == Pipeline::Mesh && !has.drawMeshTasks)
        resources.warnOnce(std::string("pipeline=mesh needs GL_EXT_mesh_shader, so ") +
                           (has.hasCompute ? "compute" : "patches") + " is used");
    else if (asked == Pipeline::Compute && !has.hasCompute)
        resources.warnOnce("pipeline=compute needs OpenGL 4.3, so patches is used");
    else if (asked != Pipeline::Auto)
        return asked;
    return best;
}

/// Binds a vertex array object of ours, and puts OSG's back afterwards.
class VertexArrayScope {
public:
    explicit VertexArrayScope(osg::State& state) : _state(state), _previous(state.getCurrentVertexArrayObject()) {
        state.getCurrentVertexArrayState()->unbindVertexBufferObject();
    }
    VertexArrayScope(const VertexArrayScope&) = delete;
    VertexArrayScope& operator=(const VertexArrayScope&) = delete;
    ~VertexArrayScope() { _state.bindVertexArrayObject(_previous); }

    void bind(GLuint& name) {
        if (name == 0)
            glGenVertexArrays(1, &name);
        _state.bindVertexArrayObject(name);
    }

private:
    osg::State& _state;
    GLuint _previous;
};

} // namespace

Tessellator& Tessellator::of(const osg::State& state) {
    return *osg::get<Tessellator>(state.getContextID());
}

Drawn Tessellator::draw(osg::RenderInfo& renderInfo, const Request& request, const osg::StateSet* stateSet) {
    osg::State& state = *renderInfo.getState();
    const surface::Camera camera = cameraOf(state);
    // Nothing is seen of a node that is scaled to nothing.
    if (!std::isnormal(determinant(camera.modelView)))
        return {};
    startFrame(state);

    const render::SurfaceProgram* program = render::SurfaceProgram::inForce(state);
    Instance& instance = instanceFor(request, renderInfo.getCurrentCamera(), camera.modelView);
    update(instance, request, state, camera, program == nullptr);
    if (instance.pipeline == Pipeline::Auto)
        return {};

    const DrawCall call(state, _tables, *instance.fitted.plan, request.primitive, program ? &program->key() : nullptr,
                        stateSet, request.settings.view);
    VertexArrayScope arrays(state);
    arrays.bind(_vertexArrays[instance.pipeline == Pipeline::Compute ? 0 : 1]);
    Drawn drawn{instance.fitted.plan, instance.pipeline};
    const bool hasDrawn = instance.pipeline == Pipeline::Compute
                              ? drawStored(*instance.storage, request.primitive, call, drawn)
                          : instance.pipeline == Pipeline::Mesh ? drawMeshTasks(call, scratch().meshlets)
                                                                : drawPatches(call);
    if (!hasDrawn)
        return {};
    if (instance.pipeline != Pipeline::Mesh) {
        arrays.bind(_vertexArrays[0]);
        call.drawPlain();
    }
    return drawn;
}

bool Tessellator::drawStored(Storage& storage, std::size_t primitive, const DrawCall& call, Drawn& drawn) {
    const surface::Part& part = call.part();
    // What has gone out of sight gives its memory back.
    for (auto each = storage.parts.lower_bound({primitive, 0});
         !call.plan().request.isFixed() && each != storage.parts.end() && each->first.first == primitive;) {
        const bool isNeeded = part.pieces.empty() ? !part.refined.empty() : part.pieces.contains(each->first.second);
        if (!isNeeded)
            storage.current.erase(each->first);
        each = isNeeded ? std::next(each) : storage.parts.erase(each);
    }
    if (part.pieces.empty())
        return part.refined.empty() || drawPiece(storage, {primitive, 0}, call, drawn);
    return std::ranges::all_of(part.pieces, [&](const auto& piece) {
        return drawPiece(storage, {primitive, piece.first}, call.narrowed(piece.second), drawn);
    });
}

bool Tessellator::drawPiece(Storage& storage, const Storage::Key& key, const DrawCall& call, Drawn& drawn) {
    Refinement& refinement = storage.parts.try_emplace(key, _garbage).first->second;
    const auto current = storage.current.find(key);
    if (refinement.poll() == Refinement::Outcome::TooSmall || current == storage.current.end() ||
        current->second != call.part().heightsRevision) {
        if (!refinement.refine(call, scratch()))
            return false;
        storage.current[key] = call.part().heightsRevision;
        drawn.newlyRefined += call.part().refined.size();
    }
    refinement.draw(call);
    return true;
}

Tessellator::Instance& Tessellator::instanceFor(const Request& request, const void* camera,
                                                const glm::dmat4& modelView) {
    // A host can put one node under many transforms. Its appearances are told apart by their order in the frame.
    Appearances& appearances = _instances[{request.surface.get(), request.group, camera}];
    std::deque<Instance>& all = appearances.instances;
    if (std::exchange(appearances.frame, _frame) != _frame)
        appearances.byMatrix.clear();
    const std::size_t place =
        appearances.byMatrix.try_emplace(std::bit_cast<std::array<double, 16>>(modelView), appearances.byMatrix.size())
            .first->second;
    return place < all.size() ? all[place] : all.emplace_back();
}

void Tessellator::update(Instance& instance, const Request& request, osg::State& state, const surface::Camera& camera,
                         bool isOverridden) {
    const surface::SurfaceMesh& surface = *request.surface;
    const Tessellation& settings = request.settings;
    const surface::PlanRequest* old = instance.fitted.plan ? &instance.fitted.plan->request : nullptr;
    if (instance.cullsBackFaces.empty()) {
        for (const surface::SurfacePrimitive& primitive : surface.primitives)
            instance.cullsBackFaces.push_back(!primitive.isDoubleSided);
    }
    instance.cullsBackFaces[request.primitive] =
        !surface.primitives[request.primitive].isDoubleSided && cullsBackFaces(state, camera);

    const bool isFirstInFrame = instance.frame != _frame;
    const bool hasSameSettings = old && instance.settings == settings && old->region == request.region &&
                                 old->cullsBackFaces[request.primitive] == instance.cullsBackFaces[request.primitive] &&
                                 instance.isOverridden == isOverridden;
    // The node's first primitive decides for all, so that their edges meet.
    if (hasSameSettings && !isFirstInFrame)
        return;
    instance.frame = _frame;

    const bool isFrozen = old && settings.isFrozen;
    const surface::Viewpoint viewpoint =
        isFrozen ? old->viewpoint : viewpointOf(camera, surface, settings.detail.displacementScale);
    if (!hasSameSettings || instance.fitted.plan->revision != surface.revision ||
        (instance.storage && instance.pressure != _budget.pressure()) || viewpoint != old->viewpoint ||
        !(isFrozen || isWithin(camera, viewpoint.metric, old->planes))) {
        instance.settings = settings;
        instance.isOverridden = isOverridden;
        instance.pipeline = choosePipeline(settings.pipeline, isOverridden, render::ContextResources::of(state));
        surface::PlanRequest wanted{request.surface,
                                    request.region,
                                    settings.detail,
                                    viewpoint,
                                    {},
                                    instance.cullsBackFaces,
                                    instance.pipeline == Pipeline::Compute};
        wanted.planes = isFrozen ? old->planes
                                 : planesOf(camera, viewpoint, wanted.isStored && !wanted.isFixed() ? viewMargin : 0,
                                            surface.extent.at(settings.detail.displacementScale));
        plan(instance, std::move(wanted), state);
    } else if (instance.fitted.plan->heightsRevision != surface.heightsRevision) {
        const int lastPass = instance.fitted.plan->lastPass;
        instance.fitted = revisePlan(instance.fitted, render::needsTags(settings.view));
        // Pieces meet only if all stop splitting in the same pass.
        if (instance.storage && instance.fitted.plan->lastPass != lastPass)
            instance.storage->current.clear();
    }
    if (instance.storage && std::exchange(instance.storage->frame, _frame) != _frame)
        _budget.record(settings.budget, instance.fitted.wanted, instance.fitted.bytes);
}

void Tessellator::plan(Instance& instance, surface::PlanRequest wanted, osg::State& state) {
    render::ContextResources& resources = render::ContextResources::of(state);
    const Tessellation& settings = instance.settings;
    // A uniform level is a promise, which patches can keep with no memory at all.
    const bool mayUsePatches =
        settings.pipeline != Pipeline::Compute && !instance.isOverridden && settings.detail.level > 0;
    const bool wasFixed = instance.fitted.plan && instance.fitted.plan->request.isFixed();
    instance.pressure = _budget.pressure();
    if (wanted.isStored && !mayUsePatches)
        wanted.detail = coarsened(wanted.detail, instance.pressure);

    const auto fixedKey = [&](const surface::Detail& detail) {
        return std::tuple(static_cast<const void*>(wanted.surface.get()), detail, settings.view);
    };
    const std::shared_ptr<Storage> shared = wanted.isFixed() ? _fixed[fixedKey(wanted.detail)].lock() : nullptr;
    const bool isPaid = (shared && shared->frame == _frame) || (instance.storage && instance.storage->frame == _frame);
    const Room room{isPaid ? settings.budget : _budget.remaining(settings.budget),
                    resources.capabilities().largestStorageBuffer, render::needsTags(settings.view)};
    instance.fitted = fitPlan(wanted, room);
    if (mayUsePatches && instance.fitted.plan->request.detail != wanted.detail) {
        instance.pipeline = Pipeline::Patches;
        wanted.isStored = false;
        instance.fitted = fitPlan(wanted, room);
    }

    const surface::PlanRequest& planned = instance.fitted.plan->request;
    if (planned.detail != settings.detail)
        resources.warnOnce(
            "the refined geometry does not fit memoryBudget or the driver's largest buffer, so detail is lowered");
    if (!planned.isStored) {
        instance.storage = nullptr;
    } else if (planned.isFixed()) {
        std::weak_ptr<Storage>& entry = _fixed[fixedKey(planned.detail)];
        instance.storage = entry.expired() ? std::make_shared<Storage>() : entry.lock();
        if (std::exchange(instance.storage->revision, planned.surface->revision) != planned.surface->revision)
            instance.storage->current.clear();
        entry = instance.storage;
    } else {
        if (!instance.storage || wasFixed)
            instance.storage = std::make_shared<Storage>();
        instance.storage->current.clear();
    }
}

void Tessellator::readBack(osg::State& state, const Request& request, MeshPromise promise) {
    _readBacks.add(state, request, cameraOf(state), std::move(promise));
    advanceReadBacks(state);
}

void Tessellator::advanceReadBacks(osg::State& state) {
    if (!_readBacks.empty())
        _readBacks.advance(state, _tables, scratch(), _garbage);
}

Scratch& Tessellator::scratch() {
    if (!_scratch)
        _scratch = std::make_unique<Scratch>(_garbage);
    return *_scratch;
}

void Tessellator::startFrame(osg::State& state) {
    const osg::FrameStamp* stamp = state.getFrameStamp();
    if (stamp && std::exchange(_frameNumber, stamp->getFrameNumber()) == stamp->getFrameNumber())
        return;
    evict(_budget.limit());
    ++_frame;
    _budget.startFrame();
    advanceReadBacks(state);
}

/// Drops what has not been drawn for a while, or in the last frame if memory is short.
void Tessellator::evict(double limit) {
    double bytes = 0;
    for (const auto& [key, appearances] : _instances) {
        for (const Instance& instance : appearances.instances)
            bytes += instance.storage ? instance.fitted.bytes / static_cast<double>(instance.storage.use_count()) : 0;
    }
    const std::uint64_t kept = bytes > limit ? 0 : framesKept;
    for (auto entry = _instances.begin(); entry != _instances.end();) {
        std::deque<Instance>& appearances = entry->second.instances;
        while (!appearances.empty() &&
               appearances.back().frame + kept * (appearances.back().settings.isFrozen ? 100 : 1) < _frame)
            appearances.pop_back();
        entry = appearances.empty() ? _instances.erase(entry) : std::next(entry);
    }
    std::erase_if(_fixed, [](const auto& entry) { return entry.second.expired(); });
    _tables.dropOrphans();
    _garbage.collect();
}

void Tessellator::flushDeletedGLObjects(double, double&) {
    // OSG calls this every frame. When nothing of ours is drawn any more, it is what lets the memory go.
    if (std::exchange(_frameAtFlush, _frame) != _frame) {
        _idleFlushes = 0;
    } else if (++_idleFlushes == framesKept) {
        ++_frame;
        evict(-1);
    }
}

void Tessellator::deleteAllGLObjects() {
    if (_vertexArrays != std::array<GLuint, 2>{})
        glDeleteVertexArrays(2, _vertexArrays.data());
    dropEverything();
    _garbage.collect();
}

void Tessellator::discardAllGLObjects() {
    dropEverything();
    _garbage = {};
}

void Tessellator::dropEverything() {
    _readBacks.abandon();
    _instances.clear();
    _scratch = nullptr;
    _tables.clear();
    _vertexArrays = {};
}

} // namespace osgTessera::pipeline
