#pragma once

#include "mesh/Types.h"

namespace osgTessera::mesh {

/// For each vertex, the index of an earlier one at the same place, or its own. "The same" allows for the rounding that
/// leaves sin(2 pi) beside sin(0): 2^-21 of the mesh's size. A stray vertex or a vast ground plane adds only so much to
/// that size, so that small parts keep their shape. Positions must be finite.
std::vector<std::uint32_t> weld(Positions positions);

} // namespace osgTessera::mesh
