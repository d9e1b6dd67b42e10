#include "support/ImageFiles.h"
#include "support/Picture.h"
#include "support/Saved.h"

#include <osgTessera/Statistics.h>

#include <random>

using namespace fixtures;
using namespace osgTessera;

namespace {

Model tessellated(const GltfBuilder& gltf, int level) {
    Model model = modelFrom(gltf);
    model.setSettings(0, Settings().set("tessellation", "uniform").set("level", std::to_string(level)));
    return model;
}

Model baked(Model model) {
    bake(model, {0});
    return model;
}

void displace(Model& model, const Nodes& nodes, double height) {
    const TemporaryFolder folder;
    writeFile(folder / "h.png", heightPng(64, [](glm::vec2 at) { return hills(at, 2); }));
    addDisplacement(model, nodes, folder / "h.png", height);
}

} // namespace

TEST(Bake, IsWatertightAtAnyLevelWithSeamsRegionsAndHeights) {
    std::mt19937 random(11);
    const std::vector<std::vector<Shape>> meshes{{torus(7, 5)},
                                                 {sphere(6, 4)},
                                                 {sphere(6, 4).withoutQuads()},
                                                 {cylinderSide(7), cylinderCaps(7)},
                                                 {icosahedron()}};
    for (std::size_t round = 0; round < 20; ++round) {
        const std::vector<Shape>& shapes = meshes[round % meshes.size()];
        Model model = tessellated(modelOf(shapes), 2 + static_cast<int>(random() % 8));
        if (round / 5 % 2 == 1 && !shapes[0].uvs.empty())
            displace(model, {0}, 0.2);
        if (round >= 10)
            model.setRegion(0, Region{{{static_cast<std::uint32_t>(random() % 3), 4}}});
        const std::vector<Triangle> triangles = trianglesOf(*reloaded(baked(model)).root);
        EXPECT_GT(triangles.size(), trianglesOf(*reloaded(model).root).size()) << round;
        EXPECT_EQ(openEdges(triangles), 0) << round;
        saved(baked(model));
    }
}

TEST(Bake, LooksLikeTheTessellationAndIsNotTessellatedAgain) {
    Shape ring = torus(8, 6);
    ring.outlineQuads();
    GltfBuilder gltf;
    const Json colors = gltf.addTexture(pngFile(32, 32, [](glm::vec2 at) { return glm::vec4(at, 0.5f, 1); }));
    gltf.addModel({ring}, {{"pbrMetallicRoughness", {{"baseColorTexture", colors}, {"metallicFactor", 0}}}});
    Model model = tessellated(gltf, 12);
    displace(model, {0}, 0.15);
    const Model result = baked(model);

    Studio studio(300);
    const Picture live = studio.perspective(reloaded(model).root.get(), {1, 3, 3});
    const ReadResult plain = reloaded(result);
    const Picture picture = studio.perspective(plain.root.get(), {1, 3, 3});
    EXPECT_NEAR(picture.covered(), live.covered(), 3);
    EXPECT_LT(picture.meanDifference(live), 2);
    EXPECT_EQ(studio.trianglesDrawn(), 48U * 144 * 2);
    EXPECT_EQ(collectStatistics(*plain.root).quads, 48U * 144);
    EXPECT_THAT(saved(result).json.dump(), testing::Not(HasSubstr("displacement")));
    Listener listener;
    Model again = result;
    bake(again, {0}, listener.task);
    EXPECT_TRUE(again.isSameAs(result));
    EXPECT_THAT(listener.warnings, ElementsAre(HasSubstr("nothing to bake")));
}

TEST(Bake, AdaptiveChoosesALevelByItsError) {
    const auto quads = [](const Shape& shape, const char* error) {
        Model model = modelFrom(modelOf({shape}));
        model.setSettings(0, Settings().set("pixelError", error));
        return collectStatistics(*reloaded(baked(model)).root).quads;
    };
    EXPECT_EQ(quads(plane(2, 2), "0.5"), 4U);
    EXPECT_GT(quads(torus(8, 6), "0.5"), 2 * quads(torus(8, 6), "2"));
}

