#include "mesh/Meshlets.h"

#include <glm/common.hpp>

#include <meshoptimizer.h>

#include <algorithm>
#include <unordered_map>

namespace osgTessera::mesh {

Meshlets buildMeshlets(const FaceList& faces, Positions positions, Indices welded) {
    // meshoptimizer knows only triangles, so it is given a quad's halves. Its work grows with the number of vertices,
    // so it is given only this list's.
    const std::size_t count = faces.indices.size() / faces.corners;
    const std::size_t halves = faces.corners - 2;
    std::vector<std::uint32_t> triangles(3 * halves * count);
    std::vector<glm::vec3> used;
    std::unordered_map<std::uint32_t, std::uint32_t> numbers(count);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const std::size_t corner = i % 3 == 0 ? 0 : i % 3 + i / 3 % halves;
        const std::uint32_t vertex = welded[faces.firstVertex + faces.indices[i / 3 / halves * faces.corners + corner]];
        const auto [entry, isNew] = numbers.try_emplace(vertex, used.size());
        if (isNew)
            used.push_back(glm::clamp(positions[vertex], -1e9f, 1e9f)); // it loses triangles whose distance overflows
        triangles[i] = entry->second;
    }

    // A quad goes with its first half, so a meshlet of quads needs some room to spare.
    const std::size_t mostTriangles = halves == 1 ? facesPerMeshlet : 2 * facesPerMeshlet - 12;
    constexpr std::size_t mostVertices = 3 * facesPerMeshlet;
    constexpr float coneWeight = 0.25f;
    std::vector<meshopt_Meshlet> built(meshopt_buildMeshletsBound(triangles.size(), mostVertices, mostTriangles));
    std::vector<unsigned> vertices(built.size() * mostVertices);
    std::vector<unsigned char> corners(built.size() * mostTriangles * 3);
    built.resize(meshopt_buildMeshlets(built.data(), vertices.data(), corners.data(), triangles.data(),
                                       triangles.size(), &used.front().x, used.size(), sizeof(glm::vec3), mostVertices,
                                       mostTriangles, coneWeight));

    // It returns corners, not triangles. Sorting both lists by their corners pairs them up, duplicates included.
    using Keyed = std::pair<std::array<std::uint32_t, 3>, std::uint32_t>;
    std::vector<Keyed> given;
    std::vector<Keyed> returned;
    for (std::size_t i = 0; i < triangles.size(); i += 3)
        given.push_back({{triangles[i], triangles[i + 1], triangles[i + 2]}, static_cast<std::uint32_t>(i / 3)});
    for (const meshopt_Meshlet& meshlet : built) {
        const auto vertex = [&](std::size_t i) {
            return vertices[meshlet.vertex_offset + corners[meshlet.triangle_offset + i]];
        };
        for (std::size_t i = 0; i < std::size_t{3} * meshlet.triangle_count; i += 3)
            returned.push_back(
                {{vertex(i), vertex(i + 1), vertex(i + 2)}, static_cast<std::uint32_t>(returned.size())});
    }
    std::ranges::sort(given);
    std::ranges::sort(returned);
    std::vector<std::uint32_t> order(given.size());
    for (std::size_t i = 0; i < order.size(); ++i)
        order[returned[i].second] = given[i].second;

    Meshlets result;
    auto triangle = order.begin();
    for (const meshopt_Meshlet& meshlet : built) {
        std::size_t size = 0;
        for (const auto end = triangle + meshlet.triangle_count; triangle != end; ++triangle) {
            if (*triangle % halves != 0)
                continue;
            if (size++ % facesPerMeshlet == 0)
                result.sizes.push_back(0);
            ++result.sizes.back();
            result.faces.push_back(static_cast<std::uint32_t>(*triangle / halves));
        }
    }
    return result;
}

} // namespace osgTessera::mesh
