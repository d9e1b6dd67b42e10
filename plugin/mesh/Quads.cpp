#include "mesh/Quads.h"

namespace osgTessera::mesh {
namespace {

template <typename Same>
std::optional<std::array<std::uint32_t, 4>> joinAtSharedEdge(std::span<const std::uint32_t, 6> triangles, Same same) {
    for (std::size_t turn = 0; turn < 3; ++turn) {
        const std::uint32_t a = triangles[turn];
        const std::uint32_t b = triangles[(turn + 1) % 3];
        const std::uint32_t c = triangles[(turn + 2) % 3];
        for (std::size_t d = 0; d < 3 && !same(a, c); ++d) {
            if (same(triangles[3 + (d + 1) % 3], a) && same(triangles[3 + (d + 2) % 3], c))
                return {{a, b, c, triangles[3 + d]}};
        }
    }
    return {};
}

} // namespace

std::optional<std::array<std::uint32_t, 4>> quadOf(std::span<const std::uint32_t, 6> triangles, Positions positions) {
    if (const auto quad = joinAtSharedEdge(triangles, [](std::uint32_t a, std::uint32_t b) { return a == b; }))
        return quad;
    return joinAtSharedEdge(triangles,
                            [positions](std::uint32_t a, std::uint32_t b) { return positions[a] == positions[b]; });
}

std::vector<std::uint32_t> halvesOf(Indices quads) {
    std::vector<std::uint32_t> halves;
    halves.reserve(quads.size() / 4 * 6);
    for (auto quad = quads.begin(); quad != quads.end(); quad += 4)
        halves.insert(halves.end(), {quad[0], quad[1], quad[2], quad[3], quad[0], quad[2]});
    return halves;
}

} // namespace osgTessera::mesh
