#pragma once

#include <glm/glm.hpp>

#include <functional>
#include <string>

namespace fixtures {

/// RGBA from 0 to 1, at a place in the image: (0, 0) is its top left corner and (1, 1) its bottom right.
using Painter = std::function<glm::vec4(glm::vec2)>;

// Each returns the bytes of a file.
std::string pngFile(unsigned width, unsigned height, const Painter& paint, bool hasAlpha = true);
std::string jpegFile(unsigned width, unsigned height, const Painter& paint);
/// 16-bit grey, from 0 to 1.
std::string heightPng(unsigned size, const std::function<float(glm::vec2)>& height);
std::string solidPng(glm::vec4 color);

struct DdsFormat {
    int bc = 7;              ///< 1 to 5, or 7
    std::string fourCc = {}; ///< for the old header; else
    unsigned dxgi = 98;
};

/// A square DDS in which each block is one colour. `paint` is given the mip level too.
std::string ddsFile(const DdsFormat& format, unsigned size, unsigned levels,
                    const std::function<glm::vec4(glm::vec2, unsigned)>& paint);

/// Rolling ground from 0 to 1 that tiles. Each octave has twice the frequency and `gain` times the height of the last.
float hills(glm::vec2 at, int octaves = 6, float gain = 0.42f);

/// The unit normal of a field of `count` by `count` round studs, as a normal map has it: +Y is up in the image.
glm::vec3 studNormal(glm::vec2 at, float count);

} // namespace fixtures
