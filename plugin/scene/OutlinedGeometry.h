#pragma once

#include "scene/Primitive.h"

namespace osgTessera::scene {

/// A primitive's triangles, in their order, on vertices that carry edge coordinates.
/// The file's vertices keep their indices, so its quads can be drawn from the same arrays.
struct OutlinedGeometry {
    DrawData geometry;
    std::size_t edgeCount = 0; ///< the pairs that are drawn
};

OutlinedGeometry buildOutlinedGeometry(const Primitive& primitive);

} // namespace osgTessera::scene
