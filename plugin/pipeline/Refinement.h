#pragma once

#include "pipeline/DrawCall.h"

#include <osg/Geometry>

namespace osgTessera::pipeline {

/// The work lists of the compute pipeline, which every refinement in a context uses in turn.
struct Scratch {
    explicit Scratch(Garbage& garbage) : meshlets(garbage), tiles{Buffer(garbage), Buffer(garbage)} {}

    Buffer meshlets;
    std::array<Buffer, 2> tiles;
};

/// The compute pipeline's stored geometry for one primitive. The CPU never waits to learn how much there is: it sizes
/// the buffers by the plan's estimate, and the draw is indirect.
class Refinement {
public:
    explicit Refinement(Garbage& garbage);
    Refinement(const Refinement&) = delete;
    Refinement& operator=(const Refinement&) = delete;
    ~Refinement();

    /// The most that a part's geometry can take, and the size of the larger of its two buffers.
    static std::size_t bytesFor(const surface::SurfacePrimitive& primitive, const surface::Part& part, bool isTagged);
    static std::size_t largestBufferFor(const surface::SurfacePrimitive& primitive, const surface::Part& part,
                                        bool isTagged);

    /// False if the program does not link.
    bool refine(const DrawCall& call, Scratch& scratch);
    void draw(const DrawCall& call) const;

    enum class Outcome : std::uint8_t { Pending, Done, TooSmall };
    /// Looks at the last refinement, if the GPU has finished it. After `TooSmall`, the next gets more room.
    Outcome poll();

    /// After `Done`.
    osg::ref_ptr<osg::Geometry> download(const surface::VertexLayout& layout) const;

private:
    struct Counters;

    Garbage& _garbage;
    Buffer _counters;
    Buffer _vertices;
    Buffer _indices;
    GLsync _fence = nullptr;
    std::size_t _growth = 1;
    bool _hasFailed = false;
};

} // namespace osgTessera::pipeline
