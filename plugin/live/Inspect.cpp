#include "live/State.h"

#include "edit/Edit.h"
#include "image/Pixels.h"
#include "import/MaterialNames.h"

#include <osgTessera/Tessellation.h>

#include <charconv>

namespace osgTessera {
namespace {

using namespace edit;

void addExtensions(const Tree& object, std::set<std::string, std::less<>>& names) {
    for (const auto& extension : at(object, "extensions").items()) {
        if (!names.contains(extension.key()))
            names.insert(extension.key());
    }
}

/// The views that colour by meshlet send even a whole mesh through the tessellator.
bool isDivided(const scene::PrimitiveDrawable& drawable) {
    return drawable.tessellation() && drawable.tessellation()->detail != surface::Detail{.level = 1};
}

/// Whether a material names one of the textures.
bool namesTexture(const Tree& value, const std::set<int>& textures) {
    return value.is_object() &&
           (textures.contains(indexIn(at(value, "index"))) ||
            std::any_of(value.begin(), value.end(), [&](const Tree& each) { return namesTexture(each, textures); }));
}

std::set<int> materialsConcerned(const document::Asset& asset, std::string_view collection, int index) {
    if (collection == "materials")
        return {index};
    std::set<int> textures;
    for (int i = 0; i < asset.count(Collection::Textures); ++i) {
        const Tree& texture = asset.get(Collection::Textures, i);
        const bool hasImage = at(texture, "source") == index ||
                              std::any_of(at(texture, "extensions").begin(), at(texture, "extensions").end(),
                                          [index](const Tree& each) { return at(each, "source") == index; });
        if (collection == "textures" ? i == index : collection == "images" && hasImage)
            textures.insert(i);
    }
    std::set<int> materials;
    for (int i = 0; i < asset.count(Collection::Materials); ++i) {
        if (namesTexture(asset.get(Collection::Materials, i), textures))
            materials.insert(i);
    }
    return materials;
}

osg::ref_ptr<osg::Image> thumbnailOf(const image::Rgba& source, int size) {
    const std::size_t step = (std::max(source.width, source.height) + size - 1) / size;
    const std::size_t width = std::max<std::size_t>(source.width / step, 1);
    const std::size_t height = std::max<std::size_t>(source.height / step, 1);
    osg::ref_ptr<osg::Image> thumbnail = new osg::Image;
    thumbnail->allocateImage(static_cast<int>(width), static_cast<int>(height), 1, GL_RGBA, GL_UNSIGNED_BYTE);
    auto* out = reinterpret_cast<glm::u8vec4*>(thumbnail->data());
    for (std::size_t i = 0; i < width * height; ++i) {
        glm::vec4 sum(0);
        for (std::size_t j = 0; j < step * step; ++j)
            sum += source.at(std::min(i % width * step + j % step, source.width - 1),
                             std::min(i / width * step + j / step, source.height - 1));
        out[i] = sum / static_cast<float>(step * step);
    }
    return thumbnail;
}

void describeImage(const scene::Texture& texture, int thumbnailSize, TextureFacts& facts) {
    const std::span<const std::uint8_t> file = texture.sources().front()->encoded();
    const image::Rgba pixels = image::decodeRgba(file);
    facts.width = static_cast<int>(pixels.width);
    facts.height = static_cast<int>(pixels.height);
    facts.thumbnail = thumbnailOf(pixels, thumbnailSize);
    if (image::isDds(file)) {
        constexpr std::array<const char*, 8> names{"BC1", "BC2", "BC3", "BC4", "BC4", "BC5", "BC5", "BC7"};
        const image::BlockImage blocks = image::parseDds(file);
        facts.format = std::string("DDS ") + names[static_cast<std::size_t>(blocks.format)];
        for (const image::BlockImage::Level& level : blocks.levels)
            facts.gpuBytes += level.blocks.size();
        return;
    }
    facts.format = file.front() == 0xFF ? "JPEG" : file.front() == 'R' ? "WebP" : "PNG";
    const bool isHeights = texture.use() == scene::Texture::Use::Heights;
    const bool hasMips = isHeights || (texture.sampler().minFilter != osg::Texture::LINEAR &&
                                       texture.sampler().minFilter != osg::Texture::NEAREST);
    // A height map is there twice: as slopes in four bytes, and as heights in two.
    facts.gpuBytes = pixels.texels.size() * (hasMips ? 16 : 12) / 3 + (isHeights ? 2 * pixels.texels.size() : 0);
}

} // namespace

Nodes LiveScene::nodesConcerned(std::string_view message) const {
    const std::size_t bracket = message.find('[');
    int index = -1;
    if (bracket != std::string_view::npos)
        std::from_chars(&message[bracket] + 1, message.data() + message.size(), index);
    const std::size_t start = message.substr(0, bracket).find_last_of(' ') + 1;
    const std::string_view collection = message.substr(start, bracket - start);
    const document::Asset& asset = _state->model.asset();
    const std::set<int> materials = materialsConcerned(asset, collection, index);

    Nodes found;
    for (int each = 0; index >= 0 && each < _state->model.nodeCount(); ++each) {
        const int mesh = _state->meshOf(each);
        const auto isConcerned = [&](const Tree& primitive) {
            return materials.contains(indexIn(at(primitive, "material")));
        };
        if (node(each) &&
            (collection == "nodes" ? each == index
             : collection == "meshes"
                 ? mesh == index
                 : mesh >= 0 &&
                       std::ranges::any_of(document::itemsIn(at(asset.get(Collection::Meshes, mesh), "primitives")),
                                           isConcerned)))
            found.push_back(each);
    }
    return found;
}

Summary LiveScene::summarize(const Nodes& nodes) const {
    const document::Asset& asset = _state->model.asset();
    Summary summary;
    std::set<int> materials;
    std::set<std::string, std::less<>> extensions;
    for (const int each : subtrees(nodes)) {
        addExtensions(asset.get(Collection::Nodes, each), extensions);
        _state->forEachDrawable(each, [&](scene::PrimitiveDrawable& drawable, std::size_t place) {
            const scene::Primitive& primitive = drawable.primitive();
            summary.quads += primitive.quads.size() / 4;
            summary.faces += primitive.quads.empty() ? primitive.triangleCount() : primitive.quads.size() / 4;
            summary.outlinePairs += primitive.outlinePairs.size() / 2;
            summary.isTessellated = summary.isTessellated || isDivided(drawable);
            summary.meshRadius = std::max<double>(summary.meshRadius, drawable.getBound().radius());
            bool isShown = drawable.getNodeMask() != 0;
            for (int above = each; above >= 0; above = facts(above).parent)
                isShown = isShown && node(above)->getNodeMask() != 0;
            if (isShown)
                summary.trianglesDrawn += drawable.tessellation() ? collectDrawCounts(drawable).triangles
                                                                  : drawable.copyCount() * primitive.triangleCount();
            const Tree& json = asset.get(Collection::Meshes, _state->meshOf(each))["primitives"][place];
            addExtensions(json, extensions);
            materials.insert(indexIn(at(json, "material")));
        });
    }
    for (const int index : materials) {
        const Tree& material = index < 0 ? at(Tree::object(), "none") : asset.get(Collection::Materials, index);
        const std::string_view name = document::stringIn(at(material, "name"));
        summary.materials.push_back(index < 0      ? "default"
                                    : name.empty() ? fmt::format("materials[{}]", index)
                                                   : std::string(name));
        addExtensions(material, extensions);
    }
    summary.extensions.assign(extensions.begin(), extensions.end());
    return summary;
}

bool LiveScene::isTessellated() const {
    bool isFound = false;
    for (int each = 0; each < _state->model.nodeCount() && !isFound; ++each)
        _state->forEachDrawable(each, [&](const scene::PrimitiveDrawable& drawable, std::size_t) {
            isFound = isFound || isDivided(drawable);
        });
    return isFound;
}

std::function<std::vector<TextureFacts>()> LiveScene::textures(const Nodes& nodes, std::size_t most,
                                                               int thumbnailSize) const {
    std::vector<std::pair<const import::MapName*, osg::ref_ptr<const scene::Texture>>> found;
    std::set<const void*> seen;
    const auto addMaterial = [&](const scene::PrimitiveDrawable& drawable, std::size_t) {
        if (!seen.insert(drawable.primitive().material.get()).second)
            return;
        for (const auto& [name, map] : import::namedMaps(drawable.primitive().material->parameters())) {
            if (found.size() < most && seen.insert(map->texture.get()).second)
                found.emplace_back(name, map->texture);
        }
    };
    for (const int each : subtrees(nodes))
        _state->forEachDrawable(each, addMaterial);
    return [found, thumbnailSize] {
        std::vector<TextureFacts> all;
        for (const auto& [name, texture] : found) {
            TextureFacts& facts = all.emplace_back();
            facts.role = name->name;
            facts.isPacked = name->isPacked();
            try {
                describeImage(*texture, thumbnailSize, facts);
            } catch (const image::Error& error) {
                facts.format = error.what();
            }
        }
        return all;
    };
}

} // namespace osgTessera
