#include "surface/Viewpoint.h"

#include <algorithm>
#include <cmath>

namespace osgTessera::surface {
namespace {

/// The eye is rounded to a grid with between this and twice this many cells from it to the mesh. Coarser
/// cells keep refined geometry longer, and need more of it.
constexpr double cellsToMesh = 10;

double roundUp(double value, double stepsPerOctave) {
    return std::exp2(std::ceil(std::log2(value) * stepsPerOctave) / stepsPerOctave);
}

/// The triangular matrix that measures lengths as `linear` does (a Cholesky factor), rounded so that the noise of a
/// turning camera does not change it.
mat3 metricOf(const dmat3& linear) {
    dmat3 metric(0);
    std::array<dvec3, 3> basis{};
    const double tiny = 1e-9 * std::max({length(linear[0]), length(linear[1]), length(linear[2]), 1e-20});
    for (int column = 0; column < 3; ++column) {
        dvec3 rest = linear[column];
        for (int row = 0; row < column; ++row) {
            metric[column][row] = dot(basis[row], rest);
            rest -= metric[column][row] * basis[row];
        }
        metric[column][column] = std::max(length(rest), tiny);
        basis[column] = rest / metric[column][column];
        const double step = std::exp2(std::round(std::log2(length(metric[column]))) - 12);
        metric[column] = round(metric[column] / step) * step;
        metric[column][column] = std::max(metric[column][column], step);
    }
    return metric;
}

bool isOrthographic(const dmat4& projection) {
    return projection[2][3] == 0;
}

vec2 pixelScaleOf(const Camera& camera) {
    const dmat4& projection = camera.projection;
    const double scale =
        0.5 * std::max(camera.viewport.x * std::abs(projection[0][0]), camera.viewport.y * std::abs(projection[1][1]));
    if (isOrthographic(projection))
        return {roundUp(scale, 8), 0};
    // Perspective magnifies by the squared secant of the angle off the axis, which is greatest in a corner.
    const dvec2 tangent = (1.0 + abs(dvec2(projection[2]))) / dvec2(projection[0][0], projection[1][1]);
    return {0, roundUp(scale * (1 + dot(tangent, tangent)), 16)};
}

float distanceToMesh(const SurfaceMesh& surface, const mat3& metric, float displacementScale, const vec3& eye) {
    const Box whole = transformed(metric, surface.extent.at(displacementScale));
    const float far = distanceTo(whole, eye);
    if (far > distance(whole.low, whole.high))
        return far;
    float nearest = std::numeric_limits<float>::max();
    for (const SurfacePrimitive& primitive : surface.primitives) {
        for (const Meshlet& meshlet : primitive.meshlets)
            nearest = std::min(nearest, distanceTo(transformed(metric, meshlet.extent.at(displacementScale)), eye));
    }
    return nearest;
}

dmat4 metricToClip(const Camera& camera, const mat3& metric) {
    return camera.projection * camera.modelView * dmat4(inverse(dmat3(metric)));
}

} // namespace

Box transformed(const mat3& matrix, const Box& box) {
    const vec3 center = matrix * (0.5f * (box.low + box.high));
    const vec3 reach = mat3(abs(matrix[0]), abs(matrix[1]), abs(matrix[2])) * (0.5f * (box.high - box.low));
    return {center - reach, center + reach};
}

Box placed(const vec4* rows, const Box& box) {
    const mat4x3 matrix = transpose(mat3x4(rows[0], rows[1], rows[2]));
    const Box turned = transformed(mat3(matrix), box);
    return {turned.low + matrix[3], turned.high + matrix[3]};
}

float greatestScale(const mat3& matrix) {
    const mat3 gram = transpose(matrix) * matrix;
    return std::sqrt(greatest(abs(gram[0]) + abs(gram[1]) + abs(gram[2])));
}

Viewpoint viewpointOf(const Camera& camera, const SurfaceMesh& surface, float displacementScale) {
    Viewpoint viewpoint{.metric = metricOf(dmat3(camera.modelView)), .pixelScale = pixelScaleOf(camera)};
    const dmat3 metric = viewpoint.metric;
    const dmat4 toMesh = inverse(camera.modelView);
    dvec3 eye = metric * dvec3(toMesh[3]);
    double near = camera.projection[3][2] / (camera.projection[2][2] - 1);
    if (isOrthographic(camera.projection)) {
        // Only the direction of view matters, which an eye far along it stands for.
        const Box box = transformed(viewpoint.metric, surface.extent.at(displacementScale));
        eye = dvec3(0.5f * (box.low + box.high)) +
              normalize(metric * dvec3(toMesh[2])) * (100.0 * distance(box.low, box.high));
        near = 0;
    }

    const double nearest =
        std::max({double{distanceToMesh(surface, viewpoint.metric, displacementScale, eye)}, near, 1e-9});
    const double cell = std::exp2(std::floor(std::log2(nearest / cellsToMesh)));
    viewpoint.eye = round(eye / cell) * cell;
    viewpoint.slack = static_cast<float>(0.9 * cell);
    viewpoint.nearest = static_cast<float>(cellsToMesh * cell);
    return viewpoint;
}

mat4 planesOf(const Camera& camera, const Viewpoint& viewpoint, double margin, const Box& box) {
    const dmat4 rows = transpose(metricToClip(camera, viewpoint.metric));
    const Box inMetric = transformed(viewpoint.metric, box);
    mat4 planes;
    for (int side = 0; side < 4; ++side) {
        // Even with no margin, the rounding of floats must not cut off what is in sight.
        dvec4 plane = rows[3] * (1.001 + margin) + (side < 2 ? rows[side] : -rows[side - 2]);
        plane /= length(dvec3(plane));
        plane.w += margin > 0 && !isOrthographic(camera.projection) ? viewpoint.slack : 0;
        const dvec3 farthestOut = mix(inMetric.high, inMetric.low, greaterThan(dvec3(plane), dvec3(0)));
        planes[side] = dot(plane, dvec4(farthestOut, 1)) > 0 ? dvec4(0, 0, 0, 1) : plane;
    }
    return planes;
}

bool isWithin(const Camera& camera, const mat3& metric, const mat4& planes) {
    const dmat4 fromClip = inverse(metricToClip(camera, metric));
    for (int corner = 0; corner < 8; ++corner) {
        const dvec4 point = fromClip * dvec4(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1, 1);
        if (!all(greaterThanEqual(point * dmat4(planes), dvec4(0))))
            return false;
    }
    return true;
}

} // namespace osgTessera::surface
