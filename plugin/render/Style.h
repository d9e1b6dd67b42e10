#pragma once

#include <compare>
#include <cstdint>

namespace osgTessera::render {

/// In the order of the setting's values.
enum class View : std::uint8_t { Shaded, Meshlets, Levels, Paths, Normals };

/// Whether the view colours by something that only tessellation knows.
constexpr bool needsTags(View view) {
    return view != View::Shaded && view != View::Normals;
}

/// Generic attributes 13 to 15 collide with nothing under either of OSG's aliasing schemes, or NVIDIA's, as long as
/// texture coordinates stay below unit 5.
inline constexpr unsigned marksAttribute = 13;
inline constexpr unsigned tangentAttribute = 14;
inline constexpr unsigned edgeAttribute = 15;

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

    View view = View::Shaded;

    std::uint8_t corners = 0;    ///< of a face, when tessellated; else 0
    bool showsPatches = false;   ///< the primitive set is of GL_PATCHES
    float displacementScale = 0; ///< when tessellated

    bool hasOutline() const { return outlineWidth > 0; }

    auto operator<=>(const Style&) const = default;
};

} // namespace osgTessera::render
