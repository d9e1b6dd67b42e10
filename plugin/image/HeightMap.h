#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

namespace osgTessera::image {

/// The texels from `low` up to, but not including, `high`.
struct Rectangle {
    glm::ivec2 low;
    glm::ivec2 high;
};

/// An image's red channel as heights from 0 to 1, with a table of how rough they are.
class HeightMap {
public:
    using Texel = std::array<float, 4>;

    static constexpr int firstLevel = 2;
    static constexpr int lastLevel = 23;

    /// From a PNG of 8 or 16 bits, or a JPEG. Throws image::Error.
    explicit HeightMap(std::span<const std::uint8_t> file);
    /// One that can be written to. Its heights are taken to span all of 0 to 1, so that no bounds need follow them.
    HeightMap(int width, int height, std::vector<std::uint16_t> samples);

    /// What one write touched.
    struct Change {
        Rectangle area;
        std::vector<std::pair<std::size_t, std::size_t>> roughness; ///< the first and the count of each run of texels
    };

    /// Takes the area's rows, from its top. Its cost follows the area, not the map.
    void write(const Rectangle& area, std::span<const float> heights);
    bool isLive() const { return !_errors.empty(); }
    /// The number of writes so far.
    std::uint64_t revision() const { return _revision; }
    /// Those after a revision; for one that is too old, a change of everything.
    std::vector<Change> changesSince(std::uint64_t revision) const;
    /// A 16-bit PNG.
    std::vector<std::uint8_t> encode() const;

    int width() const { return _width; }
    int height() const { return _height; }
    std::span<const std::uint16_t> samples() const { return _samples; }
    float at(int x, int y) const { return static_cast<float>(row(y)[x]) * (1.0f / 65535); }

    float lowest() const { return _lowest; }
    float highest() const { return _highest; }
    /// The greatest difference between neighbouring texels.
    float steepest() const { return _steepest; }

    /// Level L divides the map into cells of 2^L texels. Each cell has two texels here: for samples 2^(L+1), 2^L, down
    /// to 2^(L-6) texels apart, how far a line between them can stray from the map, within a cell's width of the cell.
    /// Texel L, at the table's head, holds a quarter of the index of level L's first cell, and its number of columns.
    std::span<const Texel> roughness() const { return _roughness; }

    /// The height's rate of change per unit of u and of v. Across the map's borders it is one-sided.
    glm::vec2 slopeAt(int x, int y) const;

private:
    const std::uint16_t* row(int y) const {
        return &_samples[static_cast<std::size_t>(y) * static_cast<std::size_t>(_width)];
    }

    /// A value for each cell of a level.
    struct Cells {
        glm::ivec2 size{};
        std::vector<float> values;

        float& at(int x, int y) { return values[static_cast<std::size_t>(y) * static_cast<std::size_t>(size.x) + x]; }
        /// Of a cell and its eight neighbours, around the map's borders too.
        float greatestAround(int x, int y);
    };

    glm::ivec2 cellsAt(int level) const { return {((_width - 1) >> level) + 1, ((_height - 1) >> level) + 1}; }
    void allocate();
    Change measure(const Rectangle& area);
    template <typename Visit>
    void forEachCell(const Rectangle& area, int reach, int level, const Visit& visit) const;
    float midpointError(int octave, int level, int column, int row) const;
    void fillRoughness(int level, int x, int y, Texel* texels);

    int _width = 0;
    int _height = 0;
    std::vector<std::uint16_t> _samples;
    float _lowest = 0;
    float _highest = 0;
    float _steepest = 0;
    std::vector<Texel> _roughness;
    /// For lines of 2^octave texels, at [octave - 1][level]: how far their middles lie from the map. Kept only if live.
    std::vector<std::array<Cells, lastLevel + 1>> _errors;
    std::uint64_t _revision = 0;
    std::deque<Change> _changes; ///< the last few
};

} // namespace osgTessera::image
