#pragma once

#include "support/Shapes.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>

namespace fixtures {

using Json = nlohmann::json;

/// Writes glTF by hand, sharing no code with the reader. Each add function returns the new object's index.
class GltfBuilder {
public:
    Json json = {{"asset", {{"version", "2.0"}}}, {"scenes", {{{"nodes", Json::array()}}}}};
    std::string binary;

    int add(const char* collection, const Json& object);
    int addView(std::string_view bytes);

    template <typename Element>
    int addAccessor(const std::vector<Element>& elements, const char* type, int componentType = 5126) {
        const int view = addView({reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)});
        return add(
            "accessors",
            {{"bufferView", view}, {"componentType", componentType}, {"count", elements.size()}, {"type", type}});
    }

    int addIndices(const std::vector<std::uint32_t>& indices) { return addAccessor(indices, "SCALAR", 5125); }

    /// A texture of a PNG, JPEG or DDS file. Returns a textureInfo.
    Json addTexture(const std::string& imageFile, const Json& sampler = nullptr);

    /// Adds KHR_materials_displacement to a material.
    Json displaced(Json material, const std::string& imageFile, float factor, float offset = 0);

    /// A null material is left out.
    int addMesh(const std::vector<Shape>& shapes, const Json& material = nullptr);
    int addRootNode(const Json& node);

    /// One mesh on one root node. Returns its first primitive.
    Json& addModel(const std::vector<Shape>& shapes, const Json& material = nullptr);

    std::string glb() const;
    /// With the buffer in a file of that name, or else in a data URI.
    std::string gltf(const std::string& bufferUri = {}) const;

private:
    Json primitiveOf(const Shape& shape);
    Json finished() const;
};

/// KHR_materials_unlit, so that the picture holds exactly this linear colour.
Json unlit(glm::vec4 color = glm::vec4(1), bool isDoubleSided = false);

std::string base64(std::string_view bytes);
void writeFile(const std::filesystem::path& path, std::string_view bytes);

} // namespace fixtures
