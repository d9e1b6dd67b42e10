#include "support/ImageFiles.h"
#include "support/Pipelines.h"

using namespace fixtures;

namespace {

/// The height of the top of the picture's column, in the units of a flat view that reaches 1.
double topAt(const Picture& picture, int x) {
    int y = 0;
    while (y < picture.height() && picture.at(x, y) == background)
        ++y;
    return 1 - 2.0 * y / picture.height();
}

/// Ground seen from almost the side, so that its far edge is its skyline.
GltfBuilder skyline(const std::function<Json(GltfBuilder&, Json)>& displace) {
    GltfBuilder gltf;
    gltf.addModel({ground(2, 1)}, displace(gltf, unlit(glm::vec4(1), true)));
    gltf.json["nodes"][0]["rotation"] = {0.003, 0, 0, 1};
    return gltf;
}

IN_EVERY_PIPELINE(Displacement);

} // namespace

TEST_P(Displacement, HeightIsRedTimesFactorPlusOffsetInBothExtensions) {
    const std::string ramp =
        pngFile(64, 1, [](glm::vec2 at) { return glm::vec4(1 - std::abs(2 * at.x - 1), 0, 0, 1); });
    const GltfBuilder khronos =
        skyline([&](GltfBuilder& gltf, const Json& material) { return gltf.displaced(material, ramp, 0.8f, -0.3f); });
    const GltfBuilder ultra = skyline([&](GltfBuilder& gltf, Json material) {
        (material["extensions"]["ULTRA_material_displacement"]["displacementTexture"] = gltf.addTexture(ramp))
            .update({{"strength", 0.8}, {"offset", -0.3}});
        return material;
    });
    Studio studio;
    for (const GltfBuilder& gltf : {khronos, ultra}) {
        for (const double scale : {1.0, 0.5}) {
            const Picture picture =
                studio.flat(load(gltf, "tessellation=auto displacementScale=" + std::to_string(scale)).root.get());
            for (const int x : {20, 50, 80, 150})
                EXPECT_NEAR(topAt(picture, x), scale * (0.8 * (1 - std::abs(x - 99.5) / 100) - 0.3), 0.02) << x;
        }
    }
    EXPECT_NEAR(topAt(studio.flat(load(khronos, "tessellation=off").root.get()), 80), 0, 0.02);
}

TEST_P(Displacement, SixteenBitsAreAllUsed) {
    // The whole slope lies within one step of an 8-bit map.
    const std::string fine = heightPng(64, [](glm::vec2 at) { return 0.5f + 0.001f * (1 - std::abs(2 * at.x - 1)); });
    const Picture picture = Studio().flat(load(skyline([&](GltfBuilder& gltf, const Json& material) {
                                              return gltf.displaced(material, fine, 500, -250);
                                          })).root.get());
    for (const int x : {20, 50, 80})
        EXPECT_NEAR(topAt(picture, x), 0.5 * x / 100, 0.03) << x;
}

TEST_P(Displacement, ShadesAsTheSameSlopeBuiltOfTriangles) {
    const Json matte = {{"pbrMetallicRoughness", {{"baseColorFactor", {0.5, 0.5, 0.5, 1}}, {"metallicFactor", 0}}}};
    const auto stretched = [](GltfBuilder gltf) {
        gltf.json["nodes"][0]["scale"] = {1, 2, 1.5};
        return gltf;
    };
    Shape tilted = plane();
    for (glm::vec3& position : tilted.positions)
        position.z = 0.3f * position.x - 0.2f * position.y;
    tilted.normals.assign(4, glm::normalize(glm::vec3(-0.3f, 0.2f, 1)));
    GltfBuilder gltf;
    gltf.addModel(
        {plane()},
        gltf.displaced(matte, heightPng(32, [](glm::vec2 at) { return 0.6f * at.x + 0.4f * at.y; }), 1, -0.5f));

    Studio studio;
    studio.viewer().getLight()->setPosition({-1, 1, 1, 0});
    const Color expected =
        studio.flat(read(stretched(modelOf({tilted}, matte)), "tessellation=off").root.get()).center();
    EXPECT_FALSE(isNear(studio.flat(load(stretched(gltf), "displacementScale=0").root.get()).center(), expected, 8));
    EXPECT_COLOR(studio.flat(load(stretched(gltf), "pixelError=4").root.get()).center(), expected);
}

TEST_P(Displacement, ACubesFacesMoveAlongTheirNormalsAndKeepTheirTextures) {
    // Each face has one texel of its own, for both colour and height.
    Shape cube = box(glm::vec3(-0.5f), glm::vec3(0.5f)).withoutOutline();
    for (std::size_t corner = 0; corner < 24; ++corner)
        cube.uvs.emplace_back((std::floor(static_cast<float>(corner) / 4) + 0.5f) / 6, 0.5f);
    const std::string texels =
        pngFile(6, 1, [](glm::vec2 at) { return at.x > 5 / 6.0f ? glm::vec4(1, 0, 0, 1) : glm::vec4(0.4f, 1, 0, 1); });
    GltfBuilder gltf;
    Json material = unlit();
    material["pbrMetallicRoughness"]["baseColorTexture"] = gltf.addTexture(texels);
    gltf.addModel({cube}, gltf.displaced(material, texels, 0.25f));

    const Picture picture = Studio().flat(load(gltf).root.get());
    EXPECT_NEAR(topAt(picture, 100), 0.6, 0.015);
    EXPECT_EQ(picture.count([](Color color) {
        return isNear(color, {255, 0, 0}) || isNear(color, {102, 255, 0});
    }),
              picture.covered());
    EXPECT_GT(picture.count(Color(255, 0, 0)), 110 * 110);
}
