#include "support/Harness.h"
#include "support/ImageFiles.h"
#include "support/Picture.h"

#include <osgTessera/Statistics.h>

using namespace fixtures;

namespace {

constexpr const char* nrm = "MSFT_packing_normalRoughnessMetallic";
constexpr const char* orm = "MSFT_packing_occlusionRoughnessMetallic";

glm::vec3 normalAt(glm::vec2 at) {
    return glm::normalize(glm::vec3(0.6f * glm::sin(at * 12.566f), 1)) * 0.5f + 0.5f;
}

/// Occlusion, roughness and metallic, each unlike the others.
glm::vec3 ormAt(glm::vec2 at) {
    return {1 - 0.6f * at.x * at.y, 0.3f + 0.7f * at.x, at.y};
}

std::string png(const Painter& paint) {
    return pngFile(32, 32, paint);
}

/// The same texels as png(), each as one block.
std::string dds(const DdsFormat& format, const Painter& paint) {
    return ddsFile(format, 128, 1, [&paint](glm::vec2 at, unsigned) { return paint(at); });
}

class Packing : public testing::Test {
protected:
    Json texture(const std::string& file) { return gltf.addTexture(file, {{"magFilter", 9728}, {"minFilter", 9728}}); }

    /// Factors, normal scale and a transform that the packed texture must honour too.
    Json coreMaterial() {
        const Json placement = {{"KHR_texture_transform", {{"scale", {2, 1}}}}};
        Json normal = texture(png([](glm::vec2 at) { return glm::vec4(normalAt(at), 1); }));
        Json rest = texture(png([](glm::vec2 at) { return glm::vec4(ormAt(at), 1); }));
        normal["extensions"] = rest["extensions"] = placement;
        normal["scale"] = 0.6;
        return {{"normalTexture", normal},
                {"occlusionTexture", rest},
                {"pbrMetallicRoughness",
                 {{"baseColorFactor", {0.8, 0.5, 0.3, 1}},
                  {"metallicFactor", 0.9},
                  {"roughnessFactor", 0.8},
                  {"metallicRoughnessTexture", rest}}}};
    }

    ReadResult readWith(const Json& material, const std::string& options = {}) const {
        GltfBuilder copy = gltf;
        copy.addModel({sphere(24, 12).withoutQuads()}, material);
        return read(copy, options);
    }

    Picture draw(const Json& material, const std::string& options = {}) {
        return studio.flat(readWith(material, options).root.get());
    }

    GltfBuilder gltf;
    Studio studio;
};

const Painter paintNrm = [](glm::vec2 at) { return glm::vec4(glm::vec2(normalAt(at)), ormAt(at).g, ormAt(at).b); };

} // namespace

TEST_F(Packing, EveryLayoutLooksLikeItsUnpackedTwin) {
    const Painter paintOrm = [](glm::vec2 at) { return glm::vec4(ormAt(at), 1); };
    const Painter paintRmo = [](glm::vec2 at) { return glm::vec4(ormAt(at).g, ormAt(at).b, ormAt(at).r, 1); };
    const Painter paintNormal = [](glm::vec2 at) { return glm::vec4(glm::vec2(normalAt(at)), 0, 1); };
    const Json core = coreMaterial();
    const Picture expected = draw(core);

    // The twin's core maps are spoiled, so only the packed ones can make the picture.
    Json spoiled = core;
    spoiled["normalTexture"]["index"] = spoiled["pbrMetallicRoughness"]["metallicRoughnessTexture"]["index"] =
        texture(solidPng({0.5f, 0.5f, 1, 1}))["index"];
    ASSERT_GT(draw(spoiled).meanDifference(expected), 10);
    for (const Json& extensions : std::vector<Json>{
             {{nrm, {{"normalRoughnessMetallicTexture", texture(png(paintNrm))}}}},
             {{nrm, {{"normalRoughnessMetallicTexture", texture(dds({}, paintNrm))}}}},
             {{orm,
               {{"occlusionRoughnessMetallicTexture", texture(png(paintOrm))},
                {"normalTexture", texture(png(paintNormal))}}}},
             {{orm,
               {{"roughnessMetallicOcclusionTexture", texture(dds({}, paintRmo))},
                {"normalTexture", texture(dds({5, "ATI2"}, paintNormal))}}}},
             {{orm,
               {{"occlusionRoughnessMetallicTexture", texture(dds({}, paintOrm))},
                {"normalTexture", texture(dds({5, "BC5S"}, paintNormal))}}}},
         }) {
        spoiled["extensions"] = extensions;
        EXPECT_LT(draw(spoiled).meanDifference(expected), 1) << extensions;
    }
}

