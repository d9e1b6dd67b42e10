#include "surface/MeasureMeshlets.h"

#include "parallel/Loops.h"
#include "surface/Evaluator.h"

#include <numbers>
#include <optional>

namespace osgTessera::surface {
namespace {

constexpr float anyTilt = 1e9f;

Errors displacedErrors(Evaluator& face) {
    Errors rough = face.creaseErrors(greatest(face.excessOf(2)));
    for (int side = 0; face.hasHeights && side < face.corners; ++side)
        rough =
            face.larger(rough, face.heightErrors(face.reliefs[side].uv, face.reliefs[(side + 1) % face.corners].uv));
    const float reach = greatest(face.sideReaches) * (face.corners == 4 ? 1.5f : 1.0f);
    return face.combineErrors((greatest(face.excessOf(0)) + greatest(face.excessOf(1))) * reach, rough, reach);
}

/// The steepest that the map can be on the face in hand, which is `width` across where it is narrowest.
float slopeOf(const Evaluator& face, const Displacement& displacement, float width) {
    float texels = 0;
    for (int side = 0; side < face.corners; ++side)
        texels = std::max(texels, distance(face.reliefs[side].uv, face.reliefs[(side + 1) % face.corners].uv));
    const vec2 range = displacement.range();
    const float easing = face.hasSeams ? 1.5f * (range.y - range.x) / face.rule.band : 0;
    const float rise = 2 * texels * displacement.map->steepest() * std::abs(displacement.factor) + easing;
    return rise * greatest(face.sideReaches) / width;
}

/// A line's roughness comes from cells of up to its own length, and from the two beyond those.
Box texelsOf(const Evaluator& face) {
    Box box = boxOf(vec3(face.reliefs[0].uv, 0));
    for (const Relief& relief : face.reliefs)
        box = grow(box, vec3(relief.uv, 0));
    const float reach = 3 * std::max(distance(box.low, box.high), 8.0f);
    return {box.low - reach, box.high + reach};
}

bool reaches(const Box& texels, const image::Rectangle& area, const Displacement& displacement) {
    const vec2 size(displacement.map->width(), displacement.map->height());
    const auto meets = [&](int axis, float low, float high) {
        const float period = size[axis] * (displacement.wrap[axis] == 1 ? 2.0f : 1.0f);
        return std::floor((texels.high[axis] - low) / period) >= std::ceil((texels.low[axis] - high) / period);
    };
    const auto meetsAlong = [&](int axis) {
        const vec2 run(area.low[axis], area.high[axis]);
        const bool isClamped = displacement.wrap[axis] == 2 && ((run.x == 0 && texels.low[axis] < 0) ||
                                                                (run.y == size[axis] && texels.high[axis] > run.y));
        return meets(axis, run.x, run.y) || isClamped || (displacement.wrap[axis] == 1 && meets(axis, -run.y, -run.x));
    };
    return meetsAlong(0) && meetsAlong(1);
}

/// Flattened, because small vectors that pass through calls take most of its time.
[[gnu::flatten]] void measure(const SurfaceMesh& surface, const SurfacePrimitive& primitive, Meshlet& meshlet) {
    Evaluator face(surface, primitive, fullSurface(surface));
    meshlet = {
        .firstFace = meshlet.firstFace, .faceCount = meshlet.faceCount, .heightsRevision = surface.heightsRevision};
    std::vector<vec3> normals;
    normals.reserve(meshlet.faceCount);
    for (std::uint32_t i = 0; i < meshlet.faceCount; ++i) {
        face.loadFace(static_cast<int>(meshlet.firstFace + i));
        face.measureFace();
        const Extent extent = extentOf(face, primitive.displacement.range());
        meshlet.extent = i == 0 ? extent : meshlet.extent.with(extent);
        if (surface.isDisplaced)
            meshlet.displaced = face.larger(meshlet.displaced, displacedErrors(face));

        const Curve* side = face.sides;
        const vec3 area = face.corners == 4 ? 0.5f * cross(side[2].p0 - side[0].p0, side[3].p0 - side[1].p0)
                                            : cross(side[1].p0 - side[0].p0, side[2].p0 - side[0].p0);
        float longest = 0;
        for (const Curve& curve : face.sides)
            longest = std::max(longest, distance(curve.p0, curve.p3));
        meshlet.longestEdge = std::max(meshlet.longestEdge, longest);
        // With straight edges, a quad is still twisted by as much as it misses being a parallelogram.
        const float twist = face.corners == 4
                                ? std::min(length(side[0].p0 - side[1].p0 + side[2].p0 - side[3].p0), face.innerBends.z)
                                : 0;
        const vec2 bend(1.5f * twist, greatestBend(face));
        meshlet.bend = max(meshlet.bend, bend);

        // A face with no area has no side to turn away, unless a curve or a height gives it one.
        const float width = std::max(length(area) / std::max(longest, 1e-30f), 1e-30f);
        meshlet.tilt = max(meshlet.tilt, min(bend / width, anyTilt));
        if (face.hasHeights) {
            meshlet.slope = std::max(meshlet.slope, std::min(slopeOf(face, primitive.displacement, width), anyTilt));
            const Box texels = texelsOf(face);
            meshlet.texels = i == 0 ? texels : grow(grow(meshlet.texels, texels.low), texels.high);
        }
        normals.push_back(unitOrZero(area));
        meshlet.axis += normals.back();
    }

    meshlet.axis = unitOrZero(meshlet.axis);
    float cosine = 1;
    for (const vec3& normal : normals)
        cosine = normal == vec3(0) ? cosine : std::min(cosine, dot(normal, meshlet.axis));
    meshlet.spread = meshlet.axis == vec3(0) ? std::numbers::pi_v<float> : std::acos(std::max(cosine, -1.0f));
}

} // namespace

Extent extentOf(const Evaluator& face, vec2 range) {
    Extent extent{patchBox(face.corners, face.sides[0], face.sides[1], face.sides[2], face.sides[3]), {}};
    if (face.hasHeights) {
        const Relief* relief = face.reliefs;
        const Box directions =
            patchBox(face.corners, relief[0].direction, relief[1].direction, relief[2].direction, relief[3].direction);
        for (const vec3& direction : {directions.low, directions.high})
            extent.offsets = grow(grow(extent.offsets, direction * range.x), direction * range.y);
    }
    return extent;
}

float greatestBend(const Evaluator& face) {
    const vec3 inner = face.innerBends;
    return face.corners == 4 ? 1.5f * (std::max(inner.x, inner.y) + inner.z) : greatest(inner);
}

void measureMeshlets(SurfaceMesh& surface) {
    std::optional<Extent> whole;
    for (SurfacePrimitive& primitive : surface.primitives) {
        if (primitive.meshlets.empty())
            continue;
        parallel::forEach(primitive.meshlets.size(),
                          [&](std::size_t i) { measure(surface, primitive, primitive.meshlets[i]); });
        primitive.extent = primitive.meshlets.front().extent;
        for (const Meshlet& meshlet : primitive.meshlets)
            primitive.extent = primitive.extent.with(meshlet.extent);
        whole = whole ? whole->with(primitive.extent) : primitive.extent;
    }
    surface.extent = whole.value_or(Extent{});
}

void followHeights(SurfaceMesh& surface, const image::HeightMap& map, const image::Rectangle& area) {
    ++surface.heightsRevision;
    for (SurfacePrimitive& primitive : surface.primitives) {
        // Across a seam, a face reads its neighbour's texels, which may be anywhere.
        const bool hasMap = primitive.displacement.map.get() == &map;
        for (Meshlet& meshlet : primitive.meshlets) {
            if (hasMap && (primitive.hasSeams || reaches(meshlet.texels, area, primitive.displacement)))
                measure(surface, primitive, meshlet);
        }
    }
}

} // namespace osgTessera::surface
