#include "support/Harness.h"
#include "support/ImageFiles.h"
#include "support/Picture.h"

#include <osg/PolygonMode>
#include <osgUtil/Optimizer>

using namespace fixtures;

namespace {

const Json nearest = {{"magFilter", 9728}, {"minFilter", 9728}};

/// Red, green, blue and white quarters, in reading order.
std::string quarters() {
    return pngFile(2, 2, [](glm::vec2 at) {
        const std::array<glm::vec4, 4> colors{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};
        return colors.at((at.y < 0.5f ? 0 : 2) + (at.x < 0.5f ? 0 : 1));
    });
}

Json pbr(float gray, float metallic, float roughness) {
    return {
        {"pbrMetallicRoughness",
         {{"baseColorFactor", {gray, gray, gray, 1}}, {"metallicFactor", metallic}, {"roughnessFactor", roughness}}}};
}

double linearOf(int byte) {
    return std::pow((byte / 255.0 + 0.055) / 1.055, 2.4);
}

} // namespace

TEST(Material, ColorIsFactorTimesSrgbTextureTimesVertexColor) {
    GltfBuilder gltf;
    Json material = unlit({0.5f, 1, 1, 1});
    material["pbrMetallicRoughness"]["baseColorTexture"] = gltf.addTexture(solidPng({1, 100 / 255.0f, 1, 1}));
    const int colors = gltf.addAccessor(std::vector<glm::vec3>(4, {1, 1, 0.25f}), "VEC3");
    gltf.addModel({plane()}, material)["attributes"]["COLOR_0"] = colors;
    EXPECT_COLOR(Studio().flat(read(gltf).root.get()).center(), 188, 100, 137);
}

TEST(Material, TexturesStandUprightAndFollowTransformSetAndWrap) {
    Studio studio;
    const auto corners = [&studio](const Json& info, const Json& sampler = nearest) {
        GltfBuilder gltf;
        Json material = unlit();
        (material["pbrMetallicRoughness"]["baseColorTexture"] = gltf.addTexture(quarters(), sampler)).update(info);
        const int second = gltf.addAccessor(std::vector<glm::vec2>(4, {0.75f, 0.25f}), "VEC2");
        gltf.addModel({plane()}, material)["attributes"]["TEXCOORD_1"] = second;
        const Picture picture = studio.flat(read(gltf).root.get());
        std::string letters;
        for (const Color color : {picture.at(50, 50), picture.at(150, 50), picture.at(50, 150), picture.at(150, 150)})
            letters += color == Color(255) ? 'W' : color.r ? 'R' : color.g ? 'G' : 'B';
        return letters;
    };
    const auto transform = [](const Json& value) { return Json{{"extensions", {{"KHR_texture_transform", value}}}}; };
    EXPECT_EQ(corners(Json::object()), "RGBW");
    EXPECT_EQ(corners({{"texCoord", 1}}), "GGGG");
    EXPECT_EQ(corners(transform({{"texCoord", 1}})), "GGGG");
    EXPECT_EQ(corners(transform({{"offset", {0.5, 0}}})), "GRWB");
    EXPECT_EQ(corners(transform({{"offset", {0.5, 0}}}), {{"magFilter", 9728}, {"wrapS", 33071}}), "GGWW");
    EXPECT_EQ(corners(transform({{"offset", {1, 0}}}), {{"magFilter", 9728}, {"wrapS", 33648}}), "GRWB");
    EXPECT_EQ(corners(transform({{"scale", {1, 0.5}}})), "RGRG");
    EXPECT_EQ(corners(transform({{"rotation", osg::PI_2}, {"offset", {0, 1}}})), "BRWG");
}

TEST(Material, AlphaModes) {
    Studio studio;
    const auto center = [&studio](const char* mode, float alpha) {
        Json material = unlit({0, 1, 0, alpha});
        material.update({{"alphaMode", mode}, {"alphaCutoff", 0.3}});
        return studio.flat(read(modelOf({plane()}, material)).root.get()).center();
    };
    EXPECT_COLOR(center("OPAQUE", 0.2f), 0, 255, 0);
    EXPECT_COLOR(center("MASK", 0.2f), background);
    EXPECT_COLOR(center("MASK", 0.4f), 0, 255, 0);
    EXPECT_COLOR(center("BLEND", 0.2f), 204, 51, 204);
}

