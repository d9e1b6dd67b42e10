#pragma once

#include "image/Rgba.h"

#include <optional>

// MSFT_packing_normalRoughnessMetallic: a unit normal's X and Y, then roughness, then metallic.

namespace osgTessera::image {

/// For block compression: an error in the normal shows most.
inline const glm::vec4 packedImportance(5, 5, 2, 1);

/// glTF's own maps: a normal in RGB, and roughness and metallic in G and B. One may be missing.
struct CoreMaps {
    std::optional<Rgba> normal;
    std::optional<Rgba> metallicRoughness;
};

/// How the maps are sampled, which decides how one is stretched to the other's size.
struct Stretch {
    glm::bvec2 repeats{true};
    bool isNearest = false;
    std::size_t multiple = 1; ///< each side is rounded up to one of this
};

/// At the greater width and the greater height of the two.
Rgba packMaps(const CoreMaps& maps, const Stretch& stretch);

/// All levels, down to one texel. Where normals that differ are averaged, the level gets rougher to match.
/// `roughnessFactor` is the material's, which will multiply the texel.
std::vector<Rgba> packedMipChain(Rgba packed, float roughnessFactor);

/// A map that would change nothing is left out.
CoreMaps unpackMaps(const Rgba& packed);

} // namespace osgTessera::image
