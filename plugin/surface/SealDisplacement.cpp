#include "surface/SealDisplacement.h"

#include "mesh/EdgeTable.h"
#include "surface/Evaluator.h"

namespace osgTessera::surface {
namespace {

/// The different normals that meet at a vertex. Each counts once, however many faces or copies have it.
class NormalSet {
public:
    void add(const vec3& normal) {
        const auto isSame = [&normal](const vec3& other) { return dot(normal, other) > 0.9999f; };
        if (_count < _normals.size() && normal != vec3(0) &&
            std::none_of(_normals.begin(), _normals.begin() + _count, isSame))
            _normals[_count++] = normal;
    }

    vec3 mitre() const {
        constexpr float longest = 2;
        vec3 sum(0);
        for (const vec3& normal : _normals)
            sum += normal;
        return unitOrZero(sum) * std::min(static_cast<float>(_count) / std::max(length(sum), 1e-6f), longest);
    }

private:
    std::array<vec3, 6> _normals{};
    std::size_t _count = 0;
};

/// What the faces at a corner or an edge have agreed on. The first face decides.
template <typename Uvs>
struct Agreement {
    const Displacement* displacement = nullptr;
    Uvs uvs{};
    bool isSeam = false;
    bool isFlat = false;

    void add(const Displacement& other, const Uvs& otherUvs) {
        if (!displacement) {
            displacement = &other;
            uvs = otherUvs;
        }
        isFlat = isFlat || other != *displacement;
        isSeam = isSeam || isFlat || otherUvs != uvs;
    }
};

/// One corner of one face, with the edge that leaves it.
struct HalfEdge {
    std::uint32_t start;
    std::uint32_t end;
    vec4 uvs;

