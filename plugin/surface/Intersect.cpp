#include "surface/Intersect.h"

#include "surface/FaceGrid.h"

namespace osgTessera::surface {
namespace {

/// For an adaptive surface, which has no one level. A cubic's error is then under a thousandth of its bulge's size.
constexpr int curvedLevel = 16;

/// Calls `visit(a, b, c)` for each triangle, with each corner's position and place on the face.
template <typename Visit>
void forEachTriangle(Evaluator& face, int level, const Visit& visit) {
    const Tile tile = face.wholeFace();
    const Dicing dicing = uniformDicing(face, level);
    std::vector<std::pair<vec3, vec2>> points(face.vertexCount(tile, dicing));
    const auto pointAt = [&](ivec2 at) -> auto& {
        return points[face.gridIndex(tile, dicing, at)];
    };
    for (int y = 0; y <= dicing.inside.y; ++y) {
        for (int x = 0; x <= dicing.inside.x - (tile.isQuad ? 0 : y); ++x) {
            const vec2 at = face.gridPoint(tile, dicing, face.mergedPoint(tile, dicing, {x, y}));
            pointAt({x, y}) = {face.surfacePoint(at), at};
        }
    }
    constexpr std::array<ivec2, 4> offsets{ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1)};
    for (int i = 0; i < 2 * dicing.inside.x * dicing.inside.y; ++i) {
        const ivec2 cell(i / 2 % dicing.inside.x, i / 2 / dicing.inside.x);
        const uvec3 corner = face.cellTriangle(tile, i % 2, {0, 1, 2, 3});
        if (face.hasTriangle(tile, dicing, cell, i % 2))
            visit(pointAt(cell + offsets[corner.x]), pointAt(cell + offsets[corner.y]),
                  pointAt(cell + offsets[corner.z]));
    }
}

} // namespace

// Möller and Trumbore, "Fast, minimum storage ray-triangle intersection" (1997).
std::optional<dvec3> intersectTriangle(const Ray& ray, const dvec3& a, const dvec3& b, const dvec3& c) {
    // So that a ray along an edge does not slip between its two faces.
    constexpr double overlap = 1e-9;
    const dvec3 across = cross(ray.step, c - a);
    const double facing = dot(b - a, across);
    if (facing == 0 || (facing < 0 && !ray.meetsBackFaces))
        return {};
    const dvec3 up = cross(ray.start - a, b - a);
    const dvec3 hit = dvec3(dot(c - a, up), dot(ray.start - a, across), dot(ray.step, up)) / facing;
    const bool isInside = hit.y >= -overlap && hit.z >= -overlap && hit.y + hit.z <= 1 + overlap;
    return isInside && hit.x >= 0 && hit.x <= ray.limit ? std::optional(hit) : std::nullopt;
}

bool meetsBox(const Ray& ray, const Box& box) {
    const double margin = 1e-6 * distance(box.low, box.high);
    double enters = 0;
    double leaves = ray.limit;
    for (int axis = 0; axis < 3; ++axis) {
        const double toLow = (box.low[axis] - margin - ray.start[axis]) / ray.step[axis];
        const double toHigh = (box.high[axis] + margin - ray.start[axis]) / ray.step[axis];
        enters = std::max(enters, std::min(toLow, toHigh));
        leaves = std::min(leaves, std::max(toLow, toHigh));
    }
    return enters <= leaves;
}

std::optional<RayHit> intersect(const SurfaceMesh& surface, std::size_t primitive, const Detail& detail,
                                const RegionMask* region, Ray ray) {
    const SurfacePrimitive& source = surface.primitives[primitive];
    Evaluator face = evaluatorFor(surface, primitive, detail, region);
    const int level = detail.level > 0 ? static_cast<int>(detail.level) : face.hasHeights ? highestLevel : curvedLevel;
    std::optional<RayHit> nearest;
    for (const Meshlet& meshlet : source.meshlets) {
        if (!meetsBox(ray, meshlet.extent.at(detail.displacementScale)))
            continue;
        for (std::uint32_t place = meshlet.firstFace; place < meshlet.firstFace + meshlet.faceCount; ++place) {
            face.loadFace(static_cast<int>(place));
            const Curve* side = face.sides;
            const Box curved = patchBox(face.corners, side[0], side[1], side[2], side[3]);
            if (!meetsBox(ray, Extent{curved, meshlet.extent.offsets}.at(detail.displacementScale)))
                continue;
            forEachTriangle(face, level, [&](const auto& a, const auto& b, const auto& c) {
                if (const std::optional<dvec3> hit = intersectTriangle(ray, a.first, b.first, c.first)) {
                    const vec2 at = a.second + (b.second - a.second) * static_cast<float>(hit->y) +
                                    (c.second - a.second) * static_cast<float>(hit->z);
                    nearest = {ray.limit = hit->x, source.fileFaces[place], face.cornerWeights(at)};
                }
            });
        }
    }
    return nearest;
}

std::vector<vec3> trianglesOfRegion(const SurfaceMesh& surface, std::size_t primitive, const Detail& detail,
                                    const RegionMask& region, int level) {
    Evaluator face = evaluatorFor(surface, primitive, detail, &region);
    std::vector<vec3> points;
    for (std::size_t place = 0; place < surface.primitives[primitive].faceCount(); ++place) {
        if ((region.flags[primitive][place] & faceIsUnmarked) != 0)
            continue;
        face.loadFace(static_cast<int>(place));
        forEachTriangle(face, detail.level > 0 ? std::min(level, static_cast<int>(detail.level)) : level,
                        [&points](const auto& a, const auto& b, const auto& c) {
                            points.insert(points.end(), {a.first, b.first, c.first});
                        });
    }
    return points;
}

} // namespace osgTessera::surface
