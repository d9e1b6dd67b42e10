#include "bench/Bench.h"
#include "support/GltfBuilder.h"
#include "support/ImageFiles.h"

#include <random>

namespace bench {
namespace {

using namespace fixtures;

/// Waves with grain, which compress about as a photographed material does.
Painter grain(unsigned seed) {
    return [random = std::minstd_rand(seed), seed](glm::vec2 at) mutable {
        const glm::vec3 phase = glm::vec3(at * 40.0f, (at.x + at.y) * 23) + static_cast<float>(seed);
        const float noise = static_cast<float>(random() % 16) / 255;
        return glm::vec4(0.45f + 0.3f * glm::sin(phase + 2.0f * glm::sin(glm::vec3(phase.y, phase.z, phase.x))) + noise,
                         1);
    };
}

GltfBuilder textured(unsigned size, bool asJpeg) {
    GltfBuilder gltf;
    const auto map = [&](unsigned seed) {
        return gltf.addTexture(asJpeg ? jpegFile(size, size, grain(seed)) : pngFile(size, size, grain(seed), false));
    };
    const Json material = {
        {"pbrMetallicRoughness", {{"baseColorTexture", map(1)}, {"metallicRoughnessTexture", map(2)}}},
        {"normalTexture", map(3)},
        {"occlusionTexture", map(4)}};
    gltf.addModel({torus(100, 50).withoutQuads()}, material);
    return gltf;
}

GltfBuilder tile(const std::string& image) {
    GltfBuilder gltf;
    gltf.addModel({ground(32, 1).withoutQuads()},
                  {{"pbrMetallicRoughness", {{"baseColorTexture", gltf.addTexture(image)}}}});
    return gltf;
}

GltfBuilder manyNodes(int count) {
    GltfBuilder gltf;
    gltf.add("materials", Json::object());
    for (int i = 0; i < count; ++i) {
        const int mesh = gltf.addMesh(
            {box(glm::vec3(0), glm::vec3(0.3f + 0.0001f * static_cast<float>(i % 5000))).withoutOutline()});
        gltf.json["meshes"][mesh]["primitives"][0]["material"] = 0;
        gltf.addRootNode(
            {{"name", "part " + std::to_string(i)}, {"mesh", mesh}, {"translation", {i % 200 - 100, 0, i / 200 - 50}}});
    }
    return gltf;
}

GltfBuilder denseMesh(unsigned around, unsigned across) {
    GltfBuilder gltf;
    gltf.addModel({torus(around, across).withoutQuads()});
    return gltf;
}

} // namespace

std::vector<Input> loadInputs(const std::filesystem::path& folder) {
    std::vector<Input> inputs;
    const auto add = [&](const char* label, const char* name, double goal, const std::function<std::string()>& make) {
        if (!std::filesystem::exists(folder / name))
            writeFile(folder / name, make());
        inputs.push_back({label, folder / name, goal});
    };
    add("Four 2048x2048 PNG maps", "png.glb", 2, [] { return textured(2048, false).glb(); });
    add("Four 2048x2048 JPEG maps", "jpeg.glb", 2, [] { return textured(2048, true).glb(); });
    add("20,000 nodes, a mesh each", "nodes.glb", 2, [] { return manyNodes(20000).glb(); });
    add("2,000 nodes, a mesh each", "few-nodes.glb", 0, [] { return manyNodes(2000).glb(); });
    add("2 million triangles", "dense.glb", 2, [] { return denseMesh(1000, 1000).glb(); });
    add("A tile with a 256x256 JPEG, 200 times", "tile.glb", 2,
        [] { return tile(jpegFile(256, 256, grain(1))).glb(); });
    inputs.back().repeats = 200;
    add("A tile with a 256x256 PNG, 200 times", "png-tile.glb", 2,
        [] { return tile(pngFile(256, 256, grain(1), false)).glb(); });
    inputs.back().repeats = 200;
    add("20 MB of base64", "base64.gltf", 5, [] { return denseMesh(520, 520).gltf(); });

    if (const char* corpus = std::getenv("TESSERA_CORPUS")) {
        for (const std::filesystem::path name :
             {"khronos/GlamVelvetSofa/glTF-Binary/GlamVelvetSofa.glb", "khronos/Suzanne/glTF/Suzanne.gltf",
              "realistic/Avocado/Avocado.gltf", "realistic/MaterialsVariantsShoe/MaterialsVariantsShoe.gltf",
              "realistic/GenericController/right.glb", "outline/3DBAG-Sibbe-2_2_3/2_2_3.glb"})
            inputs.push_back({std::next(name.begin())->string(), corpus / name});
    }
    return inputs;
}

} // namespace bench
