#include "surface/Plan.h"

#include "surface/Evaluator.h"

#include <algorithm>
#include <numbers>

namespace osgTessera::surface {
namespace {

/// The CPU follows the GPU's splitting only down to tiles of this level, and allows for the rest.
constexpr int estimateLevel = 40;
/// Below this, a meshlet's bound is near enough to what its faces need.
constexpr int trustedLevel = 6;
/// Odd, so that the samples of a grid do not all lie in one column.
constexpr std::size_t mostFacesPerSample = 7;
constexpr double headroom = 1.5;

Rule ruleOf(const PlanRequest& request) {
    const Viewpoint& from = request.viewpoint;
    const Detail& detail = request.detail;
    return {from.metric,          from.eye,     from.slack,        from.nearest,     from.pixelScale,
            request.planes,       detail.level, detail.pixelError, detail.curvature, detail.displacementScale,
            request.surface->band};
}

Evaluator evaluatorOf(const Plan& plan, std::size_t primitive) {
    Evaluator face(*plan.request.surface, plan.request.surface->primitives[primitive], plan.rule,
                   plan.regionOf(primitive));
    face.cullsBackFaces = plan.parts[primitive].cullsBackFaces && !plan.request.isFixed();
    return face;
}

/// Calls `visit(tile, dicing, pass)` for each tile in sight that the face in hand ends in, when edges of more than
/// `level` segments are halved up to pass `lastPass`.
template <typename Visit>
void forEachTile(Evaluator& face, const Tile& tile, int pass, int lastPass, int level, const Visit& visit) {
    const Dicing dicing = face.measureTile(tile);
    if (!dicing.isVisible)
        return;
    if (pass >= lastPass || all(lessThanEqual(dicing.edges, ivec4(level))))
        return visit(tile, face.capped(dicing), pass);
    const int codes =
        pass == 0 ? face.corners - 2 : face.childCodes(tile, greaterThan(ivec3(dicing.edges), ivec3(level)));
    for (int child = 0; child < (codes & 15); ++child)
        forEachTile(face, pass == 0 ? face.rootTile(child) : face.childTile(tile, codes >> (4 + 4 * child) & 15),
                    pass + 1, lastPass, level, visit);
}

template <typename Visit>
void forEachTile(Evaluator& face, std::uint32_t index, int lastPass, int level, const Visit& visit) {
    face.loadFace(static_cast<int>(index));
    face.measureFace();
    forEachTile(face, face.wholeFace(), 0, lastPass, level, visit);
}

/// Judges meshlets by their bounds. It never finds a lower level than the GPU does for any of a meshlet's edges.
class MeshletJudge {
public:
    explicit MeshletJudge(Evaluator& face)
        : _face(face), _rule(face.rule), _scale(greatestScale(_rule.metric)),
          _meshEye(inverse(_rule.metric) * _rule.eye), _meshSlack(_rule.slack * greatestScale(inverse(_rule.metric))) {}

    bool isOutsideView(const Meshlet& meshlet) const {
        const Box box = transformed(_rule.metric, meshlet.extent.at(_rule.displacementScale));
        for (int side = 0; side < 4; ++side) {
            const vec4& plane = _rule.planes[side];
            if (dot(plane, vec4(mix(box.low, box.high, greaterThan(vec3(plane), vec3(0))), 1)) < 0)
                return true;
        }
        return false;
    }

    bool facesAway(const Meshlet& meshlet, bool isWhole) const {
        const Box box = meshlet.extent.at(_rule.displacementScale);
        const vec3 sight = 0.5f * (box.low + box.high) - _meshEye;
        const float cone =
            meshlet.spread + std::atan(mix(meshlet.tilt.x, meshlet.tilt.y, isWhole ? 0 : _rule.curvature) +
                                       meshlet.slope * _rule.displacementScale);
        if (cone >= std::numbers::pi_v<float> / 2)
            return false;
        const float along = dot(sight, meshlet.axis);
        const float across = length(sight - along * meshlet.axis);
        return along * std::cos(cone) - across * std::sin(cone) > 0.5f * distance(box.low, box.high) + _meshSlack;
    }

