#include "document/AddObjects.h"

#include "document/ComponentType.h"
#include "document/Encode.h"

#include <cmath>
#include <cstring>

namespace osgTessera::document {
namespace {

template <typename Component>
Component convert(float value, bool isNormalized) {
    if constexpr (std::is_integral_v<Component>) {
        using Limits = std::numeric_limits<Component>;
        const double scaled = std::round(value * (isNormalized ? double{Limits::max()} : 1.0));
        return static_cast<Component>(std::clamp<double>(scaled, Limits::min(), Limits::max()));
    } else {
        return value;
    }
}

void addBounds(Tree& accessor, std::span<const float> values, std::size_t components) {
    std::vector<float> low(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(components));
    std::vector<float> high = low;
    for (std::size_t first = 0; first < values.size(); first += components) {
        for (std::size_t i = 0; i < components; ++i) {
            low[i] = std::min(low[i], values[first + i]);
            high[i] = std::max(high[i], values[first + i]);
        }
    }
    accessor["min"] = low;
    accessor["max"] = high;
}

} // namespace

int addAttribute(Asset& asset, std::span<const float> values, const ElementType& type) {
    const auto components = static_cast<std::size_t>(type.components);
    const std::size_t count = values.size() / components;
    Tree view = type.isOfVertices ? Tree{{"target", TINYGLTF_TARGET_ARRAY_BUFFER}} : Tree::object();
    std::vector<std::uint8_t> bytes;
    withComponentType(type.componentType, [&]<typename Component>(Component) {
        // Each vertex starts on a multiple of four bytes.
        const std::size_t stride =
            type.isOfVertices ? (components * sizeof(Component) + 3) / 4 * 4 : components * sizeof(Component);
        if (stride != components * sizeof(Component))
            view["byteStride"] = stride;
        bytes.resize(count * stride);
        for (std::size_t element = 0; element < count; ++element) {
            for (std::size_t i = 0; i < components; ++i) {
                const auto value = convert<Component>(values[element * components + i], type.isNormalized);
                std::memcpy(&bytes[element * stride + i * sizeof value], &value, sizeof value);
            }
        }
    });
    Tree accessor{{"bufferView", asset.addView(ownBytes(std::move(bytes)), std::move(view))},
                  {"componentType", type.componentType},
                  {"count", count},
                  {"type", components == 1    ? "SCALAR"
                           : components == 16 ? "MAT4"
                                              : fmt::format("VEC{}", components)}};
    if (type.isNormalized)
        accessor["normalized"] = true;
    if (type.hasBounds)
        addBounds(accessor, values, components);
    return asset.add(Collection::Accessors, std::move(accessor));
}

int addIndices(Asset& asset, std::span<const std::uint32_t> indices, bool drawsThem) {
    // The greatest value of a type restarts a strip, so glTF forbids it.
    const bool isShort = *std::max_element(indices.begin(), indices.end()) < 0xFFFF;
    Bytes bytes = isShort ? ownElements(std::vector<std::uint16_t>(indices.begin(), indices.end()))
                          : ownElements(std::vector<std::uint32_t>(indices.begin(), indices.end()));
    const int view = asset.addView(std::move(bytes),
                                   drawsThem ? Tree{{"target", TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER}} : Tree::object());
    return asset.add(Collection::Accessors, {{"bufferView", view},
                                             {"componentType", isShort ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT
                                                                       : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                                             {"count", indices.size()},
                                             {"type", "SCALAR"}});
}

int addImage(Asset& asset, Bytes file) {
    const std::optional<ImageType> type = imageTypeOf(file.text());
    if (!type)
        throw Error("is not a PNG, JPEG, WebP or DDS image");
    return asset.add(Collection::Images, {{"mimeType", type->mimeType}}, std::move(file));
}

int addTexture(Asset& asset, std::span<const int> images, int sampler) {
    Tree texture = Tree::object();
    if (sampler >= 0)
        texture["sampler"] = sampler;
    for (const int image : images) {
        const Tree& type = at(asset.get(Collection::Images, image), "mimeType");
        if (type == "image/webp")
            asset.setExtension(texture, "EXT_texture_webp", {{"source", image}});
        else if (type == "image/vnd-ms.dds")
            asset.setExtension(texture, "MSFT_texture_dds", {{"source", image}});
        else
            texture["source"] = image;
    }
    if (!texture.contains("source") && at(texture, "extensions").contains("EXT_texture_webp"))
        asset.require("EXT_texture_webp");
    return asset.add(Collection::Textures, std::move(texture));
}

} // namespace osgTessera::document
