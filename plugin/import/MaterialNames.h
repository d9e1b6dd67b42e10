#pragma once

#include "document/Json.h"
#include "scene/Material.h"

// Where glTF keeps each part of a material. Reading, writing and the serializers all go by these tables.

namespace osgTessera::import {

inline constexpr std::string_view specularGlossinessExtension = "KHR_materials_pbrSpecularGlossiness";

/// A holder is an extension, a member of the material, or nothing for the material itself.
inline bool isExtension(std::string_view holder) {
    return !holder.empty() && std::isupper(holder.front()) != 0;
}

struct FactorName {
    std::string_view holder;
    std::string_view name;
    std::span<float> values;
    std::string_view map = {}; ///< the holder's textureInfo that it is in, if any
};

/// Views of the numbers in `factors`.
std::vector<FactorName> factorNames(render::MaterialFactors& factors);

/// A texture that a material can name, and the channels in which it holds each input. No other row has its first
/// input in the same channels, except a row for the same purpose.
struct MapName {
    std::string_view holder;
    std::string_view name;
    scene::Texture::Use use;
    std::vector<std::pair<render::Input, std::string_view>> inputs;

    bool isPacked() const { return holder.starts_with("MSFT_packing"); }
};

/// Core maps come first, and a later row wins over an earlier one.
const std::vector<MapName>& mapNames();

/// A material's textures, each with the row that it was read by, in the order of the rows.
std::vector<std::pair<const MapName*, const scene::TextureMap*>> namedMaps(const scene::MaterialParameters& material);

/// The part of a material's JSON that a name's `holder` stands for.
inline const document::Json& holderIn(const document::Json& material, std::string_view holder) {
    return holder.empty()        ? material
           : isExtension(holder) ? document::extensionOf(material, holder)
                                 : document::memberOf(material, holder);
}

} // namespace osgTessera::import
