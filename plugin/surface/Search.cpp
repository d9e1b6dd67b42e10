#include "surface/Search.h"

#include "parallel/Loops.h"
#include "surface/FaceGrid.h"
#include "surface/MeasureMeshlets.h"

#include <bit>
#include <cfloat>

namespace osgTessera::surface {

/// Meshlet order keeps neighbours together, so runs of faces make a fair tree.
struct FaceTree {
    static constexpr std::size_t branches = 4;

    struct Part {
        std::vector<std::vector<Extent>> tiers; ///< of each face, of each four of them, and so on up to one
        std::vector<float> bends;
    };

    std::vector<Part> parts;
    int level = 1; ///< stands for an adaptive surface; one for all faces, so that they meet
};

namespace {

/// About eight steps of a float, along each axis.
vec3 roundingIn(const Box& box) {
    return 1e-6f * max(abs(box.low), abs(box.high));
}

std::shared_ptr<const FaceTree> buildTree(const SurfaceMesh& surface) {
    const float tolerance = 2e-5f * distance(surface.extent.curved.low, surface.extent.curved.high);
    const auto tree = std::make_shared<FaceTree>();
    for (const SurfacePrimitive& primitive : surface.primitives) {
        FaceTree::Part& part = tree->parts.emplace_back();
        std::vector<Extent>& faces = part.tiers.emplace_back(primitive.faceCount());
        part.bends.resize(faces.size());
        std::vector<float> levels(faces.size());
        const auto measure = [&](const parallel::Range& range) {
            Evaluator face(surface, primitive, fullSurface(surface));
            for (std::size_t i = range.begin(); i < range.end(); ++i) {
                face.loadFace(static_cast<int>(i));
                face.measureFace();
                faces[i] = extentOf(face, primitive.displacement.range());
                part.bends[i] = greatestBend(face);
                levels[i] = std::sqrt(part.bends[i] / (6 * tolerance));
                for (int side = 0; face.hasHeights && side < face.corners; ++side)
                    levels[i] = std::max(
                        levels[i], 2 * distance(face.reliefs[side].uv, face.reliefs[(side + 1) % face.corners].uv));
                // Far from the origin, floats cannot tell the points of a finer grid apart.
                const Box box = faces[i].at(1);
                levels[i] = std::min(levels[i], 8 * greatest(box.high - box.low) / greatest(roundingIn(box)));
            }
        };
        parallel::forRanges({0, faces.size(), 1024}, measure);
        for (const float level : levels)
            tree->level =
                level > 1 ? std::max(tree->level,
                                     static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min(level, 8192.0f)))))
                          : tree->level;
        while (part.tiers.back().size() > 1) {
            std::vector<Extent> above;
            for (std::size_t i = 0; const Extent& each : part.tiers.back()) {
                if (i++ % FaceTree::branches == 0)
                    above.push_back(each);
                above.back() = above.back().with(each);
            }
            part.tiers.push_back(std::move(above));
        }
    }
    return tree;
}

/// Quarters a face's grid, and leaves each square that is farther from the volume than the surface can stray from it.
class FaceSearch {
public:
    FaceSearch(Evaluator& face, const Volume& volume, Effort& effort, const TriangleVisit& visit)
        : _face(face), _volume(volume), _effort(effort), _visit(visit) {}

    void run(std::uint32_t place, std::uint32_t number, int level, float bend, const Box& box) {
        centerOn(box);
        _face.loadFace(static_cast<int>(place));
        _number = number;
        _level = (_face.faceFlags & faceIsUnmarked) != 0 ? 1 : level;
        _bend = bend / 3;
        if (_face.isDisplaced)
            measureRelief();
        const int size = static_cast<int>(std::bit_ceil(static_cast<unsigned>(_level)));
        const std::array corners{pointAt({0, 0}), pointAt({size, 0}), pointAt({size, size}), pointAt({0, size})};
        search({0, 0}, size, {&corners[0], &corners[1], &corners[2], &corners[3]});
    }

private:
    using Distances = std::array<vec4, 2>;

    struct Point {
        vec3 position;
        vec2 at;
        Distances distances;
    };

    using Corners = std::array<const Point*, 4>;

