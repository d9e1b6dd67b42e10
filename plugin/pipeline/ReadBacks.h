#pragma once

#include "pipeline/Planner.h"
#include "pipeline/Refinement.h"

#include <future>
#include <list>

namespace osgTessera::pipeline {

using MeshPromise = std::promise<osg::ref_ptr<osg::Geometry>>;

/// Refined geometry that hosts have asked for, on its way from one context's GPU.
class ReadBacks {
public:
    /// Plans all of a primitive, as fine as the camera needs it.
    void add(osg::State& state, const Request& request, const surface::Camera& camera, MeshPromise promise);
    bool empty() const { return _jobs.empty(); }
    /// Starts what has not started, and keeps the promises of what is done. It does not wait for the GPU.
    void advance(osg::State& state, TableCache& tables, Scratch& scratch, Garbage& garbage);
    /// Answers each with null.
    void abandon();

private:
    struct Job {
        std::shared_ptr<const surface::Plan> plan;
        std::size_t primitive;
        MeshPromise promise;
        std::unique_ptr<Refinement> refinement;
    };

    std::list<Job> _jobs;
};

} // namespace osgTessera::pipeline
