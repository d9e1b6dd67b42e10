// meshoptimizer does this only for whole triangles and at most 16 attributes.
#include "mesh/EqualVertices.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace osgTessera::mesh {

std::vector<std::uint32_t> firstEqualVertices(std::span<const std::span<const float>> attributes, std::size_t count) {
    std::vector<std::uint64_t> hashes(count);
    for (const std::span<const float> values : attributes) {
        for (std::size_t vertex = 0, width = values.size() / count; vertex < count; ++vertex) {
            for (const float value : values.subspan(vertex * width, width))
                hashes[vertex] =
                    (std::rotl(hashes[vertex], 29) ^ std::bit_cast<std::uint32_t>(value)) * 0x9E3779B97F4A7C15ULL;
        }
    }
    const auto areEqual = [&](std::size_t a, std::size_t b) {
        return hashes[a] == hashes[b] && std::ranges::all_of(attributes, [&](std::span<const float> values) {
                   const std::size_t width = values.size() / count;
                   return std::memcmp(&values[a * width], &values[b * width], width * sizeof(float)) == 0;
               });
    };

    std::vector<std::uint32_t> slots(std::bit_ceil(2 * count + 2), noIndex);
    std::vector<std::uint32_t> firsts(count);
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        std::size_t slot = hashes[vertex] >> (64 - std::countr_zero(slots.size()));
        while (slots[slot] != noIndex && !areEqual(slots[slot], vertex))
            slot = (slot + 1) & (slots.size() - 1);
        firsts[vertex] = slots[slot] = std::min(slots[slot], vertex);
    }
    return firsts;
}

} // namespace osgTessera::mesh
