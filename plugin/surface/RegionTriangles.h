#pragma once

#include "surface/Plan.h"

namespace osgTessera::surface {

/// Three points for each triangle of the faces in a region, cut into at most `level` segments an edge.
std::vector<vec3> trianglesOfRegion(const SurfaceMesh& surface, std::size_t primitive, const Detail& detail,
                                    const RegionMask& region, int level);

} // namespace osgTessera::surface
