#pragma once

#include "surface/BuildSurface.h"

namespace osgTessera::surface {

/// Fills a primitive's layout, vertices and indices. Its faces must have been put in order.
void fillVertexTable(const PrimitiveInput& input, mesh::Positions weldedPositions, SurfacePrimitive& primitive);

} // namespace osgTessera::surface
