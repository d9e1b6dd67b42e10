#include "mesh/OutlineVertices.h"

#include "parallel/Loops.h"

#include <numeric>

namespace osgTessera::mesh {
namespace {

/// How many of a vertex's copies are tried before another is made. Keeps the work linear.
constexpr int copiesTried = 6;

class Assigner {
public:
    explicit Assigner(std::size_t vertexCount) : _nextCopy(vertexCount, noIndex), _isAssigned(vertexCount) {
        _result.coordinates.resize(vertexCount);
        _result.sources.resize(vertexCount);
        std::iota(_result.sources.begin(), _result.sources.end(), 0);
    }

    void add(const std::array<std::uint32_t, 3>& triangle, const std::array<EdgeCoordinates, 3>& wanted) {
        std::array<EdgeCoordinates, 3> best = wanted;
        int fewestCopies = 4;
        std::array<std::size_t, 4> order{0, 1, 2, 3};
        do {
            std::array<EdgeCoordinates, 3> tried{};
            int copies = 0;
            for (std::size_t corner = 0; corner < 3 && copies < fewestCopies; ++corner) {
                const EdgeCoordinates& from = wanted[corner];
                tried[corner] = {from[order[0]], from[order[1]], from[order[2]], from[order[3]]};
                copies += find(triangle[corner], tried[corner]) == noIndex ? 1 : 0;
            }
            if (copies < fewestCopies) {
                fewestCopies = copies;
                best = tried;
            }
        } while (fewestCopies > 0 && std::next_permutation(order.begin(), order.end()));

        for (std::size_t corner = 0; corner < 3; ++corner)
            _result.triangles.push_back(assign(triangle[corner], best[corner]));
    }

    OutlineVertices take() { return std::move(_result); }

private:
    /// The vertex or a copy of it that has these coordinates or can take them.
    std::uint32_t find(std::uint32_t vertex, const EdgeCoordinates& coordinates) const {
        if (!_isAssigned[vertex])
            return vertex;
        for (int tries = 0; vertex != noIndex && tries <= copiesTried; vertex = _nextCopy[vertex], ++tries) {
            if (std::bit_cast<std::uint32_t>(_result.coordinates[vertex]) == std::bit_cast<std::uint32_t>(coordinates))
                return vertex;
        }
        return noIndex;
    }

    std::uint32_t assign(std::uint32_t vertex, const EdgeCoordinates& coordinates) {
        if (const std::uint32_t found = find(vertex, coordinates); found != noIndex) {
            _isAssigned[vertex] = true;
            _result.coordinates[found] = coordinates;
            return found;
        }
        const auto copy = static_cast<std::uint32_t>(_nextCopy.size());
        _nextCopy.push_back(_nextCopy[vertex]);
        _nextCopy[vertex] = copy;
        _result.coordinates.push_back(coordinates);
        _result.sources.push_back(vertex);
        return copy;
    }

    OutlineVertices _result;
    std::vector<std::uint32_t> _nextCopy;
    std::vector<bool> _isAssigned;
};

} // namespace

OutlineVertices assignEdgeCoordinates(const Outline& outline, Indices triangles, std::size_t vertexCount) {
    std::vector<std::array<EdgeCoordinates, 3>> wanted(triangles.size() / 3);
    const auto corners = [triangles](std::size_t triangle) { return triangles.subspan(3 * triangle).first<3>(); };
    const auto find = [&](const parallel::Range& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i)
            wanted[i] = outline.coordinates(corners(i));
    };
    parallel::forRanges({0, wanted.size(), 1024}, find);

    const UsedVertices& used = outline.usedVertices();
    Assigner assigner(used.list().empty() ? vertexCount : used.list().size());
    for (std::size_t i = 0; i < wanted.size(); ++i)
        assigner.add({used.placeOf(corners(i)[0]), used.placeOf(corners(i)[1]), used.placeOf(corners(i)[2])},
                     wanted[i]);
    OutlineVertices result = assigner.take();
    for (std::size_t i = 0; i < result.sources.size() && !used.list().empty(); ++i)
        result.sources[i] = used.list()[result.sources[i]];
    return result;
}

} // namespace osgTessera::mesh
