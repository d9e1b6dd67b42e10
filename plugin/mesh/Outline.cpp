#include "mesh/Outline.h"

#include "mesh/Weld.h"

#include <glm/glm.hpp>

#include <numeric>
#include <optional>

namespace osgTessera::mesh {
namespace {

/// Keeps the work linear at the hub of a huge fan.
constexpr std::size_t maximumNeighbors = 16;

/// One channel: its values at the three corners.
struct Line {
    std::array<std::uint8_t, 3> values{};
    float rank = 2; ///< the sine of its angle to the triangle, so that the closest lines win; 2 is "unused"
};

/// The line of an outlined edge that leaves corner `corner` along `edge`, if a strip along it falls on the triangle
/// and its extension does not. `sides` run from that corner to the next two.
std::optional<Line> lineBeside(const glm::vec3& edge, const std::array<glm::vec3, 2>& sides, const glm::vec3& normal,
                               std::size_t corner) {
    // Most edges at a corner point away or belong to other planes, and fail here, before any square root.
    const float rise = glm::dot(edge, normal);
    if (!(std::max(glm::dot(sides[0], edge), glm::dot(sides[1], edge)) > 0 &&
          rise * rise < 0.17f * glm::dot(edge, edge)))
        return {};
    const float length = glm::length(edge);
    const glm::vec3 along = edge / length;
    const std::array<float, 2> reach{glm::dot(sides[0], along), glm::dot(sides[1], along)};
    const glm::vec3 across = glm::cross(normal, along);
    const std::array<float, 2> offset{glm::dot(sides[0], across), glm::dot(sides[1], across)};
    const std::array<float, 2> sideLength{glm::length(sides[0]), glm::length(sides[1])};
    const std::size_t near = reach[0] * sideLength[1] > reach[1] * sideLength[0] ? 0 : 1;
    const std::size_t far = 1 - near;
    const float sine = std::abs(offset[near]) / sideLength[near];

    const bool crossesTriangle = offset[0] * offset[1] < 0 && sine > 1e-4f;
    const bool leavesPlane = std::abs(rise) / length > 0.4f * sine + 1e-4f;
    const bool overrunsStart = reach[far] < -0.5f * sideLength[far];
    const bool overrunsEnd = sine < 0.5f && reach[near] > 1.1f * length;
    const float widest = std::max(std::abs(offset[0]), std::abs(offset[1]));
    if (crossesTriangle || leavesPlane || overrunsStart || overrunsEnd || !(widest > 0))
        return {};

    Line line{{}, sine};
    for (std::size_t side = 0; side < 2; ++side) {
        // Rounding a near parallelogram to an exact one lets its two triangles share their vertices.
        const float value = std::abs(offset[side]) / widest;
        line.values[(corner + 1 + side) % 3] = value > 0.75f ? 255 : static_cast<std::uint8_t>(value * 256);
    }
    return line;
}

void keepIfCloser(std::array<Line, 4>& lines, const Line& line) {
    if (std::ranges::find(lines, line.values, &Line::values) != lines.end())
        return;
    if (Line& farthest = *std::ranges::max_element(lines, {}, &Line::rank); line.rank < farthest.rank)
        farthest = line;
}

} // namespace

Outline::Outline(Positions positions, Indices triangles, Indices pairs)
    : _used(triangles, positions.size()), _edges(pairs.size() / 2) {
    for (const std::uint32_t vertex : _used.list())
        _positions.push_back(positions[vertex]);
    if (_positions.empty())
        _positions.assign(positions.begin(), positions.end());
    _welded = weld(_positions);
    _firstNeighbor.resize(_positions.size() + 1);

    // Find the pairs that are edges, by index.
    EdgeTable listed(pairs.size() / 2);
    std::vector<std::uint32_t> numbers(pairs.size() / 2);
    for (std::size_t pair = 0; pair < numbers.size(); ++pair)
        numbers[pair] = listed.add(pairs[2 * pair], pairs[2 * pair + 1]);
    std::vector<bool> isEdge(listed.edges().size());
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const std::uint32_t a = triangles[i];
        const std::uint32_t b = triangles[i % 3 == 2 ? i - 2 : i + 1];
        if (const std::uint32_t number = listed.find(a, b); number != noIndex && welded(a) != welded(b)) {
            isEdge[number] = true;
            _edges.add(welded(a), welded(b));
        }
    }
    _drawnPairs = static_cast<std::size_t>(std::ranges::count_if(numbers, [&](std::uint32_t n) { return isEdge[n]; }));

    // List the edges at each vertex.
    for (const EdgeTable::Edge& edge : _edges.edges()) {
        ++_firstNeighbor[edge.low];
        ++_firstNeighbor[edge.high];
    }
    std::partial_sum(_firstNeighbor.begin(), _firstNeighbor.end(), _firstNeighbor.begin());
    _neighbors.resize(_firstNeighbor.back());
    for (const EdgeTable::Edge& edge : _edges.edges()) {
        _neighbors[--_firstNeighbor[edge.low]] = edge.high;
        _neighbors[--_firstNeighbor[edge.high]] = edge.low;
    }
}

bool Outline::hasEdge(std::uint32_t a, std::uint32_t b) const {
    // A file's quads may name vertices that its triangles do not.
    return _used.placeOf(a) != noIndex && _used.placeOf(b) != noIndex && _edges.find(welded(a), welded(b)) != noIndex;
}

Indices Outline::neighbors(std::uint32_t weldedVertex) const {
    const std::size_t count = _firstNeighbor[weldedVertex + 1] - _firstNeighbor[weldedVertex];
    return Indices(_neighbors).subspan(_firstNeighbor[weldedVertex], std::min(count, maximumNeighbors));
}

std::array<EdgeCoordinates, 3> Outline::coordinates(std::span<const std::uint32_t, 3> triangle) const {
    const std::array<std::uint32_t, 3> at{welded(triangle[0]), welded(triangle[1]), welded(triangle[2])};
    const glm::vec3 normal =
        glm::normalize(glm::cross(_positions[at[1]] - _positions[at[0]], _positions[at[2]] - _positions[at[0]]));

    std::array<Line, 4> lines;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::uint32_t next = at[(corner + 1) % 3];
        const std::uint32_t last = at[(corner + 2) % 3];
        if (_edges.find(next, last) != noIndex) {
            Line own{{}, -1};
            own.values[corner] = 255;
            keepIfCloser(lines, own);
        }
        const glm::vec3 origin = _positions[at[corner]];
        const std::array<glm::vec3, 2> sides{_positions[next] - origin, _positions[last] - origin};
        for (const std::uint32_t neighbor : neighbors(at[corner])) {
            if (neighbor == next || neighbor == last)
                continue;
            if (const auto line = lineBeside(_positions[neighbor] - origin, sides, normal, corner))
                keepIfCloser(lines, *line);
        }
    }

    std::array<EdgeCoordinates, 3> result{};
    for (std::size_t corner = 0; corner < 3; ++corner) {
        for (std::size_t channel = 0; channel < lines.size(); ++channel)
            result[corner][channel] = lines[channel].values[corner];
    }
    return result;
}

} // namespace osgTessera::mesh