    void centerOn(const Box& box) {
        _origin = 0.5f * (box.low + box.high);
        const dvec3 rounding = roundingIn(box);
        for (int i = 0; i < 8; ++i) {
            // Each plane moves out by the rounding.
            dvec4 plane = _volume.planes[i];
            plane.w = dot(plane, dvec4(_origin, 1)) + dot(abs(dvec3(plane)), rounding);
            for (int axis = 0; axis < 4; ++axis)
                _planes[i / 4][axis][i % 4] = static_cast<float>(plane[axis]);
        }
    }

    void measureRelief() {
        const float scale = _face.rule.displacementScale;
        _lean = {};
        float reach = 0;
        for (const Relief& relief : _face.reliefs) {
            for (const vec3& direction : {relief.direction.p0, relief.direction.p1, relief.direction.p2}) {
                reach = std::max(reach, length(direction) * scale);
                for (int i = 0; i < 2; ++i)
                    _lean[i] = max(_lean[i], abs(_planes[i] * vec4(direction * scale, 0)));
            }
        }
        _bend += reach * greatest(_face.excessOf(0)) / 3;
    }

    /// A point past a triangle's slope is left out, by being infinitely far outside every plane.
    Point pointAt(ivec2 cell) {
        if (_face.corners == 3 && cell.x + cell.y > _level)
            return {{}, {}, {vec4(-FLT_MAX), vec4(-FLT_MAX)}};
        vec2 at = vec2(min(cell, _level)) / static_cast<float>(_level);
        at.y = _face.corners == 3 && cell.x + cell.y == _level ? 1 - at.x : at.y;
        const vec3 position = _face.surfacePoint(at);
        const vec4 near(position - _origin, 1);
        return {position, at, {_planes[0] * near, _planes[1] * near}};
    }

    /// What easing into the heights of the seams near a square adds to how far its quarters can stray.
    float strayAtSeams(vec2 low, vec2 high) {
        const vec4 away = _face.corners == 4 ? vec4(low.y, 1 - high.x, 1 - high.y, low.x)
                                             : vec4(low.y, 1 - high.x - high.y, low.x, 1);
        const float share = (high.x - low.x) / 2;
        float stray = 0;
        for (int side = 0; side < _face.corners; ++side) {
            if (away[side] >= _face.rule.band)
                continue;
            const int next = (side + 1) % _face.corners;
            vec2 stretch(1, 0); // of the side, beside the square
            for (const vec2 at : {low, high, vec2(low.x, high.y), vec2(high.x, low.y)}) {
                const vec4 weights = max(_face.cornerWeights(at), 1e-6f);
                const float along = weights[next] / (weights[side] + weights[next]);
                stretch = {std::min(stretch.x, along), std::max(stretch.y, along)};
            }
            const auto errorAlong = [&](vec2 from, vec2 to) {
                return _face.heightErrors(mix(from, to, stretch.x), mix(from, to, stretch.y)).coarse.y;
            };
            const Relief& relief = _face.reliefs[side];
            stray += share * share * relief.excess.y / 3;
            if ((relief.kind & edgeIsSeam) != 0)
                stray += errorAlong(relief.uv, _face.reliefs[next].uv) +
                         errorAlong(vec2(relief.sharedUvs), {relief.sharedUvs.z, relief.sharedUvs.w});
        }
        return stray;
    }

    /// How far each quarter of a square can stray from the hull of its corners, towards each plane.
    Distances strayInQuarters(ivec2 first, int size) {
        const float share = static_cast<float>(size) / static_cast<float>(2 * _level);
        const vec4 bent(_bend * share * share);
        if (!_face.hasHeights)
            return {bent, bent};
        const vec2 low = vec2(first) / static_cast<float>(_level);
        const vec2 high = low + 2 * share;
        const std::array uvs{_face.uvAt(low), _face.uvAt({high.x, low.y}), _face.uvAt(high),
                             _face.uvAt({low.x, high.y})};
        const int longer = distance(uvs[0], uvs[2]) > distance(uvs[1], uvs[3]) ? 0 : 1;
        // The table is made from samples, so it gets a margin.
        float height = 2 * _face.heightErrors(uvs[longer], uvs[longer + 2]).coarse.y;
        if (_face.hasSeams)
            height += strayAtSeams(low, high);
        height = std::min(height, std::abs(_face.heights.factor) + std::abs(_face.heights.offset));
        return {bent + height * _lean[0], bent + height * _lean[1]};
    }

