#pragma once

#include "image/Rgba.h"

// BC7 as the Khronos Data Format Specification defines it, under the name BPTC. A block has 16 bytes.

namespace osgTessera::image {

BlockTexels decodeBc7(const std::uint8_t* block);

/// For four channels that need have nothing to do with each other. Each one's error is weighed by its importance.
void encodeBc7(const BlockTexels& texels, const glm::vec4& importance, std::uint8_t* block);

/// An endpoint's channel, widened to eight bits.
constexpr int widenEndpoint(int value, int bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

} // namespace osgTessera::image
