#pragma once

#include "mesh/Types.h"

#include <algorithm>
#include <bit>

namespace osgTessera::mesh {

/// Numbers undirected edges 0, 1, 2... in the order that they are first added.
class EdgeTable {
public:
    struct Edge {
        std::uint32_t low;
        std::uint32_t high;
    };

    /// At most `capacity` edges may be added.
    explicit EdgeTable(std::size_t capacity) : _slots(std::bit_ceil(capacity + capacity / 2 + 2), noIndex) {
        _edges.reserve(capacity);
    }

    std::uint32_t add(std::uint32_t a, std::uint32_t b) {
        std::uint32_t& number = _slots[slotOf(a, b)];
        if (number == noIndex) {
            number = static_cast<std::uint32_t>(_edges.size());
            _edges.push_back({std::min(a, b), std::max(a, b)});
        }
        return number;
    }

    /// The edge's number, or noIndex.
    std::uint32_t find(std::uint32_t a, std::uint32_t b) const { return _slots[slotOf(a, b)]; }

    std::span<const Edge> edges() const { return _edges; }

private:
    std::size_t slotOf(std::uint32_t a, std::uint32_t b) const {
        const auto [low, high] = std::minmax(a, b);
        const std::uint64_t hash = (std::uint64_t{low} << 32 | high) * 0x9E3779B97F4A7C15ULL;
        // Faces in a row name vertices that are near in number. So the first tries follow the vertex, and stay in the
        // cache; later ones scatter.
        std::size_t slot = std::size_t{8} * low + (hash >> 61);
        for (int tries = 1;;
             slot = ++tries <= 4 ? (slot & ~std::size_t{7}) + (slot + 1) % 8 : slot + (hash >> 32 | 1)) {
            slot &= _slots.size() - 1;
            if (_slots[slot] == noIndex || (_edges[_slots[slot]].low == low && _edges[_slots[slot]].high == high))
                return slot;
        }
    }

    std::vector<std::uint32_t> _slots;
    std::vector<Edge> _edges;
};

} // namespace osgTessera::mesh