    bool search(ivec2 first, int size, const Corners& corners) {
        if (size == 1 || (_face.rule.level == 0 && size <= _effort.smallestSquare()))
            return visitSquare(first, size, corners);
        _effort.spend();
        const int half = size / 2;
        const Distances stray = strayInQuarters(first, size);
        const std::array added{pointAt(first + ivec2(half, 0)), pointAt(first + ivec2(size, half)),
                               pointAt(first + ivec2(half, size)), pointAt(first + ivec2(0, half)),
                               pointAt(first + half)};
        const std::array<Corners, 4> quarters{{{corners[0], &added[0], &added[4], &added[3]},
                                               {&added[0], corners[1], &added[1], &added[4]},
                                               {&added[3], &added[4], &added[2], corners[3]},
                                               {&added[4], &added[1], corners[2], &added[2]}}};
        for (int i = 0; i < 4; ++i) {
            const ivec2 start = first + half * ivec2(i % 2, i / 2);
            const int room = _level - (_face.corners == 3 ? start.x + start.y : std::max(start.x, start.y));
            // Unless a triangle's slope runs through a square's corners, they do not hold all that is left of it.
            const bool isHeld = _face.corners == 4 || room == half || room >= size;
            if (room > 0 && !(isHeld && isOutside(quarters[i], stray)) && search(start, half, quarters[i]))
                return true;
        }
        return false;
    }

    static bool isOutside(const Corners& corners, const Distances& stray) {
        const auto farthestIn = [&](int i) {
            return stray[i] + max(max(corners[0]->distances[i], corners[1]->distances[i]),
                                  max(corners[2]->distances[i], corners[3]->distances[i]));
        };
        return any(lessThan(min(farthestIn(0), farthestIn(1)), vec4(0)));
    }

    bool visitSquare(ivec2 first, int size, const Corners& corners) {
        const Tile tile = _face.wholeFace();
        const auto point = [&](unsigned i) {
            return SurfacePoint{corners[i]->position, _face.cornerWeights(corners[i]->at)};
        };
        for (int half = 0; half < 2; ++half) {
            const uvec3 at = _face.cellTriangle(tile, half, {0, 1, 2, 3});
            if (_face.hasTriangle(tile, {{}, ivec2(_level / size), true}, first / size, half) &&
                _visit(_number, {point(at.x), point(at.y), point(at.z)}))
                return true;
        }
        return false;
    }

    Evaluator& _face;
    const Volume& _volume;
    Effort& _effort;
    const TriangleVisit& _visit;
    vec3 _origin{};
    std::array<mat4, 2> _planes{}; ///< their rows are the volume's planes, about the origin
    std::uint32_t _number = 0;
    int _level = 1;
    float _bend = 0;
    Distances _lean{}; ///< how far a unit of height can move a point towards each plane
};

} // namespace

bool Volume::mayMeet(const Box& box) const {
    const dvec4 center(0.5 * (dvec3(box.low) + dvec3(box.high)), 1);
    const dvec3 reach = dvec3(box.high) - dvec3(center) + dvec3(roundingIn(box));
    return std::ranges::all_of(
        planes, [&](const dvec4& plane) { return dot(plane, center) + dot(abs(dvec3(plane)), reach) >= 0; });
}

void forEachTriangleNear(const SurfaceMesh& surface, std::size_t primitive, const Detail& detail,
                         const RegionMask* region, const Volume& volume, Effort& effort, const TriangleVisit& visit) {
    const FaceTree& tree = surface.faceTree.get([&surface] { return buildTree(surface); });
    const FaceTree::Part& part = tree.parts[primitive];
    const SurfacePrimitive& source = surface.primitives[primitive];
    Evaluator face = evaluatorFor(surface, primitive, detail, region);
    FaceSearch search(face, volume, effort, visit);
    const auto descend = [&](const auto& self, std::size_t tier, std::size_t index) -> void {
        if (index >= part.tiers[tier].size())
            return;
        const Box box = part.tiers[tier][index].at(detail.displacementScale);
        if (!volume.mayMeet(box))
            return;
        if (tier == 0)
            search.run(static_cast<std::uint32_t>(index), source.fileFaces[index],
                       detail.level > 0 ? static_cast<int>(detail.level) : tree.level, part.bends[index], box);
        for (std::size_t child = 0; tier > 0 && child < FaceTree::branches; ++child)
            self(self, tier - 1, index * FaceTree::branches + child);
    };
    descend(descend, part.tiers.size() - 1, 0);
}

} // namespace osgTessera::surface
