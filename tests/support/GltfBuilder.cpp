#include "support/GltfBuilder.h"

#include <fstream>
#include <set>

namespace fixtures {
namespace {

void collectExtensions(const Json& value, std::set<std::string>& names) {
    if (value.contains("extensions") && value["extensions"].is_object()) {
        for (const auto& extension : value["extensions"].items())
            names.insert(extension.key());
    }
    if (value.is_structured()) {
        for (const Json& child : value)
            collectExtensions(child, names);
    }
}

std::string word(std::size_t value) {
    const auto narrow = static_cast<std::uint32_t>(value);
    return {reinterpret_cast<const char*>(&narrow), sizeof narrow};
}

std::string chunk(const std::string& type, std::string bytes, char padding) {
    bytes.resize((bytes.size() + 3) / 4 * 4, padding);
    return word(bytes.size()) + type + bytes;
}

} // namespace

int GltfBuilder::add(const char* collection, const Json& object) {
    json[collection].push_back(object);
    return static_cast<int>(json[collection].size()) - 1;
}

int GltfBuilder::addView(std::string_view bytes) {
    binary.resize((binary.size() + 3) / 4 * 4);
    const int view = add("bufferViews", {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
    binary += bytes;
    return view;
}

Json GltfBuilder::addTexture(const std::string& imageFile, const Json& sampler) {
    const bool isDds = imageFile.starts_with("DDS");
    const char* type = isDds ? "image/vnd-ms.dds" : imageFile.starts_with("\x89PNG") ? "image/png" : "image/jpeg";
    const Json source = {{"source", add("images", {{"bufferView", addView(imageFile)}, {"mimeType", type}})}};
    Json texture = isDds ? Json{{"extensions", {{"MSFT_texture_dds", source}}}} : source;
    if (!sampler.is_null())
        texture["sampler"] = add("samplers", sampler);
    return {{"index", add("textures", texture)}};
}

Json GltfBuilder::displaced(Json material, const std::string& imageFile, float factor, float offset) {
    material["extensions"]["KHR_materials_displacement"] = {{"displacementGeometryTexture", addTexture(imageFile)},
                                                            {"displacementGeometryFactor", factor},
                                                            {"displacementGeometryOffset", offset}};
    return material;
}

Json GltfBuilder::primitiveOf(const Shape& shape) {
    Json primitive = {{"attributes", {{"POSITION", addAccessor(shape.positions, "VEC3")}}}};
    glm::vec3 low = shape.positions.front();
    glm::vec3 high = low;
    for (const glm::vec3& position : shape.positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    json["accessors"].back()["min"] = {low.x, low.y, low.z};
    json["accessors"].back()["max"] = {high.x, high.y, high.z};
    if (!shape.normals.empty())
        primitive["attributes"]["NORMAL"] = addAccessor(shape.normals, "VEC3");
    if (!shape.uvs.empty())
        primitive["attributes"]["TEXCOORD_0"] = addAccessor(shape.uvs, "VEC2");
    if (!shape.colors.empty())
        primitive["attributes"]["COLOR_0"] = addAccessor(shape.colors, "VEC4");
    if (!shape.triangles.empty())
        primitive["indices"] = addIndices(shape.triangles);
    if (!shape.quads.empty())
        primitive["extensions"]["ULTRA_primitive_quads"]["indices"] = addIndices(shape.quads);
    if (!shape.outline.empty())
        primitive["extensions"]["CESIUM_primitive_outline"]["indices"] = addIndices(shape.outline);
    return primitive;
}

int GltfBuilder::addMesh(const std::vector<Shape>& shapes, const Json& material) {
    Json primitives;
    const int materialIndex = material.is_null() ? -1 : add("materials", material);
    for (const Shape& shape : shapes) {
        primitives.push_back(primitiveOf(shape));
        if (materialIndex >= 0)
            primitives.back()["material"] = materialIndex;
    }
    return add("meshes", {{"primitives", primitives}});
}

int GltfBuilder::addRootNode(const Json& node) {
    const int index = add("nodes", node);
    json["scenes"][0]["nodes"].push_back(index);
    return index;
}

Json& GltfBuilder::addModel(const std::vector<Shape>& shapes, const Json& material) {
    addRootNode({{"mesh", addMesh(shapes, material)}});
    return json["meshes"].back()["primitives"][0];
}

Json GltfBuilder::finished() const {
    Json result = json;
    std::set<std::string> extensions;
    collectExtensions(result, extensions);
    if (!extensions.empty())
        result["extensionsUsed"] = extensions;
    if (!binary.empty() && !result.contains("buffers"))
        result["buffers"] = {{{"byteLength", binary.size()}}};
    return result;
}

std::string GltfBuilder::glb() const {
    const std::string chunks = chunk("JSON", finished().dump(), ' ') + chunk(std::string("BIN\0", 4), binary, '\0');
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

std::string GltfBuilder::gltf(const std::string& bufferUri) const {
    Json result = finished();
    if (!binary.empty())
        result["buffers"][0]["uri"] =
            bufferUri.empty() ? "data:application/octet-stream;base64," + base64(binary) : bufferUri;
    return result.dump(1);
}

Json unlit(glm::vec4 color, bool isDoubleSided) {
    return {{"pbrMetallicRoughness", {{"baseColorFactor", {color.r, color.g, color.b, color.a}}}},
            {"doubleSided", isDoubleSided},
            {"extensions", {{"KHR_materials_unlit", Json::object()}}}};
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < count; ++i)
            bits |= std::uint32_t{static_cast<std::uint8_t>(bytes[at + i])} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i)
            text += i <= count ? alphabet[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    std::ofstream stream(path, std::ios::binary);
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    stream << bytes << std::flush;
}

} // namespace fixtures