TEST(Bake, SkinsTargetsColoursAndLabelsFollow) {
    Shape shape = plane();
    GltfBuilder gltf;
    std::vector<glm::u16vec4> joints;
    std::vector<glm::vec3> lifts;
    std::vector<float> labels;
    for (const glm::vec3& position : shape.positions) {
        shape.colors.emplace_back(position.x > 0 ? 1 : 0, 0, 0, 1);
        joints.emplace_back(position.x > 0 ? 1 : 0, 0, 0, 0);
        lifts.emplace_back(0, 0, position.x > 0 ? 2 : 0);
        labels.push_back(position.x > 0 ? 7 : 3);
    }
    Json primitive = gltf.addModel({shape});
    primitive["attributes"]["JOINTS_0"] = gltf.addAccessor(joints, "VEC4", 5123);
    primitive["attributes"]["WEIGHTS_0"] = gltf.addAccessor(std::vector<glm::vec4>(4, {1, 0, 0, 0}), "VEC4");
    primitive["attributes"]["_BATCHID"] = gltf.addAccessor(labels, "SCALAR");
    primitive["targets"] = {{{"POSITION", gltf.addAccessor(lifts, "VEC3")}}};
    gltf.json["accessors"].back().update({{"min", {0, 0, 0}}, {"max", {0, 0, 2}}});
    gltf.json["meshes"][0]["primitives"][0] = primitive;
    gltf.addRootNode({{"children", {gltf.add("nodes", Json::object())}}});
    gltf.json["nodes"][0]["skin"] = gltf.add("skins", {{"joints", {2, 1}}});
    Model model = tessellated(gltf, 4);
    model.setSettings(0, model.settings(0).set("curvature", "0"));

    const SavedFile file = saved(baked(model));
    const auto read = [&file](const char* name) { return file.numbers(file.primitive()["attributes"][name]); };
    ASSERT_EQ(read("POSITION").size(), 3U * 25);
    for (std::size_t v = 0; v < 25; ++v) {
        const double share = (read("POSITION")[3 * v] + 1) / 2;
        EXPECT_NEAR(read("COLOR_0")[4 * v], share, 1e-6);
        EXPECT_NEAR(read("TEXCOORD_0")[2 * v], share, 1e-6);
        EXPECT_NEAR(read("JOINTS_0")[4 * v] * read("WEIGHTS_0")[4 * v] +
                        read("JOINTS_0")[4 * v + 1] * read("WEIGHTS_0")[4 * v + 1],
                    share, 1e-6);
        EXPECT_NEAR(file.numbers(file.primitive()["targets"][0]["POSITION"])[3 * v + 2], 2 * share, 1e-6);
        EXPECT_THAT(read("_BATCHID")[v], testing::AnyOf(3, 7));
    }
}

TEST(Bake, AndDisplacementLeaveOtherNodesAlone) {
    GltfBuilder gltf = modelOf({plane(2, 2)}, unlit());
    gltf.addRootNode({{"mesh", 0}});
    gltf.addRootNode({{"mesh", 0}});
    Model model = tessellated(gltf, 3);
    displace(model, {0, 1}, 0.25);
    const ReadResult result = reloaded(baked(model));
    const auto heightOf = [&result](int node) {
        return geometriesOf(*result.nodes[node]).at(0)->getBoundingBox().zMax();
    };
    EXPECT_EQ(collectStatistics(*result.nodes[0]).quads, 36U);
    EXPECT_EQ(collectStatistics(*result.nodes[1]).quads, 4U);
    EXPECT_GT(heightOf(0), 0.1);
    EXPECT_GT(heightOf(1), 0.1);
    EXPECT_LT(heightOf(2), 1e-5);

    Model bare = modelFrom(modelOf({icosahedron()}));
    EXPECT_FAILURE(displace(bare, {0}, 0.1), "texture coordinates");
}
