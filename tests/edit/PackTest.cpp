#include "image/Bc7.h"
#include "image/Dds.h"
#include "programs/Programs.h"
#include "support/ImageFiles.h"
#include "support/Picture.h"
#include "support/Saved.h"

#include <random>

using namespace fixtures;
using namespace osgTessera;

namespace {

const char* const packing = "MSFT_packing_normalRoughnessMetallic";

std::string studMap(unsigned size) {
    return pngFile(size, size, [](glm::vec2 at) { return glm::vec4(0.5f + 0.4f * studNormal(at, 6), 1); });
}

std::string wornMap(unsigned width, unsigned height) {
    return pngFile(width, height, [](glm::vec2 at) {
        return glm::vec4(0, 0.3f + 0.6f * hills(at), glm::smoothstep(0.45f, 0.55f, hills({at.y, at.x})), 1);
    });
}

GltfBuilder textured(const std::string& normals, const std::string& surface) {
    GltfBuilder gltf;
    Json material = Json::object();
    if (!normals.empty())
        material["normalTexture"] = gltf.addTexture(normals);
    if (!surface.empty())
        material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = gltf.addTexture(surface);
    gltf.addModel({sphere(48, 24).withoutQuads()}, material);
    return gltf;
}

Model packed(const GltfBuilder& gltf, PackedFormat format) {
    Model model = modelFrom(gltf);
    packTextures(model, model.roots(), format);
    return model;
}

std::span<const std::uint8_t> spanOf(const std::string& bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

std::string lastImage(const Model& model) {
    const SavedFile file = saved(model);
    return file.image(static_cast<int>(file.json["images"].size()) - 1);
}

/// Over the pixels that the model covers.
double decibels(const Model& model, const Model& original) {
    Studio studio(512);
    const Picture a = studio.home(reloaded(model).root.get());
    const Picture b = studio.home(reloaded(original).root.get());
    double sum = 1e-9;
    for (int i = 0; i < 512 * 512; ++i)
        sum += glm::dot(glm::dvec3(a.at(i % 512, i / 512) - b.at(i % 512, i / 512)),
                        glm::dvec3(a.at(i % 512, i / 512) - b.at(i % 512, i / 512)));
    return 10 * std::log10(255.0 * 255 * 3 * b.covered() / sum);
}

std::string pillowDecodes(const std::string& image) {
    const TemporaryFolder folder;
    writeFile(folder / "image", image);
    return run({"/usr/bin/python3", "-c",
                "import sys, PIL.Image as i; sys.stdout.buffer.write(i.open(sys.argv[1]).convert('RGBA').tobytes())",
                folder / "image"})
        .output;
}

std::string weDecode(const std::string& file) {
    const image::Rgba image = image::decodeRgba(spanOf(file));
    return {reinterpret_cast<const char*>(image.texels.data()), 4 * image.texels.size()};
}

} // namespace

TEST(Packer, RendersLikeTheOriginal) {
    for (const GltfBuilder& gltf : {textured(studMap(512), wornMap(512, 512)), textured(studMap(510), wornMap(128, 64)),
                                    textured(studMap(512), {}), textured({}, wornMap(256, 256))}) {
        EXPECT_GT(decibels(packed(gltf, PackedFormat::Png), modelFrom(gltf)), 42);
        EXPECT_GT(decibels(packed(gltf, PackedFormat::Dds), modelFrom(gltf)), 36);
    }
}

TEST(Packer, RealModelsRenderLikeTheOriginal) {
    SKIP_WITHOUT_CORPUS();
    for (const char* name :
         {"khronos/NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb",
          "khronos/GlamVelvetSofa/glTF-Binary/GlamVelvetSofa.glb", "khronos/Suzanne/glTF/Suzanne.gltf"}) {
        const Model original = Model::open(corpus() / name);
        for (const auto& [format, goal] : {std::pair(PackedFormat::Png, 42), {PackedFormat::Dds, 36}}) {
            Model model = original;
            packTextures(model, model.roots(), format);
            EXPECT_EQ(saved(model).json.dump().find(packing) == std::string::npos, false) << name;
            const double found = decibels(model, original);
            EXPECT_GT(found, goal) << name;
            RecordProperty(std::filesystem::path(name).stem().string() + std::to_string(goal), std::to_string(found));
        }
    }
}

TEST(Packer, RenormalisesAndKeepsTheCoreMaps) {
    // (0.3, 0, 0.4) is (0.6, 0, 0.8) at half length.
    const GltfBuilder gltf = textured(solidPng({0.65f, 0.5f, 0.7f, 1}), solidPng({0, 0.2f, 0.8f, 1}));
    const Model model = packed(gltf, PackedFormat::Png);
    const std::string texels = pillowDecodes(lastImage(model));
    for (int i = 0; const int expected : {204, 128, 51, 204})
        EXPECT_NEAR(static_cast<std::uint8_t>(texels.at(i++)), expected, 1);
    Json material = saved(model).json["materials"][0];
    material.erase("extensions");
    EXPECT_EQ(material, gltf.json["materials"][0]);
}

TEST(Packer, MipsGetRougherWhereNormalsDiffer) {
    // Columns that lean left and right by turns: their mean has length 0.8, so k = (2.4 - 0.512) / 0.36.
    const std::string ridges = pngFile(
        8, 8, [](glm::vec2 at) { return glm::vec4(static_cast<int>(at.x * 8) % 2 == 0 ? 0.8f : 0.2f, 0.5f, 0.9f, 1); });
    const std::string file = lastImage(packed(textured(ridges, solidPng({0, 0.2f, 0, 1})), PackedFormat::Dds));
    const image::BlockImage blocks = image::parseDds(spanOf(file));
    ASSERT_EQ(blocks.levels.size(), 4U);
    EXPECT_NEAR(image::decodeBc7(blocks.levels[0].blocks.data())[0].b, 51, 2);
    for (std::size_t level = 1; level < 4; ++level)
        EXPECT_NEAR(image::decodeBc7(blocks.levels[level].blocks.data())[0].b,
                    255 * std::sqrt(0.04 + 0.36 / (2 * 1.888)), 2);
}

TEST(Packer, AnotherDecoderReadsOurBlocksAsWeDo) {
    const GltfBuilder gltf = textured(studMap(126), wornMap(126, 126));
    const std::string file = lastImage(packed(gltf, PackedFormat::Dds));
    EXPECT_EQ(pillowDecodes(file).size(), 128U * 128 * 4);
    EXPECT_TRUE(pillowDecodes(file) == weDecode(file));

    // Random bits are valid blocks, in every mode and partition.
    std::mt19937 random(7);
    for (const DdsFormat& format : {DdsFormat{}, {1, "DXT1"}, {2, "DXT3"}, {3, "DXT5"}, {5, "", 83}}) {
        std::string noise = ddsFile(format, 256, 1, [](glm::vec2, unsigned) { return glm::vec4(0); });
        for (std::size_t i = 148; i < noise.size(); ++i)
            noise[i] = static_cast<char>(format.bc == 7 && i % 16 == 4 ? (random() | 1) << random() % 8 : random());
        const std::string theirs = pillowDecodes(noise);
        const std::string ours = weDecode(noise);
        ASSERT_EQ(theirs.size(), ours.size()) << format.bc;
        int worst = 0;
        for (std::size_t i = 0; i < ours.size(); ++i)
            worst = std::max(worst, std::abs((theirs[i] & 255) - (ours[i] & 255)));
        EXPECT_LE(worst, format.bc == 7 ? 0 : 2) << format.bc;
    }
}

TEST(Packer, SaysWhyMapsCannotShareATexture) {
    const auto expect = [](const char* key, const Json& value, const char* reason) {
        GltfBuilder gltf = textured(studMap(4), wornMap(4, 4));
        gltf.json["materials"][0]["normalTexture"][key] = value;
        Model model = modelFrom(gltf);
        Listener listener;
        packTextures(model, {0}, PackedFormat::Png, listener.task);
        EXPECT_THAT(listener.warnings,
                    testing::Contains(AllOf(HasSubstr("materials[0]: is not packed"), HasSubstr(reason))));
        EXPECT_EQ(glbOf(model), glbOf(modelFrom(gltf)));
    };
    expect("texCoord", 1, "different UV sets");
    expect("extensions", {{"KHR_texture_transform", {{"scale", {2, 2}}}}}, "different texture transforms");
}

TEST(Packer, OneNodeGetsItsOwnMaterialAndUnpackingUndoesIt) {
    GltfBuilder gltf = textured(studMap(16), {});
    gltf.addRootNode({{"mesh", 0}});
    Model model = modelFrom(gltf);
    packTextures(model, {1}, PackedFormat::Dds);
    const Json json = saved(model).json;
    EXPECT_EQ(json["materials"][0], gltf.json["materials"][0]);
    EXPECT_EQ(json["meshes"][json["nodes"][1]["mesh"].get<int>()]["primitives"][0]["material"], 1);
    EXPECT_TRUE(json["materials"][1]["extensions"].contains(packing));

    model = packed(gltf, PackedFormat::Dds);
    unpackTextures(model, model.roots());
    EXPECT_EQ(glbOf(model), glbOf(modelFrom(gltf)));
}

TEST(Packer, UnpackingMakesTheCoreMapsThatAreMissing) {
    const GltfBuilder original = textured(studMap(512), wornMap(512, 512));
    for (const PackedFormat format : {PackedFormat::Png, PackedFormat::Dds}) {
        GltfBuilder gltf = textured({}, {});
        const Json info = gltf.addTexture(lastImage(packed(original, format)));
        gltf.json["materials"][0]["extensions"][packing]["normalRoughnessMetallicTexture"] = info;
        Model model = modelFrom(gltf);
        unpackTextures(model, {0});
        EXPECT_FALSE(saved(model).json["materials"][0].contains("extensions"));
        EXPECT_GT(decibels(model, modelFrom(original)), 36);
    }
}

TEST(Packer, CanBeCancelledMidway) {
    Model model = modelFrom(textured(studMap(256), {}));
    const Model before = model;
    EXPECT_THROW(packTextures(model, {0}, PackedFormat::Dds, {[](auto, double share) { return share < 0.6; }}),
                 Cancelled);
    EXPECT_TRUE(model.isSameAs(before));
}

TEST(Packer, SidesThatAreNoMultipleOfFourGrowForBlocks) {
    const GltfBuilder gltf =
        textured({}, pngFile(6, 6, [](glm::vec2 at) { return glm::vec4(0, 0.3f + 0.2f * at.x, 1, 1); }));
    const Model model = packed(gltf, PackedFormat::Dds);
    const std::string file = lastImage(model);
    const image::BlockImage blocks = image::parseDds(spanOf(file));
    EXPECT_EQ(blocks.levels.front().width, 8U);
    EXPECT_EQ(blocks.levels.front().height, 8U);
    EXPECT_GT(decibels(model, modelFrom(gltf)), 36);
}
