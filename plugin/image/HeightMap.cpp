#include "image/HeightMap.h"

#include "image/Pixels.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

namespace osgTessera::image {
namespace {

/// A value for each cell of a level.
struct Cells {
    int level;
    int columns;
    int rows;
    std::vector<float> values;

    Cells(const HeightMap& map, int cellLevel)
        : level(cellLevel), columns(((map.width() - 1) >> level) + 1), rows(((map.height() - 1) >> level) + 1),
          values(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows)) {}

    float& at(int x, int y) { return values[static_cast<std::size_t>(y) * static_cast<std::size_t>(columns) + x]; }

    Cells coarser(const HeightMap& map) {
        Cells parent(map, level + 1);
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < columns; ++x)
                parent.at(x / 2, y / 2) = std::max(parent.at(x / 2, y / 2), at(x, y));
        }
        return parent;
    }

    /// Of a cell and its eight neighbours, around the map's borders too.
    float greatestAround(int x, int y) {
        float greatest = 0;
        for (const int row : {y == 0 ? rows - 1 : y - 1, y, y + 1 == rows ? 0 : y + 1}) {
            for (const int column : {x == 0 ? columns - 1 : x - 1, x, x + 1 == columns ? 0 : x + 1})
                greatest = std::max(greatest, at(column, row));
        }
        return greatest;
    }
};

/// For each cell, how far the middle of a line of 2^octave texels lies from the map, in any of four directions.
/// A line that leaves the map is measured as if the map repeated, which is what a clamped map's border can do at worst.
Cells midpointErrors(const HeightMap& map, int octave) {
    Cells cells(map, std::max(octave - 1, HeightMap::firstLevel));
    const int reach = 1 << (octave - 1);
    const int stride = std::max(reach / 4, 1);
    const int diagonal = std::max(reach * 3 / 4, 1);
    const auto wrap = [](int at, int size) { return at >= 0 && at < size ? at : (at % size + size) % size; };
    const auto measureRow = [&](int cellRow) {
        for (int y = cellRow << cells.level; y < std::min((cellRow + 1) << cells.level, map.height()); y += stride) {
            for (int x = 0; x < map.width(); x += stride) {
                const auto error = [&](int dx, int dy) {
                    return std::abs(map.at(x, y) -
                                    0.5f * (map.at(wrap(x - dx, map.width()), wrap(y - dy, map.height())) +
                                            map.at(wrap(x + dx, map.width()), wrap(y + dy, map.height()))));
                };
                // The shortest diagonal is longer than it should be, so it counts for less.
                const float diagonals =
                    std::max(error(diagonal, diagonal), error(diagonal, -diagonal)) * (octave == 1 ? 0.7f : 1);
                float& cell = cells.at(x >> cells.level, cellRow);
                cell = std::max({cell, error(reach, 0), error(0, reach), diagonals});
            }
        }
    };
    // Isolated, because the caller may hold a lock that another task wants.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, cells.rows, measureRow); });
    return cells;
}

} // namespace

HeightMap::HeightMap(std::span<const std::uint8_t> file) {
    const Pixels pixels = decodePixels(file, true);
    _width = static_cast<int>(pixels.width);
    _height = static_cast<int>(pixels.height);
    _samples.resize(pixels.width * pixels.height);
    const std::size_t low = pixels.isDeep ? 1 : 0;
    for (std::size_t i = 0; i < _samples.size(); ++i) {
        const std::uint8_t* red = &pixels.data[(i * pixels.channels) << low];
        _samples[i] = static_cast<std::uint16_t>(red[0] << 8 | red[low]);
    }

    const auto [lowest, highest] = std::ranges::minmax(_samples);
    _lowest = static_cast<float>(lowest) / 65535;
    _highest = static_cast<float>(highest) / 65535;
    for (int y = 0; y < _height; ++y) {
        for (int x = 0; x < _width; ++x)
            _steepest = std::max({_steepest, std::abs(at(x, y) - at(x + 1 == _width ? 0 : x + 1, y)),
                                  std::abs(at(x, y) - at(x, y + 1 == _height ? 0 : y + 1))});
    }
    measureRoughness();
}

void HeightMap::measureRoughness() {
    // errors[k] is for lines of 2^(k + 1) texels. Each is made coarser as the levels rise.
    std::vector<Cells> errors;
    _roughness.resize(lastLevel + 1);
    for (int level = firstLevel; level <= lastLevel; ++level) {
        while (std::ssize(errors) <= level)
            errors.push_back(midpointErrors(*this, static_cast<int>(errors.size()) + 1));
        for (Cells& cells : errors) {
            if (cells.level < level)
                cells = cells.coarser(*this);
        }

        const Cells& grid = errors.front();
        _roughness.resize((_roughness.size() + 7) / 8 * 8);
        _roughness[level] = {static_cast<float>(_roughness.size() >> 3), static_cast<float>(grid.columns)};
        for (int y = 0; y < grid.rows; ++y) {
            for (int x = 0; x < grid.columns; ++x) {
                // A line strays most at its middle, or else at the middle of a half, which strays in its turn.
                // Below two texels there are only the creases between texels, where the error follows the length.
                std::array<float, 8> stray{};
                float running = errors.front().greatestAround(x, y);
                for (int octave = std::min(level - 6, 1); octave <= level + 1; ++octave) {
                    if (octave > 1) {
                        const float middle = errors[octave - 1].greatestAround(x, y);
                        running =
                            std::min(std::max({middle, running, 0.5f * middle + 0.7f * running}), _highest - _lowest);
                    }
                    if (octave >= level - 6)
                        stray[level + 1 - octave] = octave < 1 ? running / static_cast<float>(2 << -octave) : running;
                }
                _roughness.push_back({stray[0], stray[1], stray[2], stray[3]});
                _roughness.push_back({stray[4], stray[5], stray[6], stray[7]});
            }
        }
    }
}

std::vector<float> HeightMap::slopes() const {
    std::vector<float> slopes;
    slopes.reserve(2 * _samples.size());
    for (int y = 0; y < _height; ++y) {
        const int above = std::max(y - 1, 0);
        const int below = std::min(y + 1, _height - 1);
        for (int x = 0; x < _width; ++x) {
            const int left = std::max(x - 1, 0);
            const int right = std::min(x + 1, _width - 1);
            slopes.push_back((at(right, y) - at(left, y)) * static_cast<float>(_width) /
                             static_cast<float>(std::max(right - left, 1)));
            slopes.push_back((at(x, below) - at(x, above)) * static_cast<float>(_height) /
                             static_cast<float>(std::max(below - above, 1)));
        }
    }
    return slopes;
}

} // namespace osgTessera::image
