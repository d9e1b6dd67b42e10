#pragma once

#include "mesh/Types.h"

#include <vector>

namespace osgTessera::mesh {

/// For each of `count` vertices, the first that has the same bits in every one of the attributes.
std::vector<std::uint32_t> firstEqualVertices(std::span<const std::span<const float>> attributes, std::size_t count);

} // namespace osgTessera::mesh
