#pragma once

#include "mesh/Types.h"

#include <glm/vec4.hpp>

namespace osgTessera::mesh {

/// For each corner of each triangle: the unit normal of the triangle beyond the opposite edge, and the corner's height
/// over that one's plane. It is zero unless the edge is among `pairs`, which are matched by place, and has two faces.
std::vector<glm::vec4> planesBeyond(Positions positions, Indices triangles, Indices pairs);

} // namespace osgTessera::mesh
