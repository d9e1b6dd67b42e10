#pragma once

#include "mesh/Types.h"

#include <array>
#include <optional>
#include <vector>

namespace osgTessera::mesh {

/// The quad that two triangles make, with their winding; nothing if they share no edge.
/// (a,b,c)(d,a,c) gives a,b,c,d, which is ULTRA_primitive_quads' "first four of six". So does (a,b,c)(a,c,d), where
/// that rule would give a,b,c,a. The shared edge is matched by index, or else by position.
std::optional<std::array<std::uint32_t, 4>> quadOf(std::span<const std::uint32_t, 6> triangles, Positions positions);

/// Two triangles for each quad, as (a,b,c)(d,a,c).
std::vector<std::uint32_t> halvesOf(Indices quads);

} // namespace osgTessera::mesh