TEST(Material, BackFacesAreCulledUnlessDoubleSidedAndMirrorsKeepTheFront) {
    Studio studio;
    for (const char* options : {"tessellation=off", "tessellation=uniform"}) {
        const auto center = [&](bool isDoubleSided, const Json& node) {
            Json material = pbr(0.5f, 0, 1);
            material["doubleSided"] = isDoubleSided;
            GltfBuilder gltf = modelOf({plane()}, material);
            gltf.json["nodes"][0].update(node);
            return studio.flat(read(gltf, options).root.get()).center();
        };
        const Color front = center(false, Json::object());
        EXPECT_NE(front, background);
        EXPECT_COLOR(center(false, {{"rotation", {0, 1, 0, 0}}}), background);
        EXPECT_COLOR(center(true, {{"rotation", {0, 1, 0, 0}}}), front);
        EXPECT_COLOR(center(false, {{"scale", {-1, 1, 1}}}), front);
        EXPECT_COLOR(center(true, {{"scale", {-1, 1, 1}}}), front);
        EXPECT_COLOR(center(false, {{"scale", {1, 1, -1}}}), background);
    }
}

TEST(Material, WithoutNormalsFacesAreFlat) {
    Shape bare = box().withoutOutline();
    bare.normals.clear();
    Studio studio;
    const Picture expected =
        studio.perspective(read(modelOf({box().withoutOutline()}, pbr(0.5f, 0, 0.5f))).root.get(), {3, 4, 5});
    EXPECT_EQ(
        studio.perspective(read(modelOf({bare}, pbr(0.5f, 0, 0.5f))).root.get(), {3, 4, 5}).differing(expected, 2), 0);
}

TEST(Material, DirectLightIsTheSpecificationsBrdf) {
    // An occlusion of zero takes the environment away. The light is 40 degrees off the normal, and the eye on it.
    Studio studio;
    const double angle = osg::DegreesToRadians(40.0);
    studio.viewer().getLight()->setPosition(osg::Vec4d(std::sin(angle), 0, std::cos(angle), 0));
    for (const auto& [metallic, roughness] : {std::pair(0.0f, 0.5f), std::pair(1.0f, 0.5f), std::pair(0.5f, 0.9f)}) {
        GltfBuilder gltf;
        Json material = pbr(0.6f, metallic, roughness);
        material["occlusionTexture"] = gltf.addTexture(solidPng({0, 1, 1, 1}));
        gltf.addModel({plane()}, material);

        const double a2 = std::pow(roughness, 4);
        const double nl = std::cos(angle);
        const double nh = std::cos(angle / 2);
        const double distribution = a2 / (osg::PI * std::pow(nh * nh * (a2 - 1) + 1, 2));
        const double visibility = 1 / ((nl + std::sqrt(a2 + (1 - a2) * nl * nl)) * 2);
        const auto fresnel = [nh](double f0) { return f0 + (1 - f0) * std::pow(1 - nh, 5); };
        const double dielectric = (1 - fresnel(0.04)) * 0.6 / osg::PI + fresnel(0.04) * distribution * visibility;
        const double brdf = glm::mix(dielectric, fresnel(0.6) * distribution * visibility, double{metallic});
        EXPECT_NEAR(studio.flat(read(gltf).root.get()).center().g, srgbByte(brdf * nl * osg::PI * 0.8 * 0.7), 1);
    }
}

TEST(Material, MetalMirrorsTheEnvironmentAndGoesDarkWithTheHostsLight) {
    Json material = pbr(1, 1, 0.1f);
    material["emissiveFactor"] = {0.2, 0, 0};
    const ReadResult model = read(modelOf({sphere(24, 12)}, material));
    Studio studio;
    const Picture day = studio.flat(model.root.get());
    EXPECT_GT(linearOf(day.at(100, 30).g), 2 * linearOf(day.at(60, 170).g));
    EXPECT_GT(day.at(60, 170).g, 70);
    studio.viewer().getLight()->setDiffuse({0, 0, 0, 1});
    EXPECT_COLOR(studio.flat(model.root.get()).at(100, 30), srgbByte(0.2), 0, 0);
}

