#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace osgTessera::image {

/// An image's red channel as heights from 0 to 1, with a table of how rough they are.
class HeightMap {
public:
    using Texel = std::array<float, 4>;

    static constexpr int firstLevel = 2;
    static constexpr int lastLevel = 23;

    /// From a PNG of 8 or 16 bits, or a JPEG. Throws image::Error.
    explicit HeightMap(std::span<const std::uint8_t> file);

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

    /// For each texel, the height's rate of change per unit of u and of v. Across the map's borders it is one-sided.
    std::vector<float> slopes() const;

private:
    const std::uint16_t* row(int y) const {
        return &_samples[static_cast<std::size_t>(y) * static_cast<std::size_t>(_width)];
    }
    void measureRoughness();

    int _width = 0;
    int _height = 0;
    std::vector<std::uint16_t> _samples;
    float _lowest = 0;
    float _highest = 0;
    float _steepest = 0;
    std::vector<Texel> _roughness;
};

} // namespace osgTessera::image
