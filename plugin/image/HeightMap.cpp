#include "image/HeightMap.h"

#include "image/Pixels.h"
#include "parallel/Loops.h"

#include <glm/glm.hpp>
#include <png.h>

#include <algorithm>
#include <cmath>

namespace osgTessera::image {
namespace {

constexpr std::size_t changesKept = 256;

int wrapped(int at, int size) {
    return at >= 0 && at < size ? at : (at % size + size) % size;
}

int finestLevelOf(int octave) {
    return std::max(octave - 1, HeightMap::firstLevel);
}

/// The cells along one side that lie within `reach` texels of a run of them, around the border too.
std::vector<int> cellsNear(int low, int high, int reach, int level, int size) {
    const int count = ((size - 1) >> level) + 1;
    // The last cell can be short, so a reach that crosses the border takes one more.
    const int first = ((low - reach) >> level) - (low < reach ? 1 : 0);
    const int last = ((high - 1 + reach) >> level) + (high + reach > size ? 1 : 0);
    std::vector<int> cells;
    for (int cell = first; cell <= last && std::ssize(cells) < count; ++cell)
        cells.push_back(wrapped(cell, count));
    std::ranges::sort(cells);
    return cells;
}

} // namespace

float HeightMap::Cells::greatestAround(int x, int y) {
    float greatest = 0;
    for (const int row : {y == 0 ? size.y - 1 : y - 1, y, y + 1 == size.y ? 0 : y + 1}) {
        for (const int column : {x == 0 ? size.x - 1 : x - 1, x, x + 1 == size.x ? 0 : x + 1})
            greatest = std::max(greatest, at(column, row));
    }
    return greatest;
}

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
    allocate();
    _errors.clear();
}

HeightMap::HeightMap(int width, int height, std::vector<std::uint16_t> samples)
    : _width(width), _height(height), _samples(std::move(samples)), _highest(1) {
    allocate();
}

void HeightMap::allocate() {
    _errors.resize(lastLevel + 1);
    _roughness.resize(lastLevel + 1);
    for (int level = firstLevel; level <= lastLevel; ++level) {
        const glm::ivec2 size = cellsAt(level);
        const std::size_t cells = static_cast<std::size_t>(size.x) * size.y;
        for (int octave = 1; finestLevelOf(octave) <= level; ++octave)
            _errors[octave - 1][level] = {size, std::vector<float>(cells)};
        const std::size_t first = (_roughness.size() + 7) / 8;
        _roughness[level] = {static_cast<float>(first), static_cast<float>(size.x)};
        _roughness.resize(8 * first + 2 * cells);
    }
    measure({{0, 0}, {_width, _height}});
}

template <typename Visit>
void HeightMap::forEachCell(const Rectangle& area, int reach, int level, const Visit& visit) const {
    const std::vector<int> columns = cellsNear(area.low.x, area.high.x, reach, level, _width);
    const std::vector<int> rows = cellsNear(area.low.y, area.high.y, reach, level, _height);
    const auto visitRow = [&](std::size_t row) {
        for (const int column : columns)
            visit(column, rows[row]);
    };
    if (rows.size() * columns.size() > 1024)
        return parallel::forEach(rows.size(), visitRow);
    for (std::size_t row = 0; row < rows.size(); ++row)
        visitRow(row);
}

/// In any of four directions. A line that leaves the map is measured as if the map repeated, which is what a clamped
/// map's border can do at worst.
float HeightMap::midpointError(int octave, int level, int column, int row) const {
    const int reach = 1 << (octave - 1);
    const int stride = std::max(reach / 4, 1);
    const int diagonal = std::max(reach * 3 / 4, 1);
    int straight = 0;
    int slanted = 0;
    for (int y = row << level; y < std::min((row + 1) << level, _height); y += stride) {
        const auto line = [&](int dy) { return this->row(wrapped(y + dy, _height)); };
        const std::array lines{line(-reach), line(-diagonal), line(0), line(diagonal), line(reach)};
        for (int x = column << level; x < std::min((column + 1) << level, _width); x += stride) {
            const auto error = [middle = 2 * lines[2][x]](int from, int to) { return std::abs(middle - from - to); };
            const int left = wrapped(x - diagonal, _width);
            const int right = wrapped(x + diagonal, _width);
            straight = std::max({straight, error(lines[0][x], lines[4][x]),
                                 error(lines[2][wrapped(x - reach, _width)], lines[2][wrapped(x + reach, _width)])});
            slanted =
                std::max({slanted, error(lines[1][left], lines[3][right]), error(lines[3][left], lines[1][right])});
        }
    }
    // The shortest diagonal is longer than it should be, so it counts for less.
    return std::max(static_cast<float>(straight), static_cast<float>(slanted) * (octave == 1 ? 0.7f : 1)) / (2 * 65535);
}

