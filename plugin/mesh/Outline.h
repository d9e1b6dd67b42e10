#pragma once

#include "mesh/EdgeTable.h"
#include "mesh/UsedVertices.h"

#include <array>

namespace osgTessera::mesh {

/// Four channels at a triangle's corner. Across the triangle, each channel is a linear function that is zero along one
/// outlined edge, so the fragment shader gets the distance to that edge from its gradient. An unused channel is zero
/// at all three corners.
using EdgeCoordinates = std::array<std::uint8_t, 4>;

/// The outlined edges of one primitive.
class Outline {
public:
    /// `pairs` are vertex indices in range. A pair that is no triangle's edge is dropped. The others outline every
    /// face that has an edge at the same place, so that both halves of a line show where vertices are split.
    Outline(Positions positions, Indices triangles, Indices pairs);

    /// How many of the pairs are edges.
    std::size_t drawnPairs() const { return _drawnPairs; }

    const UsedVertices& usedVertices() const { return _used; }

    bool hasEdge(std::uint32_t a, std::uint32_t b) const;

    /// The coordinates at a triangle's corners. Beside its own edges, they carry the edges that touch a corner and
    /// run close by: without those, a wide line tapers where a thin triangle is all that lies along it.
    std::array<EdgeCoordinates, 3> coordinates(std::span<const std::uint32_t, 3> triangle) const;

private:
    std::uint32_t welded(std::uint32_t vertex) const { return _welded[_used.placeOf(vertex)]; }
    Indices neighbors(std::uint32_t weldedVertex) const;

    UsedVertices _used;
    std::vector<glm::vec3> _positions; ///< of those
    std::vector<std::uint32_t> _welded;
    EdgeTable _edges;
    std::vector<std::uint32_t> _firstNeighbor; ///< by welded vertex, into _neighbors
    std::vector<std::uint32_t> _neighbors;     ///< the far ends of outlined edges
    std::size_t _drawnPairs = 0;
};

} // namespace osgTessera::mesh
