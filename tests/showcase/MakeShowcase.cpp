// Writes data/showcase.glb. Each mesh stands under two nodes, whose stored settings turn its feature off and on.

#include "showcase/Lettering.h"
#include "support/GltfBuilder.h"
#include "support/ImageFiles.h"

#include <glm/gtc/quaternion.hpp>

#include <iostream>

namespace {

using namespace fixtures;

struct Exhibit {
    const char* label;
    int mesh;
    glm::vec2 tilt; ///< degrees about X, after degrees about Y
    float scale;
    Json off;
    Json on;
};

Json material(glm::vec3 color, float metallic, float roughness) {
    return {{"pbrMetallicRoughness",
             {{"baseColorFactor", {color.r, color.g, color.b, 1}},
              {"metallicFactor", metallic},
              {"roughnessFactor", roughness}}}};
}

std::vector<Shape> house() {
    Shape hall;
    const auto at = [](float x, float y, float z) { return glm::vec3(x, y, z); };
    for (const float side : {1.0f, -1.0f}) {
        const auto turned = [&](float x, float y, float z) { return at(side * x, y, side * z); };
        hall.addPolygon({turned(-1, -1, 0.6f), turned(1, -1, 0.6f), turned(1, 0, 0.6f), turned(-1, 0, 0.6f)});
        hall.addPolygon({turned(-1, 0, 0.6f), turned(1, 0, 0.6f), turned(1, 0.6f, 0), turned(-1, 0.6f, 0)});
        hall.addPolygon(
            {turned(1, -1, 0.6f), turned(1, -1, -0.6f), turned(1, 0, -0.6f), turned(1, 0.6f, 0), turned(1, 0, 0.6f)});
    }
    hall.addPolygon({at(-1, -1, -0.6f), at(1, -1, -0.6f), at(1, -1, 0.6f), at(-1, -1, 0.6f)});
    return {hall, box({-1.6f, -1, -0.3f}, {-1, 1.2f, 0.3f}), box({0.1f, -1, 0.6f}, {0.7f, -0.3f, 1}),
            box({-0.7f, -0.65f, 0.6f}, {-0.25f, -0.25f, 0.65f})};
}

int studdedBall(GltfBuilder& gltf) {
    Json studs = material({0.95f, 0.45f, 0.25f}, 1, 1);
    studs["extensions"]["MSFT_packing_normalRoughnessMetallic"]["normalRoughnessMetallicTexture"] =
        gltf.addTexture(pngFile(64, 64, [](glm::vec2 at) {
            const glm::vec3 normal = studNormal(at, 1);
            const bool isStud = normal.z < 1;
            return glm::vec4(glm::vec2(normal) * 0.5f + 0.5f, isStud ? 0.2f : 0.7f, isStud ? 1 : 0);
        }));
    Shape ball = sphere(16, 8);
    for (glm::vec2& uv : ball.uvs)
        uv *= glm::vec2(16, 8);
    return gltf.addMesh({ball}, studs);
}

int rock(GltfBuilder& gltf) {
    Shape cube = box().withoutOutline();
    for (std::size_t corner = 0; corner < cube.positions.size(); ++corner)
        cube.uvs.push_back(std::array<glm::vec2, 4>{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}}.at(corner % 4));
    const std::string heights = heightPng(64, [](glm::vec2 at) { return hills(at, 2); });
    return gltf.addMesh({cube}, gltf.displaced(material({0.3f, 0.42f, 0.2f}, 0, 0.7f), heights, 0.4f, -0.2f));
}

std::vector<Exhibit> exhibits(GltfBuilder& gltf) {
    Shape ring = torus(8, 4);
    ring.outlineQuads();
    const Json flat = {{"tessellation", "off"}};
    const Json adaptive = {{"tessellation", "adaptive"}};
    return {
        {"QUADS", gltf.addMesh({ring}, material({0.1f, 0.5f, 0.55f}, 0, 0.35f)), {50, 10}, 0.8f, flat, adaptive},
        {"PN TRIANGLES",
         gltf.addMesh({icosahedron()}, material({0.9f, 0.9f, 0.9f}, 0, 0.6f)),
         {15, 10},
         1.05f,
         {{"wireframe", "on"}},
         {{"wireframe", "on"}, {"tessellation", "uniform"}, {"level", 5}}},
        {"HARD EDGES",
         gltf.addMesh({cylinderSide(6), cylinderCaps(6).withoutOutline()}, material({1, 0.77f, 0.34f}, 1, 0.5f)),
         {35, 15},
         0.75f,
         flat,
         adaptive},
        {"DISPLACED", rock(gltf), {25, 35}, 0.72f, flat, adaptive},
        {"OUTLINES",
         gltf.addMesh(house(), material({0.7f, 0.66f, 0.6f}, 0, 0.9f)),
         {20, -30},
         0.75f,
         {{"outline", "off"}},
         {{"outlineWidth", 2}}},
        {"PACKED", studdedBall(gltf), {10, 0}, 1.0f, {{"packedTextures", "off"}}, {{"packedTextures", "on"}}},
    };
}

GltfBuilder showcase() {
    constexpr float spacing = 2.9f;
    constexpr float rowHeight = 1.35f;
    GltfBuilder gltf;
    gltf.json["asset"]["generator"] = "osgTessera make-showcase";
    gltf.json["asset"]["extras"]["osgTessera"]["version"] = 1;
    gltf.json["scenes"][0]["name"] = "osgTessera showcase";
    const auto addLabel = [&gltf](const std::string& text, float x, float y) {
        gltf.addRootNode({{"name", "Label " + text},
                          {"mesh", gltf.addMesh({lettering(text)}, unlit({0.85f, 0.85f, 0.9f, 1}))},
                          {"translation", {x, y, 0}},
                          {"scale", {0.235, 0.235, 0.235}}});
    };

    float x = -2.5f * spacing;
    addLabel("OFF", x - 1.9f, rowHeight);
    addLabel("ON", x - 1.9f, -rowHeight);
    for (const Exhibit& exhibit : exhibits(gltf)) {
        const glm::quat turn = glm::angleAxis(glm::radians(exhibit.tilt.x), glm::vec3(1, 0, 0)) *
                               glm::angleAxis(glm::radians(exhibit.tilt.y), glm::vec3(0, 1, 0));
        for (const bool isOn : {false, true}) {
            gltf.addRootNode({{"name", std::string(exhibit.label) + (isOn ? " on" : " off")},
                              {"mesh", exhibit.mesh},
                              {"translation", {x, isOn ? -rowHeight : rowHeight, 0}},
                              {"rotation", {turn.x, turn.y, turn.z, turn.w}},
                              {"scale", {exhibit.scale, exhibit.scale, exhibit.scale}},
                              {"extras", {{"osgTessera", isOn ? exhibit.on : exhibit.off}}}});
        }
        addLabel(exhibit.label, x, -rowHeight - 1.55f);
        x += spacing;
    }
    return gltf;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2)
        throw std::invalid_argument("usage: make-showcase OUT.glb");
    writeFile(argv[1], showcase().glb());
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
