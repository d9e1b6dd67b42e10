#pragma once

#include "mesh/Adjacency.h"

namespace osgTessera::mesh {

inline constexpr std::size_t facesPerMeshlet = 64;

/// The faces' numbers, in an order in which each `facesPerMeshlet` lie close together and face alike.
std::vector<std::uint32_t> orderIntoMeshlets(const FaceList& faces, Positions positions);

} // namespace osgTessera::mesh