void HeightMap::fillRoughness(int level, int x, int y, Texel* texels) {
    // A line strays most at its middle, or else at the middle of a half, which strays in its turn.
    // Below two texels there are only the creases between texels, where the error follows the length.
    float running = _errors.front()[level].greatestAround(x, y);
    for (int octave = std::min(level - 6, 1); octave <= level + 1; ++octave) {
        if (octave > 1) {
            const float middle = _errors[octave - 1][level].greatestAround(x, y);
            running = std::min(std::max({middle, running, 0.5f * middle + 0.7f * running}), _highest - _lowest);
        }
        if (const int place = level + 1 - octave; place < 8)
            texels[place / 4][place % 4] = octave < 1 ? running / static_cast<float>(2 << -octave) : running;
    }
}

HeightMap::Change HeightMap::measure(const Rectangle& area) {
    for (int y = area.low.y - 1; y < area.high.y; ++y) {
        const int row = wrapped(y, _height);
        for (int x = area.low.x - 1; x < area.high.x; ++x) {
            const int column = wrapped(x, _width);
            _steepest = std::max({_steepest, std::abs(at(column, row) - at(wrapped(x + 1, _width), row)),
                                  std::abs(at(column, row) - at(column, wrapped(y + 1, _height)))});
        }
    }
    Change change{area, {}};
    for (int level = firstLevel; level <= lastLevel; ++level) {
        for (int octave = 1; finestLevelOf(octave) <= level; ++octave) {
            Cells& finer = _errors[octave - 1][level - 1];
            forEachCell(area, 1 << (octave - 1), level, [&](int x, int y) {
                const glm::ivec2 far = min(2 * glm::ivec2(x, y) + 1, finer.size - 1);
                _errors[octave - 1][level].at(x, y) = level == finestLevelOf(octave)
                                                          ? midpointError(octave, level, x, y)
                                                          : std::max({finer.at(2 * x, 2 * y), finer.at(far.x, 2 * y),
                                                                      finer.at(2 * x, far.y), finer.at(far.x, far.y)});
            });
        }
        const auto firstTexel = [&](int x, int y) {
            return 8 * static_cast<std::size_t>(_roughness[level][0]) +
                   2 * (static_cast<std::size_t>(y) * cellsAt(level).x + x);
        };
        const int reach = 2 << level;
        forEachCell(area, reach, level,
                    [&](int x, int y) { fillRoughness(level, x, y, &_roughness[firstTexel(x, y)]); });
        const std::vector<int> columns = cellsNear(area.low.x, area.high.x, reach, level, _width);
        for (const int row : cellsNear(area.low.y, area.high.y, reach, level, _height))
            change.roughness.emplace_back(firstTexel(columns.front(), row), 2 * (columns.back() - columns.front() + 1));
    }
    return change;
}

void HeightMap::write(const Rectangle& area, std::span<const float> heights) {
    auto height = heights.begin();
    for (int y = area.low.y; y < area.high.y; ++y) {
        for (int x = area.low.x; x < area.high.x; ++x, ++height)
            _samples[static_cast<std::size_t>(y) * _width + x] =
                static_cast<std::uint16_t>(std::lround((*height > 0 ? std::min(*height, 1.0f) : 0) * 65535));
    }
    _changes.push_back(measure(area));
    if (_changes.size() > changesKept)
        _changes.pop_front();
    ++_revision;
}

std::vector<HeightMap::Change> HeightMap::changesSince(std::uint64_t revision) const {
    if (_revision - revision > _changes.size())
        return {{{{0, 0}, {_width, _height}}, {{0, _roughness.size()}}}};
    return {_changes.end() - static_cast<std::ptrdiff_t>(_revision - revision), _changes.end()};
}

std::vector<std::uint8_t> HeightMap::encode() const {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(_width);
    image.height = static_cast<png_uint_32>(_height);
    image.format = PNG_FORMAT_LINEAR_Y;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::vector<std::uint8_t> file(size);
    if (png_image_write_to_memory(&image, file.data(), &size, 0, _samples.data(), 0, nullptr) == 0)
        throw Error(image.message);
    file.resize(size);
    return file;
}

glm::vec2 HeightMap::slopeAt(int x, int y) const {
    const glm::ivec2 low = max(glm::ivec2(x, y) - 1, 0);
    const glm::ivec2 high = min(glm::ivec2(x, y) + 1, glm::ivec2(_width, _height) - 1);
    return glm::vec2(at(high.x, y) - at(low.x, y), at(x, high.y) - at(x, low.y)) * glm::vec2(_width, _height) /
           glm::vec2(max(high - low, 1));
}

} // namespace osgTessera::image
