#pragma once

#include "scene/Primitive.h"

namespace osgTessera::scene {

/// A primitive's triangles, in their order, on vertices that carry edge coordinates.
/// With silhouettes, no triangle shares any.
struct OutlinedGeometry {
    DrawData geometry;
    std::size_t edgeCount = 0; ///< the pairs that are drawn
};

OutlinedGeometry buildOutlinedGeometry(const Primitive& primitive);

} // namespace osgTessera::scene
