#include "mesh/Creases.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <optional>

namespace osgTessera::mesh {
namespace {

struct Face {
    glm::vec3 normal;
    float doubt; ///< radians by which rounding its corners to floats can have turned it
};

/// What the faces on an edge have shown so far.
struct Meeting {
    std::uint32_t firstFace = noIndex;
    std::uint8_t faces = 0; ///< counts to 3
    bool runsUp = false;    ///< in the first face, from the lower vertex to the higher
    bool isFolded = false;  ///< the first two lie back to back
    bool isCrease = false;
};

/// Nothing for a face with no area, which has no direction.
std::optional<Face> measure(const std::array<glm::vec3, 4>& corner) {
    const glm::dvec3 one = glm::dvec3(corner[2]) - glm::dvec3(corner[0]);
    const glm::dvec3 other = glm::dvec3(corner[3]) - glm::dvec3(corner[1]);
    const glm::dvec3 area = cross(one, other);
    const glm::vec3 far = max(abs(corner[0]), max(abs(corner[1]), abs(corner[2])));
    const double doubt = 0x1p-22 * std::max({far.x, far.y, far.z}) * (length(one) + length(other)) / length(area);
    if (!(doubt < 1))
        return {};
    return Face{normalize(area), static_cast<float>(doubt)};
}

} // namespace

EdgeTable findCreases(std::span<const FaceList> lists, Positions positions, Indices welded, float degrees) {
    // Text formats round coordinates to about six digits, which bends a flat face by up to this.
    constexpr float flatDegrees = 0.1f;
    const float least = glm::radians(std::max(degrees, flatDegrees));
    std::size_t halfEdges = 0;
    for (const FaceList& list : lists)
        halfEdges += list.indices.size();
    EdgeTable table(halfEdges);
    std::vector<Meeting> meetings;
    std::vector<Face> faces;

    const auto meet = [&](Meeting& meeting, bool runsUp) {
        if (meeting.faces == 0) {
            meeting = {static_cast<std::uint32_t>(faces.size() - 1), 1, runsUp};
            return;
        }
        // Neighbours that are wound alike run along their edge in opposite directions.
        const Face& first = faces[meeting.firstFace];
        const glm::vec3 normal = runsUp == meeting.runsUp ? -faces.back().normal : faces.back().normal;
        const auto angleTo = [&first](const glm::vec3& other) {
            return 2 * std::asin(std::min(0.5f * distance(first.normal, other), 1.0f));
        };
        const float doubt = first.doubt + faces.back().doubt;
        const bool isFolded = angleTo(-normal) <= glm::radians(flatDegrees) + doubt;
        meeting.isCrease = meeting.isCrease || (!isFolded && angleTo(normal) > std::max(least, doubt));
        // A sheet that is doubled to show both sides has a border where it is folded, and none where it goes on.
        meeting.isFolded = isFolded && (meeting.faces == 1 || meeting.isFolded);
        meeting.faces = std::min(meeting.faces + 1, 3);
    };
    // The sides of faces with no area are no borders: such a face often closes a gap where a vertex lies on an edge.
    std::vector<std::uint32_t> closed;
    for (const FaceList& list : lists) {
        for (std::size_t first = 0; first + list.corners <= list.indices.size(); first += list.corners) {
            std::array<std::uint32_t, 4> at{};
            for (std::size_t corner = 0; corner < at.size(); ++corner)
                at[corner] = welded[list.firstVertex + list.indices[first + corner % list.corners]];
            const std::optional<Face> face =
                measure({positions[at[0]], positions[at[1]], positions[at[2]], positions[at[3]]});
            const bool isSliver = !face && at[0] != at[1] && at[1] != at[2] && at[2] != at[0];
            if (face)
                faces.push_back(*face);
            for (std::size_t corner = 0; corner < list.corners && (face || isSliver); ++corner) {
                const std::uint32_t from = at[corner];
                const std::uint32_t to = at[(corner + 1) % 4];
                if (from == to)
                    continue;
                const std::uint32_t edge = table.add(from, to);
                meetings.resize(table.edges().size());
                face ? meet(meetings[edge], from < to) : closed.push_back(edge);
            }
        }
    }
    for (const std::uint32_t edge : closed)
        meetings[edge].faces = 2;

    const auto isOutlined = [](const Meeting& each) { return each.faces == 1 || each.isFolded || each.isCrease; };
    EdgeTable creases(static_cast<std::size_t>(std::ranges::count_if(meetings, isOutlined)));
    for (std::size_t edge = 0; edge < meetings.size(); ++edge) {
        if (isOutlined(meetings[edge]))
            creases.add(table.edges()[edge].low, table.edges()[edge].high);
    }
    return creases;
}

std::vector<std::uint32_t> pairsOn(const EdgeTable& edges, const FaceList& list, Indices welded) {
    std::vector<std::uint32_t> pairs;
    for (std::size_t first = 0; first + list.corners <= list.indices.size(); first += list.corners) {
        for (std::size_t corner = 0; corner < list.corners; ++corner) {
            const std::uint32_t from = list.indices[first + corner];
            const std::uint32_t to = list.indices[first + (corner + 1 == list.corners ? 0 : corner + 1)];
            if (edges.find(welded[list.firstVertex + from], welded[list.firstVertex + to]) != noIndex)
                pairs.insert(pairs.end(), {from, to});
        }
    }
    EdgeTable distinct(pairs.size() / 2);
    for (std::size_t i = 0; i < pairs.size(); i += 2)
        distinct.add(pairs[i], pairs[i + 1]);
    pairs.clear();
    for (const EdgeTable::Edge& edge : distinct.edges())
        pairs.insert(pairs.end(), {edge.low, edge.high});
    return pairs;
}

} // namespace osgTessera::mesh
