#include "surface/Ray.h"

namespace osgTessera::surface {

Volume Ray::volume() const {
    const dvec3 along = normalize(step);
    const dvec3 right = normalize(cross(along, std::abs(along.x) < 0.7 ? dvec3(1, 0, 0) : dvec3(0, 1, 0)));
    const dvec3 up = cross(along, right);
    const auto through = [](const dvec3& point, const dvec3& normal) { return dvec4(normal, -dot(normal, point)); };
    return {{through(start, right), through(start, -right), through(start, up), through(start, -up),
             through(start, along), through(start + step, -along)}};
}

// Möller and Trumbore, "Fast, minimum storage ray-triangle intersection" (1997).
std::optional<dvec3> Ray::meets(const dvec3& a, const dvec3& b, const dvec3& c) const {
    // So that a ray along an edge does not slip between its two faces.
    constexpr double overlap = 1e-5;
    const dvec3 across = cross(step, c - a);
    const dvec3 up = cross(start - a, b - a);
    const dvec3 hit = dvec3(dot(c - a, up), dot(start - a, across), dot(step, up)) / dot(b - a, across);
    const bool isInside = hit.y >= -overlap && hit.z >= -overlap && hit.y + hit.z <= 1 + overlap;
    return isInside && hit.x >= 0 && hit.x <= 1 ? std::optional(hit) : std::nullopt;
}

} // namespace osgTessera::surface
