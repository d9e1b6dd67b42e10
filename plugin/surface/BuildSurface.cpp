#include "surface/BuildSurface.h"

#include "mesh/Meshlets.h"
#include "mesh/Weld.h"
#include "parallel/Loops.h"
#include "surface/MeasureMeshlets.h"
#include "surface/SealDisplacement.h"
#include "surface/VertexTable.h"

#include <algorithm>
#include <map>
#include <utility>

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

/// Fills the tables that need no other primitive's edges.
void buildPrimitive(const PrimitiveInput& input, const mesh::FaceList& list, mesh::Positions positions, bool deforms,
                    SurfacePrimitive& primitive) {
    primitive.corners = input.corners();
    if (primitive.corners == 0)
        return;
    primitive.isDoubleSided = input.isDoubleSided;
    primitive.displacement = input.displacement;
    primitive.firstPoint = list.firstVertex;
    primitive.deformation = input.deformation;
    primitive.fileFaces = mesh::orderIntoMeshlets(list, positions);
    for (std::uint32_t first = 0; first < primitive.faceCount(); first += mesh::facesPerMeshlet)
        primitive.meshlets.push_back(
            {first, static_cast<std::uint32_t>(std::min(mesh::facesPerMeshlet, primitive.faceCount() - first))});
    fillVertexTable(input, positions.subspan(list.firstVertex), primitive);
    if (!deforms)
        primitive.sourceVertices = std::vector<std::uint32_t>();
}

void fillSides(std::span<const mesh::EdgeSides> inFileOrder, SurfacePrimitive& primitive) {
    const auto corners = static_cast<std::size_t>(primitive.corners);
    primitive.sides.reserve(inFileOrder.size());
    for (const std::uint32_t face : primitive.fileFaces) {
        for (const mesh::EdgeSides& edge : inFileOrder.subspan(face * corners, corners))
            primitive.sides.emplace_back(edge.start[0], edge.start[1], edge.end[0], edge.end[1]);
    }
}

void fillPoints(const Points& points, mesh::Indices welded, SurfaceMesh& surface) {
    const std::vector<vec3> directions = surface.isDisplaced
                                             ? findDirections(points.lists, points.positions, points.normals, welded)
                                             : std::vector<vec3>();
    surface.points.reserve(welded.size() * surface.texelsPerPoint());
    for (std::size_t point = 0; point < welded.size(); ++point) {
        surface.points.emplace_back(points.positions[point], 1);
        surface.points.emplace_back(points.normals[point], 0);
        if (surface.isDisplaced)
            surface.points.emplace_back(directions[welded[point]], 0);
    }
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
    const auto surface = std::make_shared<SurfaceMesh>();
    for (const PrimitiveInput& input : inputs) {
        surface->isDisplaced = surface->isDisplaced || input.displacement.map;
        surface->hasLiveHeights =
            surface->hasLiveHeights || (input.displacement.map && input.displacement.map->isLive());
    }
    surface->primitives.resize(inputs.size());
    std::vector<std::vector<mesh::EdgeSides>> sides;
    const auto buildPart = [&](std::size_t part) {
        if (part < inputs.size())
            return buildPrimitive(inputs[part], points.lists[part], points.positions, deforms,
                                  surface->primitives[part]);
        // In the file's order, so that which faces decide an edge does not depend on the meshlets.
        sides = mesh::findEdgeSides(points.lists, welded);
        fillPoints(points, welded, *surface);
    };
    parallel::forEach(inputs.size() + 1, buildPart);
    for (std::size_t i = 0; i < inputs.size(); ++i)
        fillSides(std::exchange(sides[i], {}), surface->primitives[i]);
    if (surface->isDisplaced)
        sealDisplacement(inputs, points.lists, welded, *surface);
    measureMeshlets(*surface);
    if (deforms)
        surface->welded = std::move(welded);
    return surface;
}

} // namespace osgTessera::surface
