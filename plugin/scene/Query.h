#pragma once

#include "scene/PrimitiveDrawable.h"
#include "surface/Ray.h"

// Queries of a primitive as it is drawn: posed, instanced, curved and displaced.

namespace osgTessera::scene {

using Triangle = std::array<surface::SurfacePoint, 3>;

/// The volume and the triangles are in the drawable's space.
void forEachTriangleNear(const PrimitiveDrawable& drawable, const surface::Volume& volume, surface::Effort effort,
                         const surface::TriangleVisit& visit);

struct RayHit {
    double share;       ///< of the ray's step
    std::uint32_t face; ///< numbered as in a Region
    glm::vec4 weights;  ///< of the face's corners
    glm::dvec3 normal;  ///< of unit length, on the front
};

/// Nearest first, in the drawable's space.
std::vector<RayHit> intersect(const PrimitiveDrawable& drawable, const surface::Ray& ray);

/// A face's three or four vertices.
std::vector<std::uint32_t> cornersOf(const Primitive& primitive, std::uint32_t face);

} // namespace osgTessera::scene