TEST(Material, ANormalMapTiltsAsVertexNormalsDoWithOrWithoutTangents) {
    const glm::vec3 tilted = glm::normalize(glm::vec3(0.3f, 0.5f, 1));
    Studio studio;
    studio.viewer().getLight()->setPosition({1, 2, 1, 0});
    for (const float mirror : {1.0f, -1.0f}) {
        const auto center = [&](GltfBuilder gltf) {
            gltf.json["nodes"][0]["scale"] = {mirror, 1, 1};
            return studio.flat(read(gltf, "tessellation=off").root.get()).center();
        };
        Shape bent = plane();
        bent.normals.assign(4, tilted);
        const Color expected = center(modelOf({bent}, pbr(0.5f, 0, 1)));

        GltfBuilder gltf;
        Json material = pbr(0.5f, 0, 1);
        material["normalTexture"] = gltf.addTexture(solidPng({tilted * 0.5f + 0.5f, 1}));
        gltf.addModel({plane()}, material);
        EXPECT_COLOR(center(gltf), expected);
        const int tangents = gltf.addAccessor(std::vector<glm::vec4>(4, {1, 0, 0, 1}), "VEC4");
        gltf.json["meshes"][0]["primitives"][0]["attributes"]["TANGENT"] = tangents;
        EXPECT_COLOR(center(gltf), expected);
    }
}

TEST(Host, TheShowcaseIsTheSameAfterTheOptimizerAndInEveryStateMode) {
    const auto showcase = [] { return osgTessera::readFile(TESSERA_SOURCE "/data/showcase.glb").root; };
    const Picture expected = Studio(400).home(showcase().get());
    ASSERT_GT(expected.covered(), 10000);

    const osg::ref_ptr<osg::Node> optimized = showcase();
    osgUtil::Optimizer().optimize(optimized.get());
    EXPECT_EQ(Studio(400).home(optimized.get()).differing(expected), 0);
    EXPECT_EQ(Studio(400).home(optimized.get()).differing(expected), 0) << "in a context opened after the first closed";

    Studio modern(400);
    osg::State& state = *modern.viewer().getCamera()->getGraphicsContext()->getState();
    state.setUseModelViewAndProjectionUniforms(true);
    state.setUseVertexAttributeAliasing(true);
    EXPECT_LT(modern.home(optimized.get()).differing(expected, 8), 40);
}

TEST(Host, APolygonModeOfLinesDrawsDoubleSidedPatches) {
    const ReadResult model = read(modelOf({torus(8, 4)}, {{"doubleSided", true}}), "tessellation=uniform level=3");
    Studio studio;
    const int filled = studio.home(model.root.get()).covered();
    model.root->getOrCreateStateSet()->setAttribute(
        new osg::PolygonMode(osg::PolygonMode::FRONT_AND_BACK, osg::PolygonMode::LINE));
    EXPECT_THAT(studio.home(model.root.get()).covered(), AllOf(testing::Gt(filled / 10), testing::Lt(filled)));
}

TEST(Host, FixedFunctionAndShaderGeneratorsFindTheBaseColor) {
    GltfBuilder gltf;
    gltf.addModel({plane().withoutQuads()},
                  {{"pbrMetallicRoughness", {{"baseColorTexture", gltf.addTexture(solidPng({0, 1, 0, 1}))}}}});
    const ReadResult model = read(gltf);
    EXPECT_EQ(geometriesOf(*model.root).at(0)->getStateSet()->getTextureMode(0, GL_TEXTURE_2D),
              osg::StateAttribute::ON);
    model.root->getOrCreateStateSet()->setAttribute(new osg::Program, osg::StateAttribute::OVERRIDE);
    model.root->getStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    EXPECT_COLOR(Studio(16).flat(model.root.get()).center(), 0, 204, 0); // times the 0.8 of OSG's default material
}

TEST(Material, EveryByteOfAnUnlitTextureComesBack) {
    GltfBuilder gltf;
    Json material = unlit();
    material["pbrMetallicRoughness"]["baseColorTexture"] = gltf.addTexture(
        pngFile(256, 1, [](glm::vec2 at) { return glm::vec4(glm::vec3(std::floor(at.x * 256) / 255), 1); }),
        {{"magFilter", 9728}, {"minFilter", 9728}});
    gltf.addModel({plane().withoutQuads()}, material);
    const Picture picture = Studio(256).flat(read(gltf).root.get());
    for (int x = 0; x < 256; ++x)
        EXPECT_EQ(picture.at(x, 128), Color(x));
}
