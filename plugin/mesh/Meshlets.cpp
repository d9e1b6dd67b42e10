// A k-d tree of the faces, cut at medians. Growing meshlets face by face, as meshoptimizer does, takes ten times as
// long.
#include "mesh/Meshlets.h"

#include "parallel/Loops.h"

#include <glm/glm.hpp>

#include <algorithm>

namespace osgTessera::mesh {
namespace {

struct PlacedFace {
    std::array<float, 6> place; ///< a sum of its corners, then its unit normal
    std::uint32_t number;
};

PlacedFace placeFace(const FaceList& faces, Positions positions, std::uint32_t number) {
    const auto corner = [&](std::size_t i) {
        // So that no square overflows.
        return glm::clamp(positions[faces.firstVertex + faces.indices[number * faces.corners + i]], -1e8f, 1e8f);
    };
    const glm::vec3 last = corner(faces.corners - 1);
    const glm::vec3 center = corner(0) + corner(1) + corner(2) + (faces.corners == 4 ? last : glm::vec3(0));
    const glm::vec3 area = cross(corner(2) - corner(0), last - corner(1));
    const glm::vec3 normal = area / std::max(length(area), 1e-30f);
    return {{center.x, center.y, center.z, normal.x, normal.y, normal.z}, number};
}

/// The one along which the faces spread most. The last cuts part those that look opposite ways, so that a meshlet can
/// be culled from behind.
std::size_t axisToCut(std::span<const PlacedFace> faces) {
    constexpr std::size_t mostSamples = 48;
    constexpr float varianceOfThirdOfATurn = 0.3f;
    std::array<float, 6> sums{};
    std::array<float, 6> variances{};
    float samples = 0;
    // An odd step does not keep landing in one column of a grid.
    for (std::size_t i = 0; i < faces.size(); i += faces.size() / mostSamples | 1, ++samples) {
        for (std::size_t axis = 0; axis < sums.size(); ++axis) {
            const float offset = faces[i].place[axis] - faces[0].place[axis];
            sums[axis] += offset;
            variances[axis] += offset * offset;
        }
    }
    for (std::size_t axis = 0; axis < sums.size(); ++axis)
        variances[axis] = (variances[axis] - sums[axis] * sums[axis] / samples) / samples;
    const auto ofNormals = std::max_element(variances.begin() + 3, variances.end());
    const bool cutsNormals =
        faces.size() > facesPerMeshlet && faces.size() <= 4 * facesPerMeshlet && *ofNormals > varianceOfThirdOfATurn;
    return (cutsNormals ? ofNormals : std::max_element(variances.begin(), variances.begin() + 3)) - variances.begin();
}

void sortIntoTree(std::span<PlacedFace> faces) {
    constexpr std::size_t leaf = 16;
    constexpr std::size_t facesPerTask = 4096;
    if (faces.size() <= leaf) {
        std::ranges::sort(faces, {}, &PlacedFace::number);
        return;
    }
    const std::size_t unit = faces.size() > facesPerMeshlet ? facesPerMeshlet : leaf;
    const std::size_t half = (faces.size() + unit) / (2 * unit) * unit;
    std::nth_element(
        faces.begin(), faces.begin() + static_cast<std::ptrdiff_t>(half), faces.end(),
        [axis = axisToCut(faces)](const PlacedFace& a, const PlacedFace& b) { return a.place[axis] < b.place[axis]; });
    const auto sortHalf = [=](int which) { sortIntoTree(which == 0 ? faces.first(half) : faces.subspan(half)); };
    if (faces.size() > facesPerTask)
        return parallel::forEach(2, sortHalf);
    sortHalf(0);
    sortHalf(1);
}

} // namespace

std::vector<std::uint32_t> orderIntoMeshlets(const FaceList& faces, Positions positions) {
    std::vector<PlacedFace> placed(faces.indices.size() / faces.corners);
    for (std::uint32_t face = 0; face < placed.size(); ++face)
        placed[face] = placeFace(faces, positions, face);
    sortIntoTree(placed);
    std::vector<std::uint32_t> order(placed.size());
    std::ranges::transform(placed, order.begin(), &PlacedFace::number);
    return order;
}

} // namespace osgTessera::mesh
