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

/// Texture units. Base colour has 0, and osgShadow 1 and 2.
inline constexpr int firstMapUnit = 3;
inline constexpr int firstSurfaceUnit = 24;
inline constexpr int influenceUnit = 32;
inline constexpr int offsetUnit = 33;
inline constexpr int poseUnit = 34;
inline constexpr int placeUnit = 35;
inline constexpr int backdropUnit = 36;
inline constexpr int environmentUnit = 37;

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
    bool hasSilhouettes = false;

    // What the vertex shader does to a primitive that is not tessellated.
    std::uint8_t influenceSets = 0; ///< of four joints each
    std::uint8_t targetParts = 0;   ///< morph targets move 1: positions, 2: normals too, 3: tangents too
    bool isInstanced = false;

    View view = View::Shaded;

    std::uint8_t corners = 0;    ///< of a face, when tessellated; else 0
    bool showsPatches = false;   ///< the primitive set is of GL_PATCHES
    float displacementScale = 0; ///< when tessellated

    bool hasOutline() const { return outlineWidth > 0; }

    auto operator<=>(const Style&) const = default;
};

} // namespace osgTessera::render
