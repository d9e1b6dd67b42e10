#include "support/Harness.h"
#include "support/ImageFiles.h"

#include <random>

using namespace fixtures;

namespace {

struct Fault {
    const char* pointer;
    Json value;
    const char* message;
};

GltfBuilder texturedPlane() {
    GltfBuilder gltf;
    const Json material = {{"pbrMetallicRoughness", {{"baseColorTexture", gltf.addTexture(solidPng({1, 0, 0, 1}))}}}};
    Shape shape = plane(2, 2);
    shape.outlineQuads();
    gltf.addModel({shape}, material);
    return gltf;
}

} // namespace

TEST(BadFile, ErrorNamesTheFileTheObjectAndTheCause) {
    const std::vector<Fault> faults{
        {"/asset/version", "1.0", "asset.version: this is glTF 1.0"},
        {"/asset/minVersion", "2.1", "asset.minVersion: the file needs glTF 2.1"},
        {"/extensionsRequired",
         {"KHR_materials_unlit", "ACME_magic"},
         "extensionsRequired: the file needs ACME_magic,"},
        {"/scene", 3, "scene: there is no scenes[3]"},
        {"/scenes/0/nodes", {0, 0}, "nodes[0]: is in the scene twice"},
        {"/nodes", Json::object(), "nodes: must be an array"},
        {"/nodes/0/mesh", 1, "nodes[0].mesh: there is no meshes[1]"},
        {"/nodes/0/mesh", -1, "nodes[0].mesh: there is no meshes[-1]"},
        {"/nodes/0/mesh", "0", "nodes[0].mesh: must be an integer, not \"0\""},
        {"/nodes/0/mesh", 4294967296, "nodes[0].mesh: there is no meshes[4294967296]"},
        {"/nodes/0/children", {0}, "nodes[0]: is its own ancestor"},
        {"/nodes/0/matrix", {1, 0, 0}, "nodes[0].matrix: must have 16 items, not 3"},
        {"/nodes/0/scale", {1, 1e300, 1}, "nodes[0].scale[1]: must be a number"},
        {"/meshes/0/primitives/0/mode", 7, "meshes[0].primitives[0].mode: 7 is outside 0 to 6"},
        {"/meshes/0/primitives/0/attributes/NORMAL", 99, "attributes.NORMAL: there is no accessors[99]"},
        {"/meshes/0/primitives/0/attributes/NORMAL", 2, "meshes[0].primitives[0]: accessors[2]: must be VEC3"},
        {"/meshes/0/primitives/0/indices", 0, "accessors[0]: indices must be scalar integers"},
        {"/accessors/0/count", 10, "accessors[0]: ends at byte 120, past the 108 bytes of bufferViews[1]"},
        {"/accessors/0/count", nullptr, "accessors[0]: \"count\" is missing"},
        {"/accessors/0/byteOffset", -4, "accessors[0].byteOffset: -4 is outside"},
        {"/accessors/1/count", 8, "NORMAL (accessors[1]) has 8 elements, but POSITION has 9"},
        {"/accessors/0",
         {{"type", "VEC3"}, {"componentType", 5126}, {"count", 2000000000}},
         "accessors[0]: its 2000000000 elements"},
        {"/bufferViews/1/byteOffset", 1 << 20, "bufferViews[1]: ends at byte"},
        {"/bufferViews/1/byteStride", 8, "accessors[0]: its elements of 12 bytes overlap"},
        {"/buffers", {{{"byteLength", 1 << 20}}}, "buffers[0]: its data is cut short"},
        {"/materials/0/alphaMode", "GLASS", "materials[0].alphaMode: GLASS is not one of OPAQUE, MASK, BLEND"},
        {"/materials/0/pbrMetallicRoughness/baseColorTexture/index", 5,
         "baseColorTexture.index: there is no textures[5]"},
    };
    ASSERT_TRUE(read(texturedPlane()).root);
    for (const Fault& fault : faults) {
        GltfBuilder gltf = texturedPlane();
        gltf.json[Json::json_pointer(fault.pointer)] = fault.value;
        const ReadResult result = tryRead(gltf.glb());
        EXPECT_FALSE(result.root) << fault.pointer;
        EXPECT_THAT(result.error, AllOf(testing::StartsWith("model.glb: "), HasSubstr(fault.message)));
    }
}

