// Parallel loops that end with all their work done, or throw.
#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace osgTessera::parallel {

using Range = tbb::blocked_range<std::size_t>;

/// Calls `body` with parts of `range`.
template <typename Body>
void forRanges(const Range& range, const Body& body) {
    // Unbound, or a failure in an outer loop, ours or the host's, would cut this one short without a sign.
    tbb::task_group_context unbound(tbb::task_group_context::isolated);
    // While it waits, the thread takes no outer task: that task may want a lock that the caller holds.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(range, body, unbound); });
}

/// Calls `body` with each index below `count`.
template <typename Index, typename Body>
void forEach(Index count, const Body& body) {
    forRanges({0, static_cast<std::size_t>(count)}, [&body](const Range& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i)
            body(static_cast<Index>(i));
    });
}

} // namespace osgTessera::parallel
