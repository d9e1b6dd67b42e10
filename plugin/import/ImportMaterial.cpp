#include "import/ImportMaterial.h"

#include "import/Extras.h"

#include <cmath>

namespace osgTessera::import {
namespace {

using document::Json;
using document::memberOf;
using render::Input;

/// Leaves `target` as it is where the file has no value.
void read(const Json& value, float& target) {
    if (value.IsNumber())
        target = value.GetFloat();
}

template <typename Vector>
void read(const Json& value, Vector& target) {
    for (int i = 0; value.IsArray() && i < Vector::num_components; ++i)
        target[i] = value[i].GetFloat();
}

render::MaterialFactors readFactors(const tinygltf::Material& material, const Json& extensions) {
    render::MaterialFactors factors;
    const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    std::ranges::copy(pbr.baseColorFactor, factors.baseColor.ptr());
    std::ranges::copy(material.emissiveFactor, factors.emissive.ptr());
    factors.metallic = static_cast<float>(pbr.metallicFactor);
    factors.roughness = static_cast<float>(pbr.roughnessFactor);
    factors.normalScale = static_cast<float>(material.normalTexture.scale);
    factors.occlusionStrength = static_cast<float>(material.occlusionTexture.strength);
    factors.alphaMode = material.alphaMode == "BLEND"  ? render::AlphaMode::Blend
                        : material.alphaMode == "MASK" ? render::AlphaMode::Mask
                                                       : render::AlphaMode::Opaque;
    factors.alphaCutoff = static_cast<float>(material.alphaCutoff);
    factors.isDoubleSided = material.doubleSided;
    factors.isUnlit = memberOf(extensions, "KHR_materials_unlit").IsObject();

    float emissiveStrength = 1;
    read(memberOf(memberOf(extensions, "KHR_materials_emissive_strength"), "emissiveStrength"), emissiveStrength);
    factors.emissive *= emissiveStrength;
    read(memberOf(memberOf(extensions, "KHR_materials_ior"), "ior"), factors.ior);
    const Json& specular = memberOf(extensions, "KHR_materials_specular");
    read(memberOf(specular, "specularFactor"), factors.specular);
    read(memberOf(specular, "specularColorFactor"), factors.specularColor);
    const Json& sheen = memberOf(extensions, "KHR_materials_sheen");
    read(memberOf(sheen, "sheenColorFactor"), factors.sheenColor);
    read(memberOf(sheen, "sheenRoughnessFactor"), factors.sheenRoughness);

    if (const Json& khronos = memberOf(extensions, "KHR_materials_displacement");
        khronos.IsObject() && khronos.HasMember("displacementGeometryTexture")) {
        read(memberOf(khronos, "displacementGeometryFactor"), factors.heightFactor);
        read(memberOf(khronos, "displacementGeometryOffset"), factors.heightOffset);
    } else {
        const Json& ultra = memberOf(memberOf(extensions, "ULTRA_material_displacement"), "displacementTexture");
        read(memberOf(ultra, "strength"), factors.heightFactor);
        read(memberOf(ultra, "offset"), factors.heightOffset);
    }
    return factors;
}

render::UvTransform readTransform(const Json& extension) {
    osg::Vec2f offset;
    osg::Vec2f scale(1, 1);
    float rotation = 0;
    read(memberOf(extension, "offset"), offset);
    read(memberOf(extension, "scale"), scale);
    read(memberOf(extension, "rotation"), rotation);
    const float cosine = std::cos(rotation);
    const float sine = std::sin(rotation);
    return {osg::Vec3f(cosine * scale.x(), sine * scale.y(), offset.x()),
            osg::Vec3f(-sine * scale.x(), cosine * scale.y(), offset.y())};
}

/// Takes the UV set and the transform from a textureInfo. False if it gives neither.
bool readPlacement(const Json& info, scene::TextureMap& map) {
    const Json& transform = memberOf(memberOf(info, "extensions"), "KHR_texture_transform");
    const Json& overriding = memberOf(transform, "texCoord");
    const Json& uvSet = overriding.IsUint() ? overriding : memberOf(info, "texCoord");
    if (uvSet.IsUint())
        map.uvSet = uvSet.GetUint();
    if (transform.IsObject())
        map.transform = readTransform(transform);
    return uvSet.IsUint() || transform.IsObject();
}

/// A texture that a material can name, and the channels in which it holds each input.
struct MapSource {
    std::string_view holder; ///< an extension, "pbrMetallicRoughness", or nothing for the material itself
    std::string_view name;
    scene::Texture::Use use;
    std::vector<std::pair<Input, std::string_view>> inputs;
};

/// Core maps come first, and a later row wins over an earlier one.
const std::vector<MapSource>& mapSources() {
    using enum Input;
    constexpr auto color = scene::Texture::Use::Color;
    constexpr auto data = scene::Texture::Use::Data;
    constexpr auto heights = scene::Texture::Use::Heights;
    constexpr std::string_view pbr = "pbrMetallicRoughness";
    constexpr std::string_view orm = "MSFT_packing_occlusionRoughnessMetallic";
    constexpr std::string_view nrm = "MSFT_packing_normalRoughnessMetallic";
    static const std::vector<MapSource> sources{
        {pbr, "baseColorTexture", color, {{BaseColor, "rgba"}}},
        {pbr, "metallicRoughnessTexture", data, {{Roughness, "g"}, {Metallic, "b"}}},
        {{}, "normalTexture", data, {{Normal, "rgb"}}},
        {{}, "occlusionTexture", data, {{Occlusion, "r"}}},
        {{}, "emissiveTexture", color, {{Emissive, "rgb"}}},
        {"KHR_materials_specular", "specularTexture", data, {{Specular, "a"}}},
        {"KHR_materials_specular", "specularColorTexture", color, {{SpecularColor, "rgb"}}},
        {"KHR_materials_sheen", "sheenColorTexture", color, {{SheenColor, "rgb"}}},
        {"KHR_materials_sheen", "sheenRoughnessTexture", data, {{SheenRoughness, "a"}}},
        {"ULTRA_material_displacement", "displacementTexture", heights, {{Height, "rg"}}},
        {"KHR_materials_displacement", "displacementGeometryTexture", heights, {{Height, "rg"}}},
        {orm, "roughnessMetallicOcclusionTexture", data, {{Roughness, "r"}, {Metallic, "g"}, {Occlusion, "b"}}},
        {orm, "occlusionRoughnessMetallicTexture", data, {{Occlusion, "r"}, {Roughness, "g"}, {Metallic, "b"}}},
        {orm, "normalTexture", data, {{Normal, "rg"}}},
        {nrm, "normalRoughnessMetallicTexture", data, {{Normal, "rg"}, {Roughness, "b"}, {Metallic, "a"}}},
    };
    return sources;
}

const Json& infoOf(const Json& material, const MapSource& source) {
    if (source.holder.empty())
        return memberOf(material, source.name);
    const bool isCore = source.holder == "pbrMetallicRoughness";
    return memberOf(memberOf(isCore ? material : memberOf(material, "extensions"), source.holder), source.name);
}

void readMaps(const Json& material, TextureImporter& textures, scene::MaterialParameters& parameters) {
    for (const MapSource& source : mapSources()) {
        const Json& info = infoOf(material, source);
        if (!info.IsObject())
            continue;
        const bool isPacked = source.holder.starts_with("MSFT_packing");
        const osg::ref_ptr<scene::Texture> texture = textures.texture(memberOf(info, "index").GetInt(), source.use);
        for (const auto& [input, channels] : source.inputs) {
            const auto slot = static_cast<std::size_t>(input);
            scene::TextureMap map;
            // Packers write only an index, and mean the place of the map that they packed.
            if (!readPlacement(info, map) && isPacked)
                map = parameters.maps[slot];
            map.texture = texture;
            map.channels = channels;
            if (!isPacked)
                parameters.maps[slot] = map;
            else if (texture)
                parameters.packedMaps[slot] = map;
        }
    }
}

} // namespace

osg::ref_ptr<scene::Material> importMaterial(const document::Document& document, int index, TextureImporter* textures) {
    scene::MaterialParameters parameters;
    if (index >= 0) {
        const Json& json = document.all(document::Collection::Materials)[index];
        const tinygltf::Material material = document.material(index);
        parameters.name = material.name;
        parameters.factors = readFactors(material, memberOf(json, "extensions"));
        if (textures)
            readMaps(json, *textures, parameters);
        if (!memberOf(json, "extras").IsNull()) {
            parameters.userData = new osg::DefaultUserDataContainer;
            copyExtras(json, *parameters.userData);
        }
    }
    return new scene::Material(std::move(parameters));
}

} // namespace osgTessera::import
