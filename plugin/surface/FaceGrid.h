#pragma once

#include "surface/Evaluator.h"
#include "surface/Plan.h"

// Tessellating on the CPU, with no camera.

namespace osgTessera::surface {

/// `region` may be null.
inline Evaluator evaluatorFor(const SurfaceMesh& surface, std::size_t primitive, const Detail& detail,
                              const RegionMask* region) {
    Rule rule = fullSurface(surface);
    rule.level = detail.level;
    rule.pixelError = detail.pixelError;
    rule.curvature = detail.curvature;
    rule.displacementScale = detail.displacementScale;
    rule.nearest = 1;
    return {surface, surface.primitives[primitive], rule,
            region ? std::span(region->flags[primitive]) : std::span<const std::uint8_t>()};
}

/// For the face in hand.
inline Dicing uniformDicing(Evaluator& face, int level) {
    Dicing dicing{};
    dicing.inside = ivec2((face.faceFlags & faceIsUnmarked) != 0 ? 1 : level);
    for (int side = 0; side < 4; ++side)
        dicing.edges[side] = face.isFixed(side) ? 1 : dicing.inside.x;
    return dicing;
}

} // namespace osgTessera::surface
