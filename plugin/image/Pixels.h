#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>

namespace osgTessera::image {

inline constexpr std::size_t maximumSide = 16384;

class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// RGB or RGBA, top row first, with no padding.
struct Pixels {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t channels = 0;
    std::unique_ptr<std::uint8_t[]> data;
    bool isDeep = false; ///< two bytes a channel, high byte first
};

/// Throws unless both sides are between 1 and 16,384, the largest texture that every desktop GPU takes.
void checkSize(std::size_t width, std::size_t height);

/// By the header of a file that decodePixels() would start on, and else 0.
std::size_t statedPixelCount(std::span<const std::uint8_t> file);

/// Decodes PNG, JPEG or WebP, told apart by content. Colour profiles and gamma are ignored, as glTF demands.
/// Channels have 8 bits, unless the file has 16 and `keepsDepth`.
Pixels decodePixels(std::span<const std::uint8_t> file, bool keepsDepth = false);

} // namespace osgTessera::image
