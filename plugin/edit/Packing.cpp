#include <osgTessera/Authoring.h>

#include "document/AddObjects.h"
#include "edit/Edit.h"
#include "image/Packing.h"
#include "import/ImportMaterial.h"
#include "parallel/Loops.h"

namespace osgTessera {
namespace {

using namespace edit;

constexpr const char* packingExtension = "MSFT_packing_normalRoughnessMetallic";
constexpr const char* packedName = "normalRoughnessMetallicTexture";

/// The maps of a material, as they are drawn.
class Maps {
public:
    Maps(Edit& edit, import::TextureImporter& textures, int index)
        : _material(import::importMaterial(edit.source(), index, &textures)) {}

    const scene::MaterialParameters& parameters() const { return _material->parameters(); }
    const scene::TextureMap& core(render::Input input) const {
        return parameters().maps[static_cast<std::size_t>(input)];
    }
    const scene::TextureMap& packed() const {
        return parameters().packedMaps[static_cast<std::size_t>(render::Input::Metallic)];
    }

private:
    osg::ref_ptr<const scene::Material> _material;
};

/// A plain image is taken before a block-compressed one, which has lost detail already.
std::optional<image::Rgba> decode(const scene::TextureMap& map) {
    if (!map.texture)
        return {};
    const scene::ImageSource& source = *map.texture->sources().back();
    if (!source.outsideFile().empty())
        throw document::OutsideError(source.outsideFile());
    return naming(source.getName(), [&source] { return image::decodeRgba(source.encoded()); });
}

/// A two-channel normal map has no Z until it is worked out.
std::optional<image::Rgba> decodeNormals(const scene::TextureMap& map) {
    std::optional<image::Rgba> normals = decode(map);
    const auto hasZ = [](const glm::u8vec4& texel) { return texel.b != 0; };
    if (normals && image::isDds(map.texture->sources().back()->encoded()) &&
        std::ranges::none_of(normals->texels, hasZ))
        return image::unpackMaps(*normals).normal;
    return normals;
}

/// Why one texture cannot stand for both; empty if it can.
std::string_view conflictOf(const scene::TextureMap& a, const scene::TextureMap& b) {
    const render::UvTransform none{osg::Vec3f(1, 0, 0), osg::Vec3f(0, 1, 0)};
    if (!a.texture || !b.texture)
        return {};
    if (a.uvSet != b.uvSet)
        return "use different UV sets";
    if (a.transform.value_or(none) != b.transform.value_or(none))
        return "have different texture transforms";
    if (a.texture->sampler().wrapS != b.texture->sampler().wrapS ||
        a.texture->sampler().wrapT != b.texture->sampler().wrapT)
        return "wrap differently";
    return {};
}

/// A textureInfo for `texture` in the place of `like`.
Tree infoLike(const Tree& like, int texture) {
    Tree info{{"index", texture}};
    if (like.contains("texCoord"))
        info["texCoord"] = like["texCoord"];
    if (const Tree& transform = at(like, "extensions", "KHR_texture_transform"); !transform.is_null())
        info["extensions"]["KHR_texture_transform"] = transform;
    return info;
}

/// Adds an image and its texture, sampled as `like` is.
int addTextureLike(Edit& edit, const Tree& like, std::vector<std::uint8_t> file) {
    const int sampler = indexIn(at(edit.asset.get(Collection::Textures, indexIn(like["index"])), "sampler"));
    const int image = document::addImage(edit.asset, document::ownBytes(std::move(file)));
    return document::addTexture(edit.asset, {&image, 1}, sampler);
}

class Packer {
public:
    Packer(Edit& edit, PackedFormat format)
        : _edit(edit), _format(format), _textures(edit.source(), edit.reporter.warnings) {}

    void pack(int index, Tree& material) {
        const Tree normalInfo = at(material, "normalTexture");
        const Tree surfaceInfo = at(material, "pbrMetallicRoughness", "metallicRoughnessTexture");
        if (normalInfo.is_null() && surfaceInfo.is_null())
            return;
        const Maps maps(_edit, _textures, index);
        if (maps.parameters().factors.isSpecularGlossiness) {
            _edit.reporter.warnings.add("materials[{}]: is not packed, since it is drawn as specular-glossiness",
                                        index);
            return;
        }
        const scene::TextureMap& normal = maps.core(render::Input::Normal);
        const scene::TextureMap& surface = maps.core(render::Input::Roughness);
        const bool isReadable = normalInfo.is_null() == !normal.texture && surfaceInfo.is_null() == !surface.texture;
        if (const std::string_view conflict = isReadable ? conflictOf(normal, surface) : "cannot all be read";
            !conflict.empty()) {
            _edit.reporter.warnings.add("materials[{}]: is not packed, since its normal and metallic-roughness maps {}",
                                        index, conflict);
            return;
        }

        const Tree& like = normal.texture ? normalInfo : surfaceInfo;
        const float roughness = _format == PackedFormat::Dds ? maps.parameters().factors.roughness : 0;
        const auto [entry, isNew] = _packed.try_emplace({normal.texture, surface.texture, roughness});
        if (isNew)
            entry->second = addTextureLike(_edit, like, encode(normal, surface, roughness));
        _edit.asset.setExtension(material, packingExtension, {{packedName, infoLike(like, entry->second)}});
    }

