#pragma once

#include "surface/SurfaceMesh.h"

namespace osgTessera::surface {

/// A camera as one node sees it.
struct Camera {
    dmat4 modelView;
    dmat4 projection;
    dvec2 viewport; ///< pixels
};

/// The part of a Rule that comes from the camera. It is rounded, so that it stays the same while the camera moves a
/// little, and depends on nothing that came before: the same view always gives the same picture.
struct Viewpoint {
    mat3 metric{1};
    vec3 eye{};
    float slack = 0;
    float nearest = 0;
    vec2 pixelScale{};

    bool operator==(const Viewpoint&) const = default;
};

Viewpoint viewpointOf(const Camera& camera, const SurfaceMesh& surface, float displacementScale);

/// Rule::planes for the camera's view, widened by `margin` of its width, and by the viewpoint's slack if that is not
/// zero. A plane that cuts off nothing of `box` is left out, so that turning the camera cannot cross it.
mat4 planesOf(const Camera& camera, const Viewpoint& viewpoint, double margin, const Box& box);

/// Whether all that the camera sees is inside the planes.
bool isWithin(const Camera& camera, const mat3& metric, const mat4& planes);

/// The least box that holds a box after a linear map.
Box transformed(const mat3& matrix, const Box& box);
/// Likewise, after an affine one, which is three rows as the shaders' tables hold them.
Box placed(const vec4* rows, const Box& box);

inline float distanceTo(const Box& box, const vec3& point) {
    return distance(point, clamp(point, box.low, box.high));
}

/// At least the most that the matrix stretches any length; exactly that, without shear.
float greatestScale(const mat3& matrix);

} // namespace osgTessera::surface
