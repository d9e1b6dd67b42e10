#include "mesh/Weld.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <bit>

namespace osgTessera::mesh {
namespace {

float longestAxis(const glm::vec3& vector) {
    return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

/// How far from their middle three quarters of the points lie, going by a sample.
double reachOfMost(Positions positions) {
    // A prime step falls in with no grid's rows.
    std::vector<glm::vec3> sample(std::min<std::size_t>(positions.size(), 64));
    for (std::size_t i = 0; i < sample.size(); ++i)
        sample[i] = positions[i * 2654435761 % positions.size()];
    const auto quartile = [&sample](std::ptrdiff_t which, const auto& measure) {
        const auto place = sample.begin() + std::ssize(sample) * which / 4;
        std::ranges::nth_element(sample, place, {}, measure);
        return measure(*place);
    };
    glm::vec3 middle;
    for (int axis = 0; axis < 3; ++axis)
        middle[axis] = quartile(2, [axis](const glm::vec3& point) { return point[axis]; });
    return quartile(3, [&middle](const glm::vec3& point) { return longestAxis(point - middle); });
}

double toleranceFor(Positions positions) {
    glm::vec3 low = positions.front();
    glm::vec3 high = low;
    for (const glm::vec3& position : positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    const double size = 2.0 * longestAxis(0.5f * high - 0.5f * low);
    const double reach = reachOfMost(positions);
    return std::max(reach > 0 ? std::min(size, 64 * reach) : size, 1e-30) * 0x1p-21;
}

/// A hash grid of the points kept so far. Cells are much wider than the tolerance, so most searches visit one.
class PointGrid {
public:
    explicit PointGrid(Positions positions)
        : _positions(positions), _slots(std::bit_ceil(positions.size() * 2), noIndex),
          _tolerance(toleranceFor(positions)), _cellsPerUnit(toleranceInCells / _tolerance) {}

    std::uint32_t findOrAdd(std::uint32_t vertex) {
        const glm::dvec3 point = _positions[vertex];
        const Cell first = cellOf(point, -toleranceInCells);
        const Cell last = cellOf(point, toleranceInCells);
        for (std::int64_t x = first.x; x <= last.x; ++x) {
            for (std::int64_t y = first.y; y <= last.y; ++y) {
                for (std::int64_t z = first.z; z <= last.z; ++z) {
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
    using Cell = glm::vec<3, std::int64_t>;
    static constexpr double toleranceInCells = 1.0 / 32;

    /// The half cell keeps round coordinates, which are common, off the cell borders. Far out, where only equal floats
    /// are near enough, each is a cell of its own.
    Cell cellOf(const glm::dvec3& point, double shift = 0) const {
        const auto along = [&](double at) {
            const double cells = at * _cellsPerUnit;
            return std::abs(cells) < 0x1p40 ? static_cast<std::int64_t>(cells + 0.5 + shift)
                                            : std::bit_cast<std::int64_t>(at);
        };
        return {along(point.x), along(point.y), along(point.z)};
    }

    std::size_t firstSlotOf(const Cell& cell) const {
        std::uint64_t key = 0;
        for (const std::uint64_t part : {cell.x, cell.y, cell.z})
            key = (key ^ key >> 32 ^ part) * 0x9E3779B97F4A7C15ULL;
        return ((key ^ key >> 32) * 0x9E3779B97F4A7C15ULL) >> (64 - std::countr_zero(_slots.size()));
    }

    /// The slot of a point near enough, or else the free slot that ends the cell's run.
    std::size_t search(const Cell& cell, const glm::dvec3& point) const {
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
    double _tolerance;
    double _cellsPerUnit;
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
