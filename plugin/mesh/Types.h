#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace osgTessera::mesh {

using Positions = std::span<const glm::vec3>;
using Indices = std::span<const std::uint32_t>;

inline constexpr std::uint32_t noIndex = 0xFFFFFFFF;

} // namespace osgTessera::mesh
