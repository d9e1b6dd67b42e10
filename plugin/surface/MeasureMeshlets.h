#pragma once

#include "surface/SurfaceMesh.h"

namespace osgTessera::surface {

/// Fills in the bounds of every meshlet and primitive, and of the mesh, from its tables.
void measureMeshlets(SurfaceMesh& surface);

} // namespace osgTessera::surface
