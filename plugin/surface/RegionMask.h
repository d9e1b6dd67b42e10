#pragma once

#include "surface/SurfaceMesh.h"

#include <osgTessera/Region.h>

namespace osgTessera::surface {

/// For each primitive, the flags (see rule.glsl) of each face in meshlet order.
struct RegionMask {
    std::vector<std::vector<std::uint8_t>> flags;
};

/// Runs that pass a primitive's last face are cut short.
std::shared_ptr<const RegionMask> buildRegionMask(const SurfaceMesh& surface, const Region& region);

} // namespace osgTessera::surface
