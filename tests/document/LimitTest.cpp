#include "programs/Programs.h"
#include "support/ImageFiles.h"
#include "support/Rigs.h"

using namespace fixtures;

namespace {

/// With 1 GB of data and 20 s of processor time.
Outcome infoWithinCaps(const GltfBuilder& gltf) {
    const TemporaryFolder folder;
    writeFile(folder / "a.glb", gltf.glb());
    return run({"prlimit", "--data=1000000000", "--cpu=20", "tessera", "info", folder / "a.glb"});
}

void expectRefused(const GltfBuilder& gltf, const std::string& message) {
    ASSERT_LT(gltf.glb().size(), 2'000'000U);
    const Outcome outcome = infoWithinCaps(gltf);
    EXPECT_EQ(outcome.status, 1) << message;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
}

void repeatLast(Json& list, std::size_t count) {
    list.insert(list.end(), count, Json(list.back()));
}

void addNodesLikeTheFirst(GltfBuilder& gltf, int count) {
    for (int i = 0; i < count; ++i)
        gltf.addRootNode(Json(gltf.json["nodes"][0]));
}

/// Zeros, which take no room in the file.
void addEmptyInstances(GltfBuilder& gltf, int count) {
    const int zeros = gltf.add("accessors", {{"type", "VEC3"}, {"componentType", 5126}, {"count", count}});
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = zeros;
}

} // namespace

TEST(Limits, OnNestingAndDepth) {
    GltfBuilder nested;
    nested.json["extras"] = Json::parse(std::string(300, '[') + std::string(300, ']'));
    expectRefused(nested, "nested more than 256 deep");
    GltfBuilder deep;
    for (int i = 1; i < 50000; ++i)
        deep.add("nodes", {{"children", {i}}});
    deep.add("nodes", Json::object());
    expectRefused(deep, "more than 1024 nodes deep");
}

