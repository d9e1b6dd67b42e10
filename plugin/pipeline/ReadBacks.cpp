#include "pipeline/ReadBacks.h"

namespace osgTessera::pipeline {

void ReadBacks::add(osg::State& state, const Request& request, const surface::Camera& camera, MeshPromise promise) {
    const render::Capabilities& capabilities = render::ContextResources::of(state).capabilities();
    if (!capabilities.hasCompute)
        return promise.set_value(nullptr);
    const surface::SurfaceMesh& surface = *request.surface;
    surface::PlanRequest everything{request.surface,
                                    request.region,
                                    request.settings.detail,
                                    viewpointOf(camera, surface, request.settings.detail.displacementScale),
                                    glm::mat4(0),
                                    std::vector<bool>(surface.primitives.size()),
                                    true,
                                    true};
    const FittedPlan fitted =
        fitPlan(std::move(everything), {request.settings.budget, capabilities.largestStorageBuffer, false});
    _jobs.push_back({fitted.plan, request.primitive, std::move(promise), nullptr});
}

void ReadBacks::advance(osg::State& state, TableCache& tables, Scratch& scratch, Garbage& garbage) {
    _jobs.remove_if([&](Job& job) {
        const DrawCall call(state, tables, *job.plan, job.primitive, nullptr, nullptr, render::View::Shaded);
        const Refinement::Outcome outcome = job.refinement ? job.refinement->poll() : Refinement::Outcome::TooSmall;
        if (!job.refinement)
            job.refinement = std::make_unique<Refinement>(garbage);
        if (outcome == Refinement::Outcome::Pending ||
            (outcome == Refinement::Outcome::TooSmall && job.refinement->refine(call, scratch)))
            return false;
        job.promise.set_value(outcome == Refinement::Outcome::Done ? job.refinement->download(call.primitive().layout)
                                                                   : nullptr);
        return true;
    });
}

void ReadBacks::abandon() {
    for (Job& job : std::exchange(_jobs, {}))
        job.promise.set_value(nullptr);
}

} // namespace osgTessera::pipeline
