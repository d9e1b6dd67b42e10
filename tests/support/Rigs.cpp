#include "support/Rigs.h"

#include <glm/gtc/type_precision.hpp>

namespace fixtures {

void addChannel(GltfBuilder& gltf, const std::string& clip, int node, const std::string& path,
                const std::vector<float>& times, const std::vector<float>& values, const std::string& interpolation) {
    const int input = gltf.addAccessor(times, "SCALAR");
    gltf.json["accessors"][input].update({{"min", {times.front()}}, {"max", {times.back()}}});
    const std::size_t width = path == "rotation" ? 4 : path == "weights" ? 1 : 3;
    const int output = gltf.addAccessor(values, width == 4 ? "VEC4" : width == 3 ? "VEC3" : "SCALAR");
    gltf.json["accessors"][output]["count"] = values.size() / width;
    if (!gltf.json.contains("animations") || gltf.json["animations"].back()["name"] != clip)
        gltf.add("animations", {{"name", clip}, {"samplers", Json::array()}});
    Json& animation = gltf.json["animations"].back();
    animation["channels"].push_back(
        {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    animation["samplers"].push_back({{"input", input}, {"output", output}, {"interpolation", interpolation}});
}

void addSkin(GltfBuilder& gltf, int node, const std::vector<Shape>& shapes, float degrees) {
    const int mesh = gltf.json["nodes"][node]["mesh"];
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        std::vector<glm::u8vec4> joints;
        std::vector<glm::vec4> weights;
        for (const glm::vec3& position : shapes[i].positions) {
            const float share = glm::clamp(0.5f + 0.5f * position.y, 0.0f, 1.0f);
            joints.emplace_back(0, share > 0 ? 1 : 0, 0, 0);
            weights.emplace_back(1 - share, share, 0, 0);
        }
        const Json added{{"JOINTS_0", gltf.addAccessor(joints, "VEC4", 5121)},
                         {"WEIGHTS_0", gltf.addAccessor(weights, "VEC4")}};
        gltf.json["meshes"][mesh]["primitives"][i]["attributes"].update(added);
    }
    const int knee = gltf.add("nodes", {{"name", "knee"}});
    const int hip = gltf.addRootNode({{"name", "hip"}, {"children", {knee}}});
    gltf.json["nodes"][node]["skin"] = gltf.add("skins", {{"joints", {hip, knee}}});
    const float sine = std::sin(glm::radians(degrees) / 2);
    const float cosine = std::cos(glm::radians(degrees) / 2);
    addChannel(gltf, "bend", knee, "rotation", {0, 1, 2}, {0, 0, 0, 1, 0, 0, sine, cosine, 0, 0, 0, 1});
}

void addInstances(GltfBuilder& gltf, int node, const std::vector<glm::vec3>& translations,
                  const std::vector<glm::vec3>& scales) {
    Json attributes{{"TRANSLATION", gltf.addAccessor(translations, "VEC3")}};
    if (!scales.empty())
        attributes["SCALE"] = gltf.addAccessor(scales, "VEC3");
    gltf.json["nodes"][node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = attributes;
}

} // namespace fixtures
