#include "mesh/OutlineVertices.h"

namespace osgTessera::mesh {
namespace {

/// How many of a vertex's copies are tried before another is made. Keeps the work linear.
constexpr int copiesTried = 6;

class Assigner {
public:
    explicit Assigner(std::size_t vertexCount) : _nextCopy(vertexCount, noIndex), _isAssigned(vertexCount) {
        _result.coordinates.resize(vertexCount);
    }

    void add(std::span<const std::uint32_t, 3> triangle, const std::array<EdgeCoordinates, 3>& wanted) {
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
        _result.copied.push_back(vertex);
        return copy;
    }

    OutlineVertices _result;
    std::vector<std::uint32_t> _nextCopy;
    std::vector<bool> _isAssigned;
};

} // namespace

OutlineVertices assignEdgeCoordinates(const Outline& outline, Indices triangles, std::size_t vertexCount) {
    Assigner assigner(vertexCount);
    for (std::size_t first = 0; first + 3 <= triangles.size(); first += 3) {
        const auto triangle = triangles.subspan(first).first<3>();
        assigner.add(triangle, outline.coordinates(triangle));
    }
    return assigner.take();
}

} // namespace osgTessera::mesh