TEST(BadFile, BadVertexDataIsRefused) {
    Shape shape = plane();
    shape.triangles[4] = 65536; // would be 0 in 16 bits
    EXPECT_THAT(tryRead(modelOf({shape}).glb()).error,
                HasSubstr("primitives[0]: index 65536 in accessors[3] is past the 4 vertices"));
    shape = plane();
    shape.positions[1].y = NAN;
    GltfBuilder gltf = modelOf({shape});
    EXPECT_THAT(tryRead(gltf.glb()).error, HasSubstr("POSITION (accessors[0]) holds NaN"));
}

TEST(BadFile, OtherThingsAreNamedForWhatTheyAre) {
    EXPECT_THAT(tryRead("").error, HasSubstr("empty"));
    EXPECT_THAT(tryRead("version https://git-lfs.github.com/spec/v1\noid sha256:0\n").error, HasSubstr("Git LFS"));
    EXPECT_THAT(tryRead("{\n  \"asset\": {,\n}").error, HasSubstr("JSON line 2, column 13"));
    EXPECT_THAT(tryRead("[1]").error, HasSubstr("not a glTF 2 file"));
    EXPECT_THAT(tryRead(std::string(100000, '[')).error, HasSubstr("nested more than 256 deep"));
    std::string glb = texturedPlane().glb();
    EXPECT_THAT(tryRead(glb.substr(0, glb.size() - 10)).error, HasSubstr("GLB header: the file is cut short"));
    glb[4] = 1;
    EXPECT_THAT(tryRead(glb).error, HasSubstr("glTF 1.0"));
}

TEST(BadFile, NodesMustFormShallowTrees) {
    GltfBuilder gltf;
    gltf.json["nodes"] = {{{"children", {2}}}, {{"children", {2}}}, Json::object()};
    EXPECT_THAT(tryRead(gltf.glb()).error, HasSubstr("nodes[2]: is a child of both nodes[0] and nodes[1]"));

    GltfBuilder deep;
    for (int i = 1; i < 5000; ++i)
        deep.add("nodes", {{"children", {i}}});
    deep.add("nodes", Json::object());
    EXPECT_THAT(tryRead(deep.glb()).error, HasSubstr("more than 1024 nodes deep"));
}

TEST(BadFile, DamageGivesAModelOrAnError) {
    const GltfBuilder original = texturedPlane();
    const Json leaves = original.json.flatten();
    const std::vector<Json> values{
        -1, 0, 1, 2, 3, 7, 5121, 5126, 1e9, 0.5, "VEC4", nullptr, true, Json::array(), Json::object()};
    std::mt19937 random(1);
    int loaded = 0;
    for (int round = 0; round < 1500; ++round) {
        GltfBuilder gltf = original;
        const auto leaf = std::next(leaves.begin(), static_cast<std::ptrdiff_t>(random() % leaves.size()));
        gltf.json[Json::json_pointer(leaf.key())] = values[random() % values.size()];
        std::string file = gltf.glb();
        if (round % 3 == 0)
            file[random() % file.size()] = static_cast<char>(random());

        const ReadResult result = tryRead(file, "tessellation=uniform");
        EXPECT_NE(result.root.valid(), !result.error.empty());
        loaded += result.root && !trianglesOf(*result.root).empty() ? 1 : 0;
    }
    EXPECT_GT(loaded, 100);
    EXPECT_LT(loaded, 1400);
}

TEST(BadFile, CoordinatesNearTheGreatestFloatTessellate) {
    for (const float scale : {0.0f, 1e20f, 3e38f}) {
        const ReadResult model = read(modelOf({sphere(6, 4).placed({}, scale)}), "tessellation=adaptive");
        EXPECT_EQ(trianglesOf(*model.root).size(), 48U);
    }
}

TEST(BadFile, HalfATriangleReachesNoFunctor) {
    Shape shape = plane().withoutQuads();
    shape.triangles.push_back(1);
    const ReadResult model = read(modelOf({shape}), "tessellation=uniform");
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("7 vertices are not a multiple of 3")));
    EXPECT_EQ(geometriesOf(*model.root)[0]->getPrimitiveSet(0)->getNumIndices(), 6U);
}
