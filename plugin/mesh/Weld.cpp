#include "mesh/Weld.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <bit>

namespace osgTessera::mesh {
namespace {

/// A hash grid of the points kept so far. Cells are much wider than the tolerance, so most searches visit one.
class PointGrid {
public:
    explicit PointGrid(Positions positions)
        : _positions(positions), _slots(std::bit_ceil(positions.size() * 2), noIndex) {
        glm::vec3 low = positions.front();
        glm::vec3 high = low;
        for (const glm::vec3& position : positions) {
            low = glm::min(low, position);
            high = glm::max(high, position);
        }
        const glm::dvec3 size = glm::dvec3(high) - glm::dvec3(low);
        _origin = low;
        _tolerance = std::max({size.x, size.y, size.z, 1e-30}) * 0x1p-21;
        _cellsPerUnit = 1.0 / (32.0 * _tolerance);
    }

    std::uint32_t findOrAdd(std::uint32_t vertex) {
        const glm::dvec3 point = _positions[vertex];
        const glm::uvec3 first = cellOf(point - _tolerance);
        const glm::uvec3 last = cellOf(point + _tolerance);
        for (std::uint32_t x = first.x; x <= last.x; ++x) {
            for (std::uint32_t y = first.y; y <= last.y; ++y) {
                for (std::uint32_t z = first.z; z <= last.z; ++z) {
                    if (const std::uint32_t found = _slots[search({x, y, z}, point)]; found != noIndex)
                        return found;
                }
            }
        }
        return _slots[search(cellOf(point), point)] = vertex;
    }

    /// Slots are far apart, so waiting for memory would take most of the time.
    void prefetch(std::uint32_t vertex) const { __builtin_prefetch(&_slots[firstSlotOf(cellOf(_positions[vertex]))]); }

private:
    /// The half cell keeps round coordinates, which are common, off the cell borders.
    glm::uvec3 cellOf(const glm::dvec3& point) const { return (point - _origin) * _cellsPerUnit + 0.5; }

    std::size_t firstSlotOf(const glm::uvec3& cell) const {
        const std::uint64_t key = std::uint64_t{cell.x} << 40 | std::uint64_t{cell.y} << 20 | cell.z;
        const std::uint64_t mixed = key * 0x9E3779B97F4A7C15ULL;
        return ((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL) >> (64 - std::countr_zero(_slots.size()));
    }

    /// The slot of a point near enough, or else the free slot that ends the cell's run.
    std::size_t search(const glm::uvec3& cell, const glm::dvec3& point) const {
        std::size_t slot = firstSlotOf(cell);
        for (; _slots[slot] != noIndex; slot = (slot + 1) & (_slots.size() - 1)) {
            const glm::dvec3 gap = glm::abs(glm::dvec3(_positions[_slots[slot]]) - point);
            if (std::max({gap.x, gap.y, gap.z}) <= _tolerance)
                break;
        }
        return slot;
    }

    Positions _positions;
    std::vector<std::uint32_t> _slots;
    glm::dvec3 _origin{};
    double _tolerance = 0;
    double _cellsPerUnit = 0;
};

} // namespace

std::vector<std::uint32_t> weld(Positions positions) {
    if (positions.empty())
        return {};
    PointGrid grid(positions);
    std::vector<std::uint32_t> welded(positions.size());
    for (std::uint32_t vertex = 0; vertex < welded.size(); ++vertex) {
        if (vertex + 8 < welded.size())
            grid.prefetch(vertex + 8);
        welded[vertex] = grid.findOrAdd(vertex);
    }
    return welded;
}

} // namespace osgTessera::mesh
