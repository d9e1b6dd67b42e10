#pragma once

#include "surface/Plan.h"

#include <optional>

namespace osgTessera::surface {

/// The points from `start` to `start + limit * step`.
struct Ray {
    dvec3 start;
    dvec3 step;
    double limit = 1;
    bool meetsBackFaces = true;
};

struct RayHit {
    double distance;    ///< in steps
    std::uint32_t face; ///< numbered as in the file
    vec4 weights;       ///< of the face's corners
};

/// The distance in steps, and the weights of the second and the third corner.
std::optional<dvec3> intersectTriangle(const Ray& ray, const dvec3& a, const dvec3& b, const dvec3& c);
bool meetsBox(const Ray& ray, const Box& box);

/// The nearest point of a primitive's surface. Only the faces near the ray are tessellated. `region` may be null.
std::optional<RayHit> intersect(const SurfaceMesh& surface, std::size_t primitive, const Detail& detail,
                                const RegionMask* region, Ray ray);

/// Three points for each triangle of the faces in a region, cut into at most `level` segments an edge.
std::vector<vec3> trianglesOfRegion(const SurfaceMesh& surface, std::size_t primitive, const Detail& detail,
                                    const RegionMask& region, int level);

} // namespace osgTessera::surface
