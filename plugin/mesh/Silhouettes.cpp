#include "mesh/Silhouettes.h"

#include "mesh/EdgeTable.h"
#include "mesh/Weld.h"

#include <glm/glm.hpp>

namespace osgTessera::mesh {

std::vector<glm::vec4> planesBeyond(Positions positions, Indices triangles, Indices pairs) {
    const std::vector<std::uint32_t> welded = weld(positions);
    EdgeTable edges(pairs.size() / 2);
    for (std::size_t i = 0; i < pairs.size(); i += 2)
        edges.add(welded[pairs[i]], welded[pairs[i + 1]]);

    const auto vertexAfter = [&triangles](std::uint32_t corner, std::uint32_t steps) {
        return triangles[corner - corner % 3 + (corner + steps) % 3];
    };
    const auto planeFor = [&](std::uint32_t corner, std::uint32_t other) {
        const glm::vec3 origin = positions[triangles[other]];
        const glm::vec3 area =
            cross(positions[vertexAfter(other, 1)] - origin, positions[vertexAfter(other, 2)] - origin);
        const glm::vec3 normal = std::isnormal(length(area)) ? normalize(area) : glm::vec3(0);
        return glm::vec4(normal, dot(normal, positions[triangles[corner]] - origin));
    };
    std::vector<glm::vec4> planes(triangles.size());
    std::vector<std::uint32_t> firstOpposite(edges.edges().size(), noIndex);
    for (std::uint32_t corner = 0; corner < triangles.size(); ++corner) {
        const std::uint32_t edge = edges.find(welded[vertexAfter(corner, 1)], welded[vertexAfter(corner, 2)]);
        if (edge == noIndex)
            continue;
        if (std::uint32_t& other = firstOpposite[edge]; other == noIndex) {
            other = corner;
        } else {
            planes[corner] = planeFor(corner, other);
            planes[other] = planeFor(other, corner);
        }
    }
    return planes;
}

} // namespace osgTessera::mesh
