#include "surface/BuildSurface.h"

#include "mesh/Meshlets.h"
#include "mesh/Weld.h"
#include "surface/MeasureMeshlets.h"
#include "surface/SealDisplacement.h"
#include "surface/VertexTable.h"

#include <algorithm>
#include <map>

namespace osgTessera::surface {
namespace {

/// The vertices of all primitives, numbered one after another.
struct Points {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<mesh::FaceList> lists;
    std::map<std::uint32_t, const Deformation*> deformations; ///< by the first point that each is for
};

Points gatherPoints(std::span<const PrimitiveInput> inputs) {
    Points points;
    // Primitives often index one shared set of vertices, which is then numbered once.
    std::map<std::array<const void*, 3>, std::uint32_t> firstVertices;
    for (const PrimitiveInput& input : inputs) {
        if (input.corners() == 0) {
            points.lists.emplace_back();
            continue;
        }
        const auto [entry, isNew] = firstVertices.try_emplace(
            {input.positions.data(), input.normals.data(), input.deformation.get()}, points.positions.size());
        if (isNew) {
            points.deformations[entry->second] = input.deformation.get();
            points.positions.insert(points.positions.end(), input.positions.begin(), input.positions.end());
            points.normals.resize(points.positions.size());
            std::ranges::transform(input.normals, points.normals.begin() + entry->second, unitOrZero);
        }
        points.lists.push_back({input.faces(), static_cast<std::size_t>(input.corners()), entry->second});
    }
    return points;
}

/// Parts the points in one place that a pose can part, as it does closed lips.
void keepApartIfTheyMove(const Points& points, std::vector<std::uint32_t>& welded) {
    constexpr int mostTried = 16; // keeps the work linear
    const auto areAlike = [&points](std::uint32_t a, std::uint32_t b) {
        const auto& [firstOfA, ofA] = *std::prev(points.deformations.upper_bound(a));
        const auto& [firstOfB, ofB] = *std::prev(points.deformations.upper_bound(b));
        return moveAlike(ofA, a - firstOfA, ofB, b - firstOfB);
    };
    std::vector<std::uint32_t> nextInPlace(welded.size(), mesh::noIndex);
    for (std::uint32_t point = 0; point < welded.size(); ++point) {
        std::uint32_t& tried = welded[point];
        for (int count = 0; tried != point && !areAlike(tried, point); ++count)
            tried = count == mostTried ? point : nextInPlace[tried] = std::min(nextInPlace[tried], point);
    }
}

/// Makes the meshlets, and returns the faces' indices in their order.
std::vector<std::uint32_t> orderFaces(const mesh::FaceList& list, const Points& points, mesh::Indices welded,
                                      SurfacePrimitive& primitive) {
    mesh::Meshlets meshlets = mesh::buildMeshlets(list, points.positions, welded);
    std::uint32_t first = 0;
    for (const std::uint32_t size : meshlets.sizes) {
        primitive.meshlets.push_back({first, size});
        first += size;
    }
    primitive.fileFaces = std::move(meshlets.faces);
    std::vector<std::uint32_t> ordered;
    ordered.reserve(list.indices.size());
    for (const std::uint32_t face : primitive.fileFaces) {
        const mesh::Indices corners = list.indices.subspan(face * list.corners, list.corners);
        ordered.insert(ordered.end(), corners.begin(), corners.end());
    }
    return ordered;
}

} // namespace

vec2 Displacement::range() const {
    if (!map)
        return {};
    const vec2 ends = vec2(map->lowest(), map->highest()) * factor + offset;
    return {std::min({ends.x, ends.y, 0.0f}), std::max({ends.x, ends.y, 0.0f})};
}

std::shared_ptr<const SurfaceMesh> buildSurface(std::span<const PrimitiveInput> inputs) {
    Points points = gatherPoints(inputs);
    std::vector<std::uint32_t> welded = mesh::weld(points.positions);
    const bool deforms =
        std::ranges::any_of(inputs, [](const PrimitiveInput& input) { return input.deformation != nullptr; });
    if (deforms)
        keepApartIfTheyMove(points, welded);
    for (std::size_t point = 0; point < welded.size(); ++point)
        points.positions[point] = points.positions[welded[point]];
    // In the file's order, so that which faces decide an edge does not depend on the meshlet builder.
    const std::vector<std::vector<mesh::EdgeSides>> sides = mesh::findEdgeSides(points.lists, welded);

    const auto surface = std::make_shared<SurfaceMesh>();
    surface->isDisplaced =
        std::ranges::any_of(inputs, [](const PrimitiveInput& input) { return input.displacement.map != nullptr; });
    surface->primitives.resize(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const mesh::FaceList& list = points.lists[i];
        SurfacePrimitive& primitive = surface->primitives[i];
        primitive.corners = inputs[i].corners();
        if (primitive.corners == 0)
            continue;
        primitive.isDoubleSided = inputs[i].isDoubleSided;
        primitive.displacement = inputs[i].displacement;
        surface->hasLiveHeights =
            surface->hasLiveHeights || (primitive.displacement.map && primitive.displacement.map->isLive());
        primitive.firstPoint = list.firstVertex;
        primitive.deformation = inputs[i].deformation;
        const std::vector<std::uint32_t> ordered = orderFaces(list, points, welded, primitive);
        fillVertexTable(inputs[i], mesh::Positions(points.positions).subspan(list.firstVertex), ordered, primitive);
        if (!deforms)
            primitive.sourceVertices = std::vector<std::uint32_t>();
        primitive.sides.reserve(ordered.size());
        for (const std::uint32_t face : primitive.fileFaces) {
            for (const mesh::EdgeSides& edge : std::span(sides[i]).subspan(face * list.corners, list.corners))
                primitive.sides.emplace_back(edge.start[0], edge.start[1], edge.end[0], edge.end[1]);
        }
    }

    const std::vector<vec3> directions = surface->isDisplaced
                                             ? findDirections(points.lists, points.positions, points.normals, welded)
                                             : std::vector<vec3>();
    for (std::size_t point = 0; point < welded.size(); ++point) {
        surface->points.insert(surface->points.end(),
                               {vec4(points.positions[point], 1), vec4(points.normals[point], 0)});
        if (surface->isDisplaced)
            surface->points.emplace_back(directions[welded[point]], 0);
    }
    if (surface->isDisplaced)
        sealDisplacement(inputs, points.lists, welded, *surface);
    measureMeshlets(*surface);
    if (deforms)
        surface->welded = std::move(welded);
    return surface;
}

} // namespace osgTessera::surface