    /// Turns a pair of UVs between this edge's direction and the one in which agreements are kept.
    vec4 turned(const vec4& pair) const { return start <= end ? pair : vec4(pair.z, pair.w, pair.x, pair.y); }
};

/// The errors along one side of the face in hand that its curve and its own heights do not show.
vec3 excessOf(Evaluator& face, int side, vec2 range) {
    const Relief& start = face.reliefs[side];
    const Relief& end = face.reliefs[(side + 1) % face.corners];
    // Heights along a turning direction curve the surface, and their changes turn with it.
    vec3 excess(curveBend(start.direction) * std::max(-range.x, range.y) +
                    2 * distance(start.direction.p0, start.direction.p3) * (range.y - range.x),
                0, 0);
    if (!face.hasSeams)
        return excess;

    constexpr int samples = 16;
    float mismatch = 0;
    for (int i = 1; i < samples && (start.kind & edgeIsSeam) != 0; ++i) {
        const float t = static_cast<float>(i) / samples;
        const vec2 heights = face.edgeHeights(start, end, {1 - t, t}, face.isFixed(side));
        mismatch = std::max(mismatch, std::abs(heights.x - heights.y));
    }
    mismatch += std::max(std::abs(start.corner - start.own), std::abs(end.corner - end.own));
    excess.y = 6 * mismatch / (face.rule.band * face.rule.band);

    if ((start.kind & edgeIsSeam) != 0) {
        const Errors errors = face.heightErrors(start.uv, end.uv);
        excess.z = std::max(greatest(errors.coarse * vec4(1, 2, 4, 8)), greatest(errors.fine * vec4(16, 32, 64, 128)));
    }
    return excess;
}

/// Small faces ease a seam across their whole width; large ones over about a sixteenth of the mesh.
float bandOf(const SurfaceMesh& surface, std::span<const mesh::EdgeTable::Edge> edges) {
    const auto position = [&surface](std::size_t point) { return vec3(surface.points[3 * point]); };
    Box box = boxOf(position(edges.front().low));
    double total = 0;
    for (const mesh::EdgeTable::Edge& edge : edges) {
        box = grow(grow(box, position(edge.low)), position(edge.high));
        total += distance(position(edge.low), position(edge.high));
    }
    const double meanEdge = std::max(total / static_cast<double>(edges.size()), 1e-30);
    return static_cast<float>(std::clamp(distance(box.low, box.high) / (16 * meanEdge), 0.125, 1.0));
}

} // namespace

std::vector<vec3> findDirections(std::span<const mesh::FaceList> lists, mesh::Positions positions,
                                 std::span<const vec3> normals, mesh::Indices welded) {
    std::vector<NormalSet> sets(positions.size());
    std::vector<vec3> areas(positions.size());
    for (const mesh::FaceList& list : lists) {
        for (std::size_t first = 0; first < list.indices.size(); first += list.corners) {
            const auto point = [&](std::size_t corner) { return list.firstVertex + list.indices[first + corner]; };
            const vec3 area = cross(positions[point(2)] - positions[point(0)],
                                    positions[point(list.corners - 1)] - positions[point(1)]);
            for (std::size_t corner = 0; corner < list.corners; ++corner) {
                sets[welded[point(corner)]].add(normals[point(corner)]);
                areas[welded[point(corner)]] += area;
            }
        }
    }
    // Where no face has normals, their areas give one.
    for (std::size_t point = 0; point < areas.size(); ++point) {
        const vec3 mitre = sets[point].mitre();
        areas[point] = mitre != vec3(0) ? mitre : unitOrZero(areas[point]);
    }
    return areas;
}

void sealDisplacement(std::span<const PrimitiveInput> inputs, std::span<const mesh::FaceList> lists,
                      mesh::Indices welded, SurfaceMesh& surface) {
    const auto halfEdge = [&](std::size_t primitive, std::size_t face, std::size_t corner) {
        const mesh::FaceList& list = lists[primitive];
        const std::uint32_t start = list.indices[face * list.corners + corner];
        const std::uint32_t end = list.indices[face * list.corners + (corner + 1) % list.corners];
        const std::vector<vec2>& uvs = inputs[primitive].heightUvs;
        return HalfEdge{welded[list.firstVertex + start], welded[list.firstVertex + end],
                        uvs.empty() ? vec4(0) : vec4(uvs[start], uvs[end])};
    };

    // Let the faces agree, in the file's order.
    std::size_t halfEdges = 0;
    for (const mesh::FaceList& list : lists)
        halfEdges += list.indices.size();
    mesh::EdgeTable table(halfEdges);
    std::vector<Agreement<vec2>> corners(welded.size());
    std::vector<Agreement<vec4>> edges;
    for (std::size_t p = 0; p < lists.size(); ++p) {
        for (std::size_t i = 0; i < lists[p].indices.size(); ++i) {
            const HalfEdge half = halfEdge(p, i / lists[p].corners, i % lists[p].corners);
            const std::uint32_t number = table.add(half.start, half.end);
            edges.resize(table.edges().size());
            corners[half.start].add(inputs[p].displacement, vec2(half.uvs));
            edges[number].add(inputs[p].displacement, half.turned(half.uvs));
        }
    }
    surface.band = bandOf(surface, table.edges());

    // Write what they agreed, and gather each edge's greatest excess from its faces.
    std::vector<vec3> excess(edges.size());
    std::vector<std::uint32_t> numbers;
    for (std::size_t p = 0; p < lists.size(); ++p) {
        SurfacePrimitive& primitive = surface.primitives[p];
        const std::size_t first = numbers.size();
        for (std::size_t i = 0; i < primitive.sides.size(); ++i) {
            const HalfEdge half = halfEdge(p, primitive.fileFaces[i / lists[p].corners], i % lists[p].corners);
            const Agreement<vec4>& edge = edges[numbers.emplace_back(table.find(half.start, half.end))];
            const Agreement<vec2>& corner = corners[half.start];
            const int kind =
                (edge.isSeam ? edgeIsSeam : 0) | (edge.isFlat ? edgeIsFlat : 0) | (corner.isFlat ? cornerIsFlat : 0);
            primitive.reliefs.insert(primitive.reliefs.end(),
                                     {vec4(vec2(half.uvs), corner.uvs), half.turned(edge.uvs), vec4(0, 0, 0, kind)});
            primitive.hasSeams = primitive.hasSeams || edge.isSeam || corner.isSeam;
        }
        Evaluator face(surface, primitive, fullSurface(surface));
        for (std::size_t i = 0; face.hasHeights && i < primitive.sides.size(); ++i) {
            const int side = static_cast<int>(i) % face.corners;
            if (side == 0)
                face.loadFace(static_cast<int>(i) / face.corners);
            vec3& greatest = excess[numbers[first + i]];
            greatest = max(greatest, excessOf(face, side, primitive.displacement.range()));
        }
    }
    auto number = numbers.begin();
    for (SurfacePrimitive& primitive : surface.primitives) {
        for (std::size_t i = 2; i < primitive.reliefs.size(); i += 3)
            primitive.reliefs[i] += vec4(excess[*number++], 0);
    }
}

} // namespace osgTessera::surface