    int levelOf(const Meshlet& meshlet) const {
        if (_rule.level > 0)
            return static_cast<int>(_rule.level);
        constexpr float rounding = 1.02f;
        const float scale = rounding * _scale;
        // Rounding gives even a straight edge a little bend, which the GPU rounds in its own way.
        const Box box = transformed(_rule.metric, meshlet.extent.at(_rule.displacementScale));
        const float noise = 0x1p-18f * greatest(max(abs(box.low), abs(box.high)));
        const Errors errors = _face.combineErrors(scale * mix(meshlet.bend.x, meshlet.bend.y, _rule.curvature) + noise,
                                                  meshlet.displaced, scale * _rule.displacementScale);
        const float longest = meshlet.longestEdge + _rule.displacementScale * distance(meshlet.extent.offsets.low,
                                                                                       meshlet.extent.offsets.high);
        return _face.levelFor(errors,
                              _face.toleranceAt(distanceTo(box, _rule.eye) - 0.5f * scale * longest - errors.coarse.x));
    }

private:
    Evaluator& _face;
    const Rule& _rule;
    float _scale;
    vec3 _meshEye;
    float _meshSlack;
};

void sortMeshlets(const Plan& plan, std::size_t primitive, Part& part) {
    Evaluator face = evaluatorOf(plan, primitive);
    const MeshletJudge judge(face);
    const std::span<const std::uint8_t> region = plan.regionOf(primitive);
    const bool isDisplaced = face.hasHeights && plan.rule.displacementScale != 0;
    const std::vector<Meshlet>& meshlets = plan.request.surface->primitives[primitive].meshlets;
    for (std::uint32_t i = 0; i < meshlets.size(); ++i) {
        const Meshlet& meshlet = meshlets[i];
        if (judge.isOutsideView(meshlet))
            continue;
        const bool isUnmarked =
            !region.empty() && std::ranges::all_of(region.subspan(meshlet.firstFace, meshlet.faceCount),
                                                   [](int flags) { return (flags & faceIsUnmarked) != 0; });
        const int level = isUnmarked ? 1 : judge.levelOf(meshlet);
        if (part.cullsBackFaces && judge.facesAway(meshlet, level == 1))
            continue;
        if (level == 1 && !isDisplaced && !plan.request.isForHost) {
            part.plain.push_back(i);
        } else {
            part.refined.push_back(i);
            // measureTile() can give a quad more rows than any of its edges asks for.
            part.levels.push_back(static_cast<std::uint8_t>(
                face.corners == 4 && plan.rule.level == 0 && level > 2 ? 2 * level - 1 : level));
        }
    }
}

/// Vertices and triangles.
dvec2 gridSize(Evaluator& face, const Tile& tile, ivec2 cells) {
    const Dicing full{{cells.x, cells.y, cells.x, cells.y}, cells, true};
    return {face.vertexCount(tile, full), face.triangleCount(tile, full)};
}

/// Sets the part's room, and returns the last pass that it needs.
int estimateRoom(const Plan& plan, std::size_t primitive, Part& part) {
    Evaluator face = evaluatorOf(plan, primitive);
    const SurfacePrimitive& source = plan.request.surface->primitives[primitive];
    const bool isAdaptive = plan.rule.level == 0;
    // A few samples can all miss what is rough.
    const auto facesPerSample = static_cast<std::uint32_t>(std::min(part.refined.size() / 2 | 1, mostFacesPerSample));
    dvec2 room(0);
    int lastPass = 0;
    for (std::size_t i = 0; i < part.refined.size() && !plan.request.isFixed(); ++i) {
        const Meshlet& meshlet = source.meshlets[part.refined[i]];
        const int bound = part.levels[i];
        if (bound <= trustedLevel || !isAdaptive) {
            room += gridSize(face, face.wholeFace(), ivec2(bound)) * static_cast<double>(meshlet.faceCount);
            continue;
        }
        // Faces that can need more than the highest level differ too much for a sample to speak for them.
        const std::uint32_t stride = bound > highestLevel || plan.request.region ? 1 : facesPerSample;
        const auto add = [&](const Tile& tile, const Dicing& dicing, int pass) {
            const int level = std::max(dicing.inside.x, dicing.inside.y);
            dvec2 size = gridSize(face, tile, dicing.inside);
            if (level > splitLevel) {
                // The GPU's smaller tiles are all triangles, and share fewer of their vertices.
                size.y = (tile.isQuad ? 2.0 : 1.0) * level * level;
                size.x = size.y;
            }
            room += size * (headroom * stride);
            if (pass > 0 || level > 2 * splitLevel)
                lastPass = std::max(lastPass, std::max(pass, 1) + static_cast<int>(std::bit_width(
                                                                      static_cast<unsigned>(level - 1) / splitLevel)));
        };
        face.cullsBackFaces = part.cullsBackFaces && stride == 1;
        face.rule.planes = stride == 1 ? plan.rule.planes : mat4(0);
        for (std::uint32_t offset = 0; offset < meshlet.faceCount; offset += stride)
            forEachTile(face, meshlet.firstFace + offset, highestPass, estimateLevel, add);
    }
    if (plan.request.isFixed() && (plan.rule.level > 1 || face.hasHeights))
        room = gridSize(face, face.wholeFace(), ivec2(static_cast<int>(plan.rule.level))) *
               static_cast<double>(source.faceCount());
    part.vertices = static_cast<std::size_t>(room.x);
    part.triangles = static_cast<std::size_t>(room.y);
    return std::min(lastPass, highestPass);
}

/// Likewise, piece by piece.
int cutIntoPieces(const Plan& plan, std::size_t primitive, Part& part, const Part* earlier) {
    constexpr std::size_t mostPieces = 64;
    const std::vector<Meshlet>& meshlets = plan.request.surface->primitives[primitive].meshlets;
    const std::size_t run = (meshlets.size() + mostPieces - 1) / mostPieces;
    for (std::size_t i = 0; i < part.refined.size(); ++i) {
        Part& piece = part.pieces[part.refined[i] / run];
        piece.refined.push_back(part.refined[i]);
        piece.levels.push_back(part.levels[i]);
    }
    int lastPass = 0;
    for (auto& [number, piece] : part.pieces) {
        piece.cullsBackFaces = part.cullsBackFaces;
        for (std::size_t i = number * run; i < std::min((number + 1) * run, meshlets.size()); ++i)
            piece.heightsRevision = std::max(piece.heightsRevision, meshlets[i].heightsRevision);
        if (earlier && earlier->pieces.contains(number) &&
            earlier->pieces.at(number).heightsRevision == piece.heightsRevision)
            piece = earlier->pieces.at(number);
        else
            lastPass = std::max(lastPass, estimateRoom(plan, primitive, piece));
        part.vertices += piece.vertices;
        part.triangles += piece.triangles;
    }
    return lastPass;
}

/// GL's rings: unless every level is 1, an inner level of 1 counts as 2.
int tessellatorTriangles(const Tile& tile, const Dicing& dicing) {
    const int border = dicing.edges.x + dicing.edges.y + dicing.edges.z + (tile.isQuad ? dicing.edges.w : 0);
    const ivec2 inner = max(dicing.inside, 2);
    if (dicing.inside == ivec2(1))
        return border - 2;
    return border - 2 +
           2 * (tile.isQuad ? (inner.x - 1) * (inner.y - 1) : 3 * (inner.x - 1) * (inner.x - 1) / 4 + 1 - inner.x % 2);
}

} // namespace

Plan makePlan(PlanRequest request, const Plan* earlier) {
    Plan plan{std::move(request), 0, 0, {}, earlier ? earlier->lastPass : 0, {}};
    plan.heightsRevision = plan.request.surface->heightsRevision;
    plan.revision = plan.request.surface->revision;
    plan.rule = ruleOf(plan.request);
    plan.parts.resize(plan.request.surface->primitives.size());
    for (std::size_t i = 0; i < plan.parts.size(); ++i) {
        Part& part = plan.parts[i];
        if (plan.request.surface->primitives[i].corners == 0)
            continue;
        part.cullsBackFaces = plan.request.cullsBackFaces[i];
        sortMeshlets(plan, i, part);
        if (plan.request.isStored && plan.request.surface->hasLiveHeights && !plan.request.isForHost)
            plan.lastPass =
                std::max(plan.lastPass, cutIntoPieces(plan, i, part, earlier ? &earlier->parts[i] : nullptr));
        else if (plan.request.isStored)
            plan.lastPass = std::max(plan.lastPass, estimateRoom(plan, i, part));
    }
    return plan;
}

std::size_t countTriangles(const Plan& plan, std::size_t primitive, bool usesTessellator) {
    const SurfacePrimitive& source = plan.request.surface->primitives[primitive];
    Evaluator face = evaluatorOf(plan, primitive);
    if (plan.request.isFixed())
        face.rule.planes = mat4(0);
    std::size_t count = 0;
    for (const std::uint32_t meshlet : plan.parts[primitive].plain)
        count += source.meshlets[meshlet].faceCount * source.indicesPerFace() / 3;
    const auto add = [&](const Tile& tile, const Dicing& dicing, int) {
        count += static_cast<std::size_t>(usesTessellator ? tessellatorTriangles(tile, dicing)
                                                          : face.triangleCount(tile, dicing));
    };
    for (const std::uint32_t meshlet : plan.parts[primitive].refined) {
        for (std::uint32_t offset = 0; offset < source.meshlets[meshlet].faceCount; ++offset)
            forEachTile(face, source.meshlets[meshlet].firstFace + offset, plan.lastPass, splitLevel, add);
    }
    return count;
}

} // namespace osgTessera::surface
