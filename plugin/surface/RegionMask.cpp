#include "surface/RegionMask.h"

#include "mesh/EdgeTable.h"

namespace osgTessera::surface {

std::shared_ptr<const RegionMask> buildRegionMask(const SurfaceMesh& surface, const Region& region) {
    const auto mask = std::make_shared<RegionMask>();
    std::size_t halfEdges = 0;
    for (const SurfacePrimitive& primitive : surface.primitives)
        halfEdges += primitive.sides.size();

    // All faces on an edge name the same vertices for it, so those serve as its key.
    mesh::EdgeTable fixedEdges(halfEdges);
    for (std::size_t p = 0; p < surface.primitives.size(); ++p) {
        const SurfacePrimitive& primitive = surface.primitives[p];
        const std::size_t count = primitive.faceCount();
        // Where each run starts and ends, so that many long runs cost no more than short ones.
        std::vector<int> coverage(count + 1);
        for (const FaceRun& run : p < region.size() ? std::span(region[p]) : std::span<const FaceRun>()) {
            ++coverage[std::min<std::size_t>(run.first, count)];
            --coverage[std::min(std::size_t{run.first} + run.count, count)];
        }
        for (std::size_t face = 1; face < count; ++face)
            coverage[face] += coverage[face - 1];

        std::vector<std::uint8_t>& flags = mask->flags.emplace_back(count);
        for (std::size_t i = 0; i < primitive.sides.size(); ++i) {
            if (const std::size_t face = i / static_cast<std::size_t>(primitive.corners);
                coverage[primitive.fileFaces[face]] == 0) {
                flags[face] = faceIsUnmarked;
                fixedEdges.add(primitive.sides[i].x, primitive.sides[i].z);
            }
        }
    }

    for (std::size_t p = 0; p < surface.primitives.size(); ++p) {
        const SurfacePrimitive& primitive = surface.primitives[p];
        const auto corners = static_cast<std::size_t>(primitive.corners);
        for (std::size_t i = 0; i < primitive.sides.size(); ++i) {
            if (fixedEdges.find(primitive.sides[i].x, primitive.sides[i].z) != mesh::noIndex)
                mask->flags[p][i / corners] |= 1U << i % corners;
        }
    }
    return mask;
}

} // namespace osgTessera::surface
