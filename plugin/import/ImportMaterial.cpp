#include "import/ImportMaterial.h"

#include "import/Extras.h"
#include "import/MaterialNames.h"

#include <cmath>

namespace osgTessera::import {
namespace {

using document::Json;
using document::memberOf;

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

render::MaterialFactors readFactors(const tinygltf::Material& material, const Json& json) {
    render::MaterialFactors factors;
    for (const FactorName& factor : factorNames(factors)) {
        const Json& holder = holderIn(json, factor.holder);
        const Json& value = memberOf(factor.map.empty() ? holder : memberOf(holder, factor.map), factor.name);
        for (rapidjson::SizeType i = 0; i < factor.values.size(); ++i)
            read(value.IsArray() ? value[i] : value, factor.values[i]);
    }
    factors.alphaMode = material.alphaMode == "BLEND"  ? render::AlphaMode::Blend
                        : material.alphaMode == "MASK" ? render::AlphaMode::Mask
                                                       : render::AlphaMode::Opaque;
    factors.isDoubleSided = material.doubleSided;
    factors.isUnlit = holderIn(json, "KHR_materials_unlit").IsObject();
    // A packer converts specular-glossiness to the core model, and packs that.
    factors.isSpecularGlossiness =
        holderIn(json, specularGlossinessExtension).IsObject() && !factors.isUnlit &&
        std::ranges::none_of(mapNames(), [&json](const MapName& map) {
            return map.isPacked() && memberOf(holderIn(json, map.holder), map.name).IsObject();
        });

    if (!memberOf(holderIn(json, "KHR_materials_displacement"), "displacementGeometryTexture").IsObject()) {
        const Json& ultra = memberOf(holderIn(json, "ULTRA_material_displacement"), "displacementTexture");
        read(memberOf(ultra, "strength"), factors.heightFactor = 1);
        read(memberOf(ultra, "offset"), factors.heightOffset = 0);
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
    const Json& transform = document::extensionOf(info, "KHR_texture_transform");
    const Json& overriding = memberOf(transform, "texCoord");
    const Json& uvSet = overriding.IsUint() ? overriding : memberOf(info, "texCoord");
    if (uvSet.IsUint())
        map.uvSet = uvSet.GetUint();
    if (transform.IsObject())
        map.transform = readTransform(transform);
    return uvSet.IsUint() || transform.IsObject();
}

void readMaps(const Json& material, TextureImporter& textures, scene::MaterialParameters& parameters) {
    for (const MapName& source : mapNames()) {
        const Json& info = memberOf(holderIn(material, source.holder), source.name);
        if (!info.IsObject())
            continue;
        const bool isPacked = source.isPacked();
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
        parameters.factors = readFactors(material, json);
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
