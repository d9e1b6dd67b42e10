#pragma once

#include "surface/BuildSurface.h"

namespace osgTessera::surface {

/// Fills a primitive's layout, vertices and indices. `faces` are its indices in meshlet order.
void fillVertexTable(const PrimitiveInput& input, mesh::Positions weldedPositions, mesh::Indices faces,
                     SurfacePrimitive& primitive);

} // namespace osgTessera::surface
