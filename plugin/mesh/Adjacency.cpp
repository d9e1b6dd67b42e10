// After McDonald and Kilgard, "Crack-free point-normal triangles using adjacent edge normals" (2010), but with one
// record an edge, so that edges of three or more faces close too.

#include "mesh/Adjacency.h"

#include "mesh/EdgeTable.h"

namespace osgTessera::mesh {
namespace {

struct HalfEdge {
    std::uint32_t start;
    std::uint32_t end;
    bool faceHasArea;
};

template <typename Visit>
void forEachHalfEdge(const FaceList& list, Indices welded, Visit visit) {
    for (std::size_t first = 0; first + list.corners <= list.indices.size(); first += list.corners) {
        const auto vertex = [&](std::size_t corner) {
            return list.firstVertex + list.indices[first + (corner == list.corners ? 0 : corner)];
        };
        std::size_t realEdges = 0;
        for (std::size_t corner = 0; corner < list.corners; ++corner)
            realEdges += welded[vertex(corner)] != welded[vertex(corner + 1)] ? 1 : 0;
        for (std::size_t corner = 0; corner < list.corners; ++corner)
            visit(HalfEdge{vertex(corner), vertex(corner + 1), realEdges >= 3});
    }
}

/// An edge's sides, running from its lower welded vertex to its higher.
struct SharedEdge {
    EdgeSides sides;
    std::uint32_t faces;
};

} // namespace

std::vector<std::vector<EdgeSides>> findEdgeSides(std::span<const FaceList> lists, Indices welded) {
    std::size_t halfEdges = 0;
    for (const FaceList& list : lists)
        halfEdges += list.indices.size();

    // Let the first two faces with an area fill each edge. A collapsed face only holds the place until one comes.
    EdgeTable table(halfEdges);
    std::vector<SharedEdge> edges;
    std::vector<std::uint32_t> numbers;
    edges.reserve(halfEdges);
    numbers.reserve(halfEdges);
    for (const FaceList& list : lists) {
        forEachHalfEdge(list, welded, [&](HalfEdge half) {
            if (welded[half.start] > welded[half.end])
                std::swap(half.start, half.end);
            const EdgeSides alone{{half.start, half.start}, {half.end, half.end}};
            numbers.push_back(table.add(welded[half.start], welded[half.end]));
            if (numbers.back() == edges.size())
                edges.push_back({alone, 0});
            SharedEdge& edge = edges[numbers.back()];
            if (!half.faceHasArea)
                return;
            if (edge.faces == 0)
                edge.sides = alone;
            if (++edge.faces == 2) {
                edge.sides.start[1] = half.start;
                edge.sides.end[1] = half.end;
            }
        });
    }

    // Hand each face its edges, turned to run its way.
    std::vector<std::vector<EdgeSides>> result;
    auto number = numbers.begin();
    for (const FaceList& list : lists) {
        std::vector<EdgeSides>& out = result.emplace_back();
        out.reserve(list.indices.size());
        forEachHalfEdge(list, welded, [&](const HalfEdge& half) {
            const EdgeSides& sides = edges[*number++].sides;
            out.push_back(welded[half.start] > welded[half.end] ? EdgeSides{sides.end, sides.start} : sides);
        });
    }
    return result;
}

} // namespace osgTessera::mesh
