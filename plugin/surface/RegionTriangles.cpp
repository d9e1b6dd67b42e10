#include "surface/RegionTriangles.h"

#include "surface/FaceGrid.h"

namespace osgTessera::surface {
namespace {

/// Calls `visit(a, b, c)` for each triangle.
template <typename Visit>
void forEachTriangle(Evaluator& face, int level, const Visit& visit) {
    const Tile tile = face.wholeFace();
    const Dicing dicing = uniformDicing(face, level);
    std::vector<vec3> points(face.vertexCount(tile, dicing));
    const auto pointAt = [&](ivec2 at) -> auto& {
        return points[face.gridIndex(tile, dicing, at)];
    };
    for (int y = 0; y <= dicing.inside.y; ++y) {
        for (int x = 0; x <= dicing.inside.x - (tile.isQuad ? 0 : y); ++x) {
            const vec2 at = face.gridPoint(tile, dicing, face.mergedPoint(tile, dicing, {x, y}));
            pointAt({x, y}) = face.surfacePoint(at);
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
                            points.insert(points.end(), {a, b, c});
                        });
    }
    return points;
}

} // namespace osgTessera::surface
