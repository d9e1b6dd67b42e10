// A matching on the triangles' neighbours, best quads first. As in Karp and Sipser, "Maximum matchings in sparse random
// graphs" (1981), a triangle that has one choice left takes it at once, which carries a good start across a skewed
// area.
#include "mesh/PairTriangles.h"

#include "mesh/EdgeTable.h"
#include "mesh/Quads.h"
#include "parallel/Loops.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <numeric>

namespace osgTessera::mesh {
namespace {

/// Costs are small integers, so that they sort by counting.
constexpr int costsPerUnit = 32;
constexpr std::uint8_t noQuad = 255;
/// A writer that cuts quads in two leaves the halves side by side.
constexpr float costOfLyingApart = 1.2f;
/// A last choice is not taken if it robs the partner of a quad that is better by more than this.
constexpr float mostSacrifice = 1;
/// The most that a row may get worse, all told, for one more quad.
constexpr float worthOfAQuad = 12;
constexpr int mostSearchSteps = 48;
constexpr float leastFoldCosine = 0.3f;

std::size_t nextSide(std::size_t side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

/// 0 for a rectangle. Nothing if the quad, whose diagonal is from the first corner to the third, is concave or folded.
std::optional<float> costOf(const std::array<glm::vec3, 4>& corner) {
    std::array<glm::vec3, 4> side;
    for (std::size_t i = 0; i < 4; ++i)
        side[i] = normalize(corner[(i + 1) % 4] - corner[i]);
    const glm::vec3 first = normalize(cross(side[0], side[1]));
    const glm::vec3 second = normalize(cross(side[2], side[3]));
    const float fold = dot(first, second);
    const auto turns = [&](std::size_t i) { return dot(cross(side[i], side[(i + 1) % 4]), first + second) > 0.02f; };
    if (!(fold > leastFoldCosine && turns(1) && turns(3)))
        return {};
    float cost = 1 - fold;
    for (std::size_t i = 0; i < 4; ++i)
        cost += std::abs(dot(side[i], side[(i + 1) % 4]));
    return cost;
}

/// For each side of each triangle, the side that runs back along it, or noIndex.
std::vector<std::uint32_t> findTwins(Indices triangles) {
    EdgeTable table(triangles.size());
    std::vector<std::uint32_t> waiting;
    std::vector<std::uint32_t> twins(triangles.size(), noIndex);
    for (std::uint32_t side = 0; side < triangles.size(); ++side) {
        const std::uint32_t edge = table.add(triangles[side], triangles[nextSide(side)]);
        if (edge == waiting.size()) {
            waiting.push_back(side);
        } else if (waiting[edge] != noIndex && triangles[waiting[edge]] != triangles[side]) {
            twins[side] = std::exchange(waiting[edge], noIndex);
            twins[twins[side]] = side;
        }
    }
    return twins;
}

class Matcher {
public:
    Matcher(Indices triangles, Positions positions, const KeepsEdge& keepsEdge)
        : _twins(findTwins(triangles)), _costs(triangles.size(), noQuad), _partners(triangles.size() / 3, noIndex) {
        parallel::forEach(triangles.size(), [&](std::size_t side) {
            const std::uint32_t twin = _twins[side];
            if (twin == noIndex || twin < side || keepsEdge(triangles[side], triangles[twin]))
                return;
            const auto at = [&](std::size_t index) { return positions[triangles[index]]; };
            if (const std::optional<float> cost =
                    costOf({at(twin), at(nextSide(nextSide(side))), at(side), at(nextSide(nextSide(twin)))})) {
                const float total = *cost + (twin / 3 == side / 3 + 1 ? 0 : costOfLyingApart);
                _costs[side] = _costs[twin] = static_cast<std::uint8_t>(total * costsPerUnit);
            }
        });
    }

    std::vector<std::uint32_t> run() {
        for (const std::uint32_t side : sidesByCost()) {
            if (_partners[side / 3] != noIndex || !isOpen(side))
                continue;
            join(side);
            while (!_narrowed.empty()) {
                const std::uint32_t triangle = _narrowed.back();
                _narrowed.pop_back();
                takeLastChoice(triangle);
            }
        }
        for (std::uint32_t triangle = 0; triangle < _partners.size(); ++triangle) {
            if (_partners[triangle] == noIndex)
                augment(triangle);
        }
        return std::move(_partners);
    }

private:
    std::vector<std::uint32_t> sidesByCost() const {
        std::array<std::size_t, noQuad + 2> starts{};
        const auto isListed = [this](std::size_t side) { return _costs[side] != noQuad && side < _twins[side]; };
        for (std::size_t side = 0; side < _costs.size(); ++side)
            starts[_costs[side] + 1] += isListed(side) ? 1 : 0;
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::vector<std::uint32_t> sides(starts.back());
        for (std::uint32_t side = 0; side < _costs.size(); ++side) {
            if (isListed(side))
                sides[starts[_costs[side]]++] = side;
        }
        return sides;
    }

    bool isOpen(std::size_t side) const { return _costs[side] != noQuad && _partners[_twins[side] / 3] == noIndex; }

    void join(std::uint32_t side) {
        _partners[side / 3] = _twins[side] / 3;
        _partners[_twins[side] / 3] = side / 3;
        for (const std::size_t diagonal : {side, _twins[side]}) {
            for (const std::size_t outer : {nextSide(diagonal), nextSide(nextSide(diagonal))}) {
                if (isOpen(outer))
                    _narrowed.push_back(_twins[outer] / 3);
            }
        }
    }

    void takeLastChoice(std::uint32_t triangle) {
        std::uint32_t choice = noIndex;
        int choices = 0;
        for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
            choice = isOpen(side) ? side : choice;
            choices += isOpen(side) ? 1 : 0;
        }
        if (_partners[triangle] != noIndex || choices != 1)
            return;
        for (const std::size_t other : {nextSide(_twins[choice]), nextSide(nextSide(_twins[choice]))}) {
            if (isOpen(other) && static_cast<float>(_costs[choice] - _costs[other]) > mostSacrifice * costsPerUnit)
                return;
        }
        join(choice);
    }

    std::uint8_t costOfPairAt(std::uint32_t triangle) const {
        std::uint32_t side = 3 * triangle;
        while (_costs[side] == noQuad || _twins[side] / 3 != _partners[triangle])
            ++side;
        return _costs[side];
    }

    /// A row of quads that slipped by one triangle leaves one over at each end. This looks nearby, cheapest first, for
    /// such a row, and slips it back.
    void augment(std::uint32_t start) {
        _steps.assign(1, {start, noIndex, 0, 0, false});
        for (int tries = 0; tries < mostSearchSteps; ++tries) {
            const auto cheapest = std::ranges::min_element(
                _steps, {}, [](const Step& each) { return std::pair(each.isDone, each.cost); });
            if (std::exchange(cheapest->isDone, true))
                return;
            const Step step = *cheapest;
            const auto from = static_cast<std::size_t>(cheapest - _steps.begin());
            for (std::uint32_t side = 3 * step.freed; side < 3 * step.freed + 3; ++side) {
                const std::uint32_t taken = _twins[side] / 3;
                const int cost = step.cost + _costs[side];
                if (_costs[side] == noQuad || static_cast<float>(cost) > worthOfAQuad * costsPerUnit ||
                    isOnPath(taken, from))
                    continue;
                if (_partners[taken] == noIndex)
                    return slip(taken, from);
                _steps.push_back({_partners[taken], taken, from, cost - costOfPairAt(taken), false});
            }
        }
    }

    bool isOnPath(std::uint32_t triangle, std::size_t step) const {
        for (; step != 0; step = _steps[step].from) {
            if (triangle == _steps[step].freed || triangle == _steps[step].taken)
                return true;
        }
        return triangle == _steps[0].freed;
    }

    void slip(std::uint32_t taken, std::size_t step) {
        for (; taken != noIndex; taken = _steps[step].taken, step = _steps[step].from) {
            _partners[taken] = _steps[step].freed;
            _partners[_steps[step].freed] = taken;
        }
    }

    /// The triangle before takes `taken`, whose partner `freed` must then look on.
    struct Step {
        std::uint32_t freed;
        std::uint32_t taken;
        std::size_t from;
        int cost; ///< that the path has added so far
        bool isDone;
    };

    std::vector<Step> _steps;
    std::vector<std::uint32_t> _twins;
    std::vector<std::uint8_t> _costs; ///< of the quad that has each side as its diagonal
    std::vector<std::uint32_t> _partners;
    std::vector<std::uint32_t> _narrowed; ///< triangles that have just lost a choice
};

} // namespace

std::vector<std::uint32_t> pairTriangles(Indices triangles, Positions positions, const KeepsEdge& keepsEdge) {
    return Matcher(triangles, positions, keepsEdge).run();
}

std::vector<std::uint32_t> pairPolygons(Indices encoded, Indices triangles, Positions positions) {
    std::vector<std::uint32_t> partners(triangles.size() / 3, noIndex);
    for (std::size_t first = 0, end = 0; first < partners.size(); first = end) {
        while (end < partners.size() && encoded[3 * end] == encoded[3 * first])
            ++end;
        if (end - first == 2 && quadOf(triangles.subspan(3 * first).first<6>(), positions)) {
            partners[first] = static_cast<std::uint32_t>(first + 1);
            partners[first + 1] = static_cast<std::uint32_t>(first);
        }
    }
    return partners;
}

} // namespace osgTessera::mesh
