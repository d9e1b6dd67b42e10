#pragma once

#include <compare>
#include <cstdint>

namespace osgTessera::render {

enum class Tessellation : std::uint8_t { Auto, Off, Uniform, Adaptive };
enum class Pipeline : std::uint8_t { Auto, Patches, Compute, Mesh };

/// Generic attributes 14 and 15 collide with nothing under either of OSG's aliasing schemes, or NVIDIA's, as long as
/// texture coordinates stay below unit 6.
inline constexpr unsigned tangentAttribute = 14;
inline constexpr unsigned edgeAttribute = 15;
inline constexpr unsigned maximumUvSets = 6;

/// How finely faces are divided. One of `level` and `pixelError` is zero.
struct Detail {
    float level = 0;
    float pixelError = 0;
    float curvature = 0;

    auto operator<=>(const Detail&) const = default;
};

/// All that decides a primitive's state set, besides its material.
struct Style {
    bool hasFaces = false; ///< not points or lines
    bool hasNormals = false;
    bool hasTangents = false;
    bool hasColors = false;
    bool hasTranslucentColors = false;
    bool isMirrored = false;
    bool packedTextures = false;
    bool wireframe = false;
    unsigned uvSets = 0; ///< a bit for each set that the vertices have

    float outlineWidth = 0;         ///< pixels; 0 for no outline
    std::uint32_t outlineColor = 0; ///< 0xRRGGBBAA, sRGB

    std::uint8_t corners = 0; ///< of a patch; 0 when not tessellated
    Pipeline pipeline = Pipeline::Auto;
    Detail detail;

    bool hasOutline() const { return outlineWidth > 0; }
    bool isTessellated() const { return corners != 0; }

    auto operator<=>(const Style&) const = default;
};

} // namespace osgTessera::render
