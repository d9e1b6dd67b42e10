#pragma once

#include "surface/Search.h"

namespace osgTessera::surface {

/// The points from `start` to `start + step`.
struct Ray {
    dvec3 start;
    dvec3 step;

    Volume volume() const;
    /// The share of the step to a triangle, from either side, and the weights of its second and third corner there.
    std::optional<dvec3> meets(const dvec3& a, const dvec3& b, const dvec3& c) const;
};

} // namespace osgTessera::surface
