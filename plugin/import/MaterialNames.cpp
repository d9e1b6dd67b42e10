#include "import/MaterialNames.h"

#include <set>

namespace osgTessera::import {
namespace {

std::span<float> of(float& value) {
    return {&value, 1};
}

template <typename Vector>
std::span<float> of(Vector& vector) {
    return {vector.ptr(), Vector::num_components};
}

} // namespace

std::vector<FactorName> factorNames(render::MaterialFactors& factors) {
    return {
        {"pbrMetallicRoughness", "baseColorFactor", of(factors.baseColor)},
        {"pbrMetallicRoughness", "metallicFactor", of(factors.metallic)},
        {"pbrMetallicRoughness", "roughnessFactor", of(factors.roughness)},
        {{}, "scale", of(factors.normalScale), "normalTexture"},
        {{}, "strength", of(factors.occlusionStrength), "occlusionTexture"},
        {{}, "emissiveFactor", of(factors.emissive)},
        {{}, "alphaCutoff", of(factors.alphaCutoff)},
        {"KHR_materials_emissive_strength", "emissiveStrength", of(factors.emissiveStrength)},
        {"KHR_materials_ior", "ior", of(factors.ior)},
        {"KHR_materials_specular", "specularFactor", of(factors.specular)},
        {"KHR_materials_specular", "specularColorFactor", of(factors.specularColor)},
        {"KHR_materials_sheen", "sheenColorFactor", of(factors.sheenColor)},
        {"KHR_materials_sheen", "sheenRoughnessFactor", of(factors.sheenRoughness)},
        {"KHR_materials_displacement", "displacementGeometryFactor", of(factors.heightFactor)},
        {"KHR_materials_displacement", "displacementGeometryOffset", of(factors.heightOffset)},
        {specularGlossinessExtension, "diffuseFactor", of(factors.diffuse)},
        {specularGlossinessExtension, "specularFactor", of(factors.glossColor)},
        {specularGlossinessExtension, "glossinessFactor", of(factors.glossiness)},
        {"KHR_materials_clearcoat", "clearcoatFactor", of(factors.clearcoat)},
        {"KHR_materials_clearcoat", "clearcoatRoughnessFactor", of(factors.clearcoatRoughness)},
        {"KHR_materials_clearcoat", "scale", of(factors.clearcoatNormalScale), "clearcoatNormalTexture"},
        {"KHR_materials_anisotropy", "anisotropyStrength", of(factors.anisotropy)},
        {"KHR_materials_anisotropy", "anisotropyRotation", of(factors.anisotropyRotation)},
        {"KHR_materials_iridescence", "iridescenceFactor", of(factors.iridescence)},
        {"KHR_materials_iridescence", "iridescenceIor", of(factors.iridescenceIor)},
        {"KHR_materials_iridescence", "iridescenceThicknessMinimum", of(factors.thinnestFilm)},
        {"KHR_materials_iridescence", "iridescenceThicknessMaximum", of(factors.thickestFilm)},
        {"KHR_materials_transmission", "transmissionFactor", of(factors.transmission)},
        {"KHR_materials_volume", "thicknessFactor", of(factors.thickness)},
        {"KHR_materials_volume", "attenuationDistance", of(factors.attenuationDistance)},
        {"KHR_materials_volume", "attenuationColor", of(factors.attenuationColor)},
    };
}

const std::vector<MapName>& mapNames() {
    using enum render::Input;
    constexpr auto color = scene::Texture::Use::Color;
    constexpr auto data = scene::Texture::Use::Data;
    constexpr auto heights = scene::Texture::Use::Heights;
    constexpr std::string_view pbr = "pbrMetallicRoughness";
    constexpr std::string_view orm = "MSFT_packing_occlusionRoughnessMetallic";
    constexpr std::string_view nrm = "MSFT_packing_normalRoughnessMetallic";
    static const std::vector<MapName> names{
        {pbr, "baseColorTexture", color, {{BaseColor, "rgba"}}},
        {pbr, "metallicRoughnessTexture", data, {{Roughness, "g"}, {Metallic, "b"}}},
        {{}, "normalTexture", data, {{Normal, "rgb"}}},
        {{}, "occlusionTexture", data, {{Occlusion, "r"}}},
        {{}, "emissiveTexture", color, {{Emissive, "rgb"}}},
        {"KHR_materials_specular", "specularTexture", data, {{Specular, "a"}}},
        {"KHR_materials_specular", "specularColorTexture", color, {{SpecularColor, "rgb"}}},
        {"KHR_materials_sheen", "sheenColorTexture", color, {{SheenColor, "rgb"}}},
        {"KHR_materials_sheen", "sheenRoughnessTexture", data, {{SheenRoughness, "a"}}},
        {specularGlossinessExtension, "diffuseTexture", color, {{Diffuse, "rgba"}}},
        {specularGlossinessExtension, "specularGlossinessTexture", color, {{SpecularGlossiness, "rgba"}}},
        {"KHR_materials_clearcoat", "clearcoatTexture", data, {{Clearcoat, "r"}}},
        {"KHR_materials_clearcoat", "clearcoatRoughnessTexture", data, {{ClearcoatRoughness, "g"}}},
        {"KHR_materials_clearcoat", "clearcoatNormalTexture", data, {{ClearcoatNormal, "rgb"}}},
        {"KHR_materials_anisotropy", "anisotropyTexture", data, {{Anisotropy, "rgb"}}},
        {"KHR_materials_iridescence", "iridescenceTexture", data, {{Iridescence, "r"}}},
        {"KHR_materials_iridescence", "iridescenceThicknessTexture", data, {{IridescenceThickness, "g"}}},
        {"KHR_materials_transmission", "transmissionTexture", data, {{Transmission, "r"}}},
        {"KHR_materials_volume", "thicknessTexture", data, {{Thickness, "g"}}},
        {"ULTRA_material_displacement", "displacementTexture", heights, {{Height, "rg"}}},
        {"KHR_materials_displacement", "displacementGeometryTexture", heights, {{Height, "rg"}}},
        {orm, "roughnessMetallicOcclusionTexture", data, {{Occlusion, "b"}, {Roughness, "r"}, {Metallic, "g"}}},
        {orm, "occlusionRoughnessMetallicTexture", data, {{Occlusion, "r"}, {Roughness, "g"}, {Metallic, "b"}}},
        {orm, "normalTexture", data, {{Normal, "rg"}}},
        {nrm, "normalRoughnessMetallicTexture", data, {{Metallic, "a"}, {Roughness, "b"}, {Normal, "rg"}}},
    };
    return names;
}

/// The last row that fits is taken, as on reading, and then stands for all its inputs.
std::vector<std::pair<const MapName*, const scene::TextureMap*>> namedMaps(const scene::MaterialParameters& material) {
    std::vector<std::pair<const MapName*, const scene::TextureMap*>> named;
    std::set<const scene::TextureMap*> taken;
    for (std::size_t row = mapNames().size(); row-- > 0;) {
        const MapName* name = &mapNames()[row];
        const scene::TextureMaps& maps = name->isPacked() ? material.packedMaps : material.maps;
        const scene::TextureMap& map = maps[static_cast<std::size_t>(name->inputs.front().first)];
        if (!map.texture || map.channels != name->inputs.front().second || taken.contains(&map))
            continue;
        for (const auto& [input, channels] : name->inputs)
            taken.insert(&maps[static_cast<std::size_t>(input)]);
        named.emplace(named.begin(), name, &map);
    }
    return named;
}

} // namespace osgTessera::import
