#pragma once

#include <glm/gtc/type_precision.hpp>

#include <array>
#include <span>
#include <vector>

namespace osgTessera::image {

/// An image to compute on, top row first.
struct Rgba {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<glm::u8vec4> texels;

    Rgba() = default;
    Rgba(std::size_t columns, std::size_t rows, glm::u8vec4 color = {})
        : width(columns), height(rows), texels(columns * rows, color) {}

    glm::u8vec4& at(std::size_t x, std::size_t y) { return texels[y * width + x]; }
    const glm::u8vec4& at(std::size_t x, std::size_t y) const { return texels[y * width + x]; }
};

/// Four rows of four.
using BlockTexels = std::array<glm::u8vec4, 16>;

/// Decodes a PNG, a JPEG or the first level of a DDS. Signed channels are moved to 0 to 255. Throws image::Error.
Rgba decodeRgba(std::span<const std::uint8_t> file);

/// An 8-bit PNG, with no alpha channel if it is opaque.
std::vector<std::uint8_t> encodePng(const Rgba& image);

} // namespace osgTessera::image