TEST_F(Packing, CoreMapsAreDecodedWhenTheyAreFirstNeeded) {
    Json material = coreMaterial();
    material.erase("occlusionTexture");
    const Picture expected = draw(material);
    material["extensions"][nrm]["normalRoughnessMetallicTexture"] = texture(solidPng({0.5f, 0.5f, 1, 0}));

    const ReadResult model = readWith(material);
    EXPECT_GT(studio.flat(model.root.get()).meanDifference(expected), 10);
    EXPECT_EQ(osgTessera::collectStatistics(*model.root).decodedImages, 1U);
    osgTessera::setSetting(*model.root, "packedTextures", "off");
    EXPECT_EQ(osgTessera::collectStatistics(*model.root).decodedImages, 3U);
    EXPECT_EQ(studio.flat(model.root.get()).differing(expected), 0);
}

TEST_F(Packing, OffWithNoCoreMapsUsesTheFactors) {
    const Json packed = {{"extensions", {{nrm, {{"normalRoughnessMetallicTexture", texture(png(paintNrm))}}}}}};
    EXPECT_EQ(draw(packed, "packedTextures=off").differing(draw(Json::object())), 0);
}

TEST_F(Packing, WhatMicrosoftsToolWritesForNothingChangesNothing) {
    const Picture expected = draw(Json::object());
    const Json noNormals = {{"normalRoughnessMetallicTexture", texture(solidPng({1, 1, 1, 1}))}};
    EXPECT_EQ(draw({{"extensions", {{nrm, noNormals}}}}).differing(expected, 1), 0);
    EXPECT_EQ(draw({{"extensions", {{nrm, Json::object()}}}}).differing(expected), 0);
}

TEST_F(Packing, ABrokenPackedTextureWarnsAndTheCoreMapsDraw) {
    Json material = coreMaterial();
    const Picture expected = draw(material);
    material["extensions"][nrm]["normalRoughnessMetallicTexture"] = texture(dds({}, paintNrm).substr(0, 300));
    const ReadResult model = readWith(material);
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("images[2]: broken DDS")));
    EXPECT_EQ(studio.flat(model.root.get()).differing(expected), 0);
}

TEST(Dds, EveryFormatIsDrawnUprightAndCompressedWithItsMips) {
    const auto paint = [](glm::vec2 at, unsigned level) {
        return level > 0 ? glm::vec4(1) : at.y < 0.5f ? glm::vec4(1, 0, 0, 1) : glm::vec4(0, 1, 0, 1);
    };
    Studio studio;
    for (const DdsFormat& format : std::vector<DdsFormat>{{1, "DXT1"},
                                                          {2, "DXT3"},
                                                          {3, "DXT5"},
                                                          {4, "ATI1"},
                                                          {4, "BC4U"},
                                                          {5, "ATI2"},
                                                          {5, "BC5U"},
                                                          {1, "", 71},
                                                          {1, "", 72},
                                                          {2, "", 74},
                                                          {3, "", 77},
                                                          {4, "", 80},
                                                          {5, "", 83},
                                                          {7, "", 98},
                                                          {7, "", 99}}) {
        SCOPED_TRACE(format.fourCc + " " + std::to_string(format.dxgi));
        GltfBuilder gltf;
        Json material = unlit();
        material["pbrMetallicRoughness"]["baseColorTexture"] = gltf.addTexture(ddsFile(format, 64, 3, paint));
        gltf.addModel({plane()}, material);
        const ReadResult model = read(gltf);

        const Picture near = studio.flat(model.root.get());
        EXPECT_COLOR(near.at(100, 50), format.bc == 4 ? Color(255) : Color(255, 0, 0));
        EXPECT_COLOR(near.at(100, 150), format.bc == 4 ? Color(0) : Color(0, 255, 0));
        EXPECT_COLOR(studio.flat(model.root.get(), 25).center(), 255, 255, format.bc == 5 ? 0 : 255);

        osg::State& state = *studio.viewer().getCamera()->getGraphicsContext()->getState();
        state.applyTextureAttribute(
            0, geometriesOf(*model.root)[0]->getStateSet()->getTextureAttribute(0, osg::StateAttribute::TEXTURE));
        GLint isCompressed = 0;
        glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_COMPRESSED, &isCompressed);
        EXPECT_TRUE(isCompressed);
    }
}

TEST(Dds, IsPreferredReadAsSrgbColorAndFallsBackWhenBroken) {
    const std::string gray =
        ddsFile({}, 4, 1, [](glm::vec2, unsigned) { return glm::vec4(glm::vec3(50 / 127.0f), 1); });
    for (const bool isBroken : {false, true}) {
        GltfBuilder gltf;
        gltf.addTexture(solidPng({0, 1, 0, 1}));
        Json material = unlit();
        material["pbrMetallicRoughness"]["baseColorTexture"] = gltf.addTexture(isBroken ? gray.substr(0, 150) : gray);
        gltf.json["textures"][1]["source"] = 0;
        gltf.addModel({plane()}, material);
        const ReadResult model = read(gltf);
        EXPECT_EQ(model.warnings.size(), isBroken ? 1U : 0U);
        EXPECT_COLOR(Studio().flat(model.root.get()).center(), isBroken ? Color(0, 255, 0) : Color(100));
    }
}
