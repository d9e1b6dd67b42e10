#pragma once

#include "mesh/Types.h"

#include <array>

namespace osgTessera::mesh {

/// The faces of one primitive, in a mesh whose primitives' vertices are numbered one after another.
struct FaceList {
    Indices indices;
    std::size_t corners = 3;       ///< 3 or 4
    std::uint32_t firstVertex = 0; ///< added to each index
};

/// The vertices that shape an edge: at each end, one from either side. Every face on the edge gets the same four, so
/// all derive the same curve. A border has one side twice; where more than two faces meet, the first two decide.
struct EdgeSides {
    std::array<std::uint32_t, 2> start;
    std::array<std::uint32_t, 2> end;
};

/// For each list, the sides of the edge from each corner to the next. Edges match where their ends are welded.
std::vector<std::vector<EdgeSides>> findEdgeSides(std::span<const FaceList> lists, Indices welded);

} // namespace osgTessera::mesh
