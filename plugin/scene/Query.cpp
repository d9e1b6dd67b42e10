#include "scene/Query.h"

#include <glm/gtc/type_ptr.hpp>

namespace osgTessera::scene {
namespace {

void forEachWholeTriangle(const PrimitiveDrawable& drawable, const surface::TriangleVisit& visit) {
    const Primitive& primitive = drawable.primitive();
    const osg::Vec3Array& positions = *drawable.posedGeometry().vertices.positions;
    const auto point = [&positions](std::uint32_t vertex, int corner) {
        return surface::SurfacePoint{glm::make_vec3(positions[vertex].ptr()), glm::mat4(1)[corner]};
    };
    for (std::uint32_t face = 0; face < primitive.quads.size() / 4; ++face) {
        const std::uint32_t* at = &primitive.quads[std::size_t{4} * face];
        if (!visit(face, {point(at[0], 0), point(at[1], 1), point(at[2], 2)}))
            visit(face, {point(at[0], 0), point(at[2], 2), point(at[3], 3)});
    }
    for (std::uint32_t face = 0; primitive.quads.empty() && face < primitive.triangleCount(); ++face) {
        const std::array<std::uint32_t, 3> at = primitive.triangle(face);
        visit(face, {point(at[0], 0), point(at[1], 1), point(at[2], 2)});
    }
}

void forEachTriangleOfCopy(const PrimitiveDrawable& drawable, const surface::Volume& volume, surface::Effort& effort,
                           const surface::TriangleVisit& visit) {
    if (!drawable.tessellation())
        return forEachWholeTriangle(drawable, visit);
    const pipeline::Request request = drawable.request();
    forEachTriangleNear(*request.surface, request.primitive, request.settings.detail, request.region.get(), volume,
                        effort, visit);
}

} // namespace

void forEachTriangleNear(const PrimitiveDrawable& drawable, const surface::Volume& volume, surface::Effort effort,
                         const surface::TriangleVisit& visit) {
    if (!volume.mayMeet(toBox(drawable.getBoundingBox())))
        return;
    if (!drawable.instances())
        return forEachTriangleOfCopy(drawable, volume, effort, visit);
    const surface::Box own = drawable.ownBox();
    const std::vector<glm::vec4>& rows = *drawable.instances()->rows();
    for (std::size_t first = 0; first < rows.size(); first += 3) {
        if (!volume.mayMeet(surface::placed(&rows[first], own)))
            continue;
        const glm::mat4x3 matrix = transpose(glm::mat3x4(rows[first], rows[first + 1], rows[first + 2]));
        surface::Volume local = volume;
        for (glm::dvec4& plane : local.planes) {
            plane = plane * glm::dmat4(matrix);
            plane /= std::max(length(glm::dvec3(plane)), 1e-30);
        }
        forEachTriangleOfCopy(drawable, local, effort, [&](std::uint32_t face, Triangle triangle) {
            for (surface::SurfacePoint& point : triangle)
                point.position = matrix * glm::vec4(point.position, 1);
            if (std::cmp_greater_equal(first / 3, drawable.instances()->uprightCount()))
                std::swap(triangle[1], triangle[2]);
            return visit(face, triangle);
        });
    }
}

std::vector<RayHit> intersect(const PrimitiveDrawable& drawable, const surface::Ray& ray) {
    std::vector<RayHit> hits;
    forEachTriangleNear(
        drawable, ray.volume(), surface::Effort::ofLine(), [&](std::uint32_t face, const Triangle& triangle) {
            const auto& [a, b, c] = triangle;
            if (const std::optional<glm::dvec3> hit = ray.meets(a.position, b.position, c.position))
                hits.push_back(
                    {hit->x, face,
                     a.weights + (b.weights - a.weights) * static_cast<float>(hit->y) +
                         (c.weights - a.weights) * static_cast<float>(hit->z),
                     normalize(cross(glm::dvec3(b.position - a.position), glm::dvec3(c.position - a.position)))});
            return false;
        });
    // A ray through an edge meets the triangles on both sides of it.
    const double same = 1e-6 * drawable.getBound().radius() / length(ray.step);
    std::ranges::sort(hits, {}, &RayHit::share);
    hits.erase(std::unique(hits.begin(), hits.end(),
                           [same](const RayHit& a, const RayHit& b) {
                               return b.share - a.share <= same && dot(a.normal, b.normal) > -0.5;
                           }),
               hits.end());
    return hits;
}

std::vector<std::uint32_t> cornersOf(const Primitive& primitive, std::uint32_t face) {
    if (const std::ptrdiff_t first = std::ptrdiff_t{4} * face; !primitive.quads.empty())
        return {primitive.quads.begin() + first, primitive.quads.begin() + first + 4};
    const std::array<std::uint32_t, 3> triangle = primitive.triangle(face);
    return {triangle.begin(), triangle.end()};
}

} // namespace osgTessera::scene
