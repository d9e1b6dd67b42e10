#pragma once

#include "mesh/Outline.h"

namespace osgTessera::mesh {

/// Triangles whose vertices carry edge coordinates. The original vertices come first, and keep their indices
/// unless the triangles use few of them. Copies follow.
struct OutlineVertices {
    std::vector<std::uint32_t> triangles;
    std::vector<EdgeCoordinates> coordinates; ///< for each vertex, copies included
    std::vector<std::uint32_t> sources;       ///< likewise, the original
};

/// Stores each corner's coordinates on its vertex, and copies a vertex only where no order of the channels suits all
/// its triangles. The triangles and vertices are those that the outline was made from.
OutlineVertices assignEdgeCoordinates(const Outline& outline, Indices triangles, std::size_t vertexCount);

} // namespace osgTessera::mesh