    bool hasPacked() const { return !_packed.empty(); }

private:
    std::vector<std::uint8_t> encode(const scene::TextureMap& normal, const scene::TextureMap& surface,
                                     float roughness) {
        image::CoreMaps maps;
        parallel::forEach(2, [&](int map) {
            if (map == 0)
                maps.normal = decodeNormals(normal);
            else
                maps.metallicRoughness = decode(surface);
        });
        _edit.reporter.progress(0.15);
        const scene::Sampler& sampler = (normal.texture ? normal : surface).texture->sampler();
        image::Rgba packed =
            image::packMaps(maps, {{sampler.wrapS == osg::Texture::REPEAT, sampler.wrapT == osg::Texture::REPEAT},
                                   sampler.magFilter == osg::Texture::NEAREST,
                                   _format == PackedFormat::Dds ? 4U : 1U});
        _edit.reporter.progress(0.3);
        if (_format == PackedFormat::Png)
            return image::encodePng(packed);
        return image::encodeDds(image::packedMipChain(std::move(packed), roughness), image::packedImportance,
                                [this](double share) { _edit.reporter.progress(0.3 + 0.7 * share); });
    }

    Edit& _edit;
    PackedFormat _format;
    import::TextureImporter _textures;
    std::map<std::tuple<const void*, const void*, float>, int> _packed;
};

class Unpacker {
public:
    explicit Unpacker(Edit& edit) : _edit(edit), _textures(edit.source(), edit.reporter.warnings) {}

    void unpack(int index, Tree& material) {
        const Tree info = at(material, "extensions", packingExtension, packedName);
        const Tree normalInfo = at(material, "normalTexture");
        const Tree surfaceInfo = at(material, "pbrMetallicRoughness", "metallicRoughnessTexture");
        if (info.is_object() && (normalInfo.is_null() || surfaceInfo.is_null())) {
            const Maps maps(_edit, _textures, index);
            if (!maps.packed().texture)
                throw Error("its packed texture cannot be read");
            Made& made = _made[maps.packed().texture];
            if (!made.maps)
                made.maps = image::unpackMaps(*decode(maps.packed()));
            const auto restore = [&](const std::optional<image::Rgba>& map, int& texture) {
                texture = texture >= 0 ? texture : addTextureLike(_edit, info, image::encodePng(*map));
                return infoLike(info, texture);
            };
            if (normalInfo.is_null() && made.maps->normal)
                material["normalTexture"] = restore(made.maps->normal, made.normal);
            if (surfaceInfo.is_null() && made.maps->metallicRoughness)
                material["pbrMetallicRoughness"]["metallicRoughnessTexture"] =
                    restore(made.maps->metallicRoughness, made.surface);
            _edit.reporter.progress(0.5);
        }
        _edit.asset.eraseExtension(material, packingExtension);
        _edit.asset.touchedExtensions.insert("MSFT_texture_dds");
    }

private:
    struct Made {
        std::optional<image::CoreMaps> maps;
        int normal = -1;
        int surface = -1;
    };

    Edit& _edit;
    import::TextureImporter _textures;
    std::map<const void*, Made> _made;
};

} // namespace

void packTextures(Model& model, const Nodes& nodes, PackedFormat format, const Task& task) {
    Edit edit(model, task, "Packing textures");
    Packer packer(edit, format);
    edit.changeMaterials(edit.subtrees(nodes), [&packer](int index, Tree& material) { packer.pack(index, material); });
    if (!packer.hasPacked())
        edit.reporter.warnings.add("materials: none has a normal or a metallic-roughness map that can be packed");
    edit.asset.touchedExtensions.insert("MSFT_texture_dds");
    edit.commit(model);
}

void unpackTextures(Model& model, const Nodes& nodes, const Task& task) {
    Edit edit(model, task, "Unpacking textures");
    Unpacker unpacker(edit);
    edit.changeMaterials(edit.subtrees(nodes),
                         [&unpacker](int index, Tree& material) { unpacker.unpack(index, material); });
    edit.commit(model);
}

} // namespace osgTessera
