#pragma once

#include "surface/SurfaceMesh.h"

namespace osgTessera::surface {

/// Moves the control points of `posed`, which began as a copy of `rest`, and measures it again.
void poseSurface(const SurfaceMesh& rest, const PoseTable& pose, SurfaceMesh& posed);

} // namespace osgTessera::surface