TEST(Limits, OnWhatNodesAndInstancesMultiply) {
    GltfBuilder gltf = modelOf({plane().withoutQuads()});
    repeatLast(gltf.json["meshes"][0]["primitives"], 5000);
    addNodesLikeTheFirst(gltf, 5000);
    expectRefused(gltf, "nodes: they use primitives 25010001 times");

    gltf = modelOf({torus(100, 50).withoutQuads()});
    addEmptyInstances(gltf, 2'000'000'000);
    expectRefused(gltf, "far more than its buffers hold");
    addEmptyInstances(gltf, 500'000);
    expectRefused(gltf, "they draw more than 2000000000 triangles");

    gltf = modelOf({icosahedron()});
    addEmptyInstances(gltf, 100'000);
    gltf.json["nodes"][0]["extras"]["osgTessera"] = {{"tessellation", "uniform"}, {"level", 64}};
    expectRefused(gltf, "they draw more than 2000000000 triangles");

    gltf = modelOf({plane()});
    addSkin(gltf, 0, {plane()});
    for (int i = 0; i < 20000; ++i)
        gltf.json["skins"][0]["joints"].push_back(gltf.add("nodes", Json::object()));
    addNodesLikeTheFirst(gltf, 20000);
    expectRefused(gltf, "far more than its buffers hold");
}

TEST(Limits, OnElementsThatShareTheirBytes) {
    GltfBuilder gltf = modelOf({torus(100, 50).withoutQuads()});
    gltf.json["nodes"][0]["extras"]["osgTessera"] = {{"tessellation", "adaptive"}};
    repeatLast(gltf.json["meshes"][0]["primitives"], 5000);
    expectRefused(gltf, "meshes[0]: its 30000 elements take the model past");

    Shape ring = torus(100, 50).withoutQuads();
    ring.outline = {0, 1};
    gltf = modelOf({ring});
    repeatLast(gltf.json["meshes"][0]["primitives"], 5000);
    expectRefused(gltf, "far more than its buffers hold");
}

TEST(Limits, OnImages) {
    std::string png = solidPng(glm::vec4(1));
    png.replace(16, 8, std::string("\0\0\x40\0\0\0\x40\0", 8)); // 16384 a side
    GltfBuilder gltf;
    gltf.addModel({plane()}, {{"normalTexture", gltf.addTexture(png)}});
    expectRefused(gltf, "images: they take more than 512 MB");
}

TEST(Limits, OnDecompressedData) {
    GltfBuilder gltf = modelOf({plane()});
    gltf.json["buffers"] = {{{"byteLength", gltf.binary.size()}}, {{"byteLength", 1 << 30}}};
    Json& view = gltf.json["bufferViews"][0];
    view["buffer"] = 1;
    view["extensions"]["EXT_meshopt_compression"] = {
        {"buffer", 0}, {"byteLength", 40}, {"byteStride", 12}, {"count", 1'000'000'000}, {"mode", "ATTRIBUTES"}};
    expectRefused(gltf, "it takes the decompressed data past 256 MB");

    gltf = modelOf({plane().withoutQuads()});
    gltf.json["accessors"][0].erase("bufferView");
    const int stream = gltf.addView(std::string("DRACO\2\2\1\1\0\0\0\xFF\xFF\xFF\xFF\1\xFF\xFF\xFF\xFF\1", 22));
    gltf.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", stream}, {"attributes", {{"POSITION", 0}}}};
    expectRefused(gltf, "it takes the decompressed data past 256 MB");
}

TEST(Limits, OnWhatEachUseCopies) {
    const std::string text(500'000, 'a');
    const char* const message = "far more than its buffers hold";
    for (const char* key : {"name", "extras"}) {
        GltfBuilder gltf = modelOf({plane().withoutQuads()});
        gltf.json["meshes"][0][key] = text;
        addNodesLikeTheFirst(gltf, 20000);
        expectRefused(gltf, message);
    }

    GltfBuilder gltf = modelOf({plane()}, Json::object());
    gltf.json["extensions"]["KHR_materials_variants"]["variants"] = {{{"name", text}}};
    gltf.json["meshes"][0]["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"] = {
        {{"material", 0}, {"variants", std::vector(20000, 0)}}};
    expectRefused(gltf, message);

    gltf = modelOf({plane()});
    const Json stage{{"name", ""}, {"type", "xScale"}, {"minimumValue", 0}, {"maximumValue", 1}, {"initialValue", 1}};
    gltf.json["extensions"]["AGI_articulations"]["articulations"] = {
        {{"name", text}, {"stages", std::vector(5000, stage)}}};
    expectRefused(gltf, message);

    for (const bool isSkinned : {false, true}) {
        gltf = modelOf({torus(100, 50)});
        if (isSkinned)
            addSkin(gltf, 0, {torus(100, 50)});
        else
            gltf.json["nodes"][0]["extras"]["osgTessera"]["region"] = Json::parse("[[[0, 1]]]");
        addNodesLikeTheFirst(gltf, 20000);
        expectRefused(gltf, message);
    }
}

TEST(Limits, WhatGrowsWithItsSquareStillLoads) {
    GltfBuilder gltf = modelOf({plane().withoutQuads()});
    gltf.json["nodes"][0]["skin"] = 0;
    addNodesLikeTheFirst(gltf, 20000);
    for (int i = 0; i < 20000; ++i)
        gltf.json["skins"][0]["joints"].push_back(i);
    for (int i = 0; i < 200'000; ++i)
        gltf.json["extras"][std::to_string(i)] = 0;
    gltf.json["nodes"][0]["name"] = std::string(500'000, 'a');
    addChannel(gltf, "clip", 0, "scale", {0}, {1, 1, 1});
    repeatLast(gltf.json["animations"][0]["channels"], 5000);
    const Outcome outcome = infoWithinCaps(gltf);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.errors, HasSubstr("it is not played"));
}
