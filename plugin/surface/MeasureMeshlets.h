#pragma once

#include "surface/Evaluator.h"

namespace osgTessera::surface {

/// Of the face in hand, whose heights are within `range`.
Extent extentOf(const Evaluator& face, vec2 range);
/// What measureLine() can find on the whole face in hand, once it has been measured.
float greatestBend(const Evaluator& face);

/// Fills in the bounds of every meshlet and primitive, and of the mesh, from its tables.
void measureMeshlets(SurfaceMesh& surface);
/// Measures again the meshlets that a write to a live map has changed.
void followHeights(SurfaceMesh& surface, const image::HeightMap& map, const image::Rectangle& area);

} // namespace osgTessera::surface
