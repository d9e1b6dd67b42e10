#include "support/ImageFiles.h"
#include "support/Picture.h"
#include "support/Saved.h"

#include <osgTessera/Appearance.h>
#include <osgTessera/Parts.h>
#include <osgTessera/Statistics.h>

#include <osgDB/ReadFile>

using namespace fixtures;
using namespace osgTessera;

namespace {

/// The model as it is read, and after an export.
std::array<ReadResult, 2> bothWays(const GltfBuilder& gltf) {
    const Model exported = Model::fromScene(*read(gltf).root);
    saved(exported);
    return {read(gltf), reloaded(exported)};
}

std::string b3dmOf(const std::string& glb, std::string features) {
    features.resize((features.size() + 7) / 8 * 8 + 4, ' ');
    const std::array<std::uint32_t, 6> header{1, static_cast<std::uint32_t>(28 + features.size() + glb.size()),
                                              static_cast<std::uint32_t>(features.size())};
    return "b3dm" + std::string(reinterpret_cast<const char*>(header.data()), sizeof header) + features + glb;
}

} // namespace

TEST(SceneExtensions, VariantsSwitchAtRunTime) {
    GltfBuilder gltf = modelOf({plane()}, unlit({1, 0, 0, 1}));
    gltf.json["extensions"]["KHR_materials_variants"]["variants"] = {{{"name", "green"}}, {{"name", "plain"}}};
    const Json mapping{{"material", gltf.add("materials", unlit({0, 1, 0, 1}))}, {"variants", {0}}};
    gltf.json["meshes"][0]["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"].push_back(mapping);
    Studio studio;
    EXPECT_COLOR(studio.flat(read(gltf, "variant=green").root.get()).center(), 0, 255, 0);
    for (const ReadResult& model : bothWays(gltf)) {
        EXPECT_THAT(variantsOf(*model.root), ElementsAre("green", "plain"));
        setVariant(*model.root, "green");
        EXPECT_COLOR(studio.flat(model.root.get()).center(), 0, 255, 0);
        setVariant(*model.root, "plain");
        EXPECT_COLOR(studio.flat(model.root.get()).center(), 255, 0, 0);
    }
}

TEST(SceneExtensions, ACameraGivesItsView) {
    GltfBuilder gltf = modelOf({plane()}, unlit());
    gltf.add("cameras", {{"type", "perspective"}, {"perspective", {{"yfov", std::numbers::pi / 2}, {"znear", 0.1}}}});
    gltf.addRootNode({{"camera", 0}, {"translation", {1, 0, 2}}});
    for (const ReadResult& model : bothWays(gltf)) {
        const Camera camera = camerasOf(*model.root).at(0);
        const osg::Vec3d corner = osg::Vec3d(-1, 0, 1) * camera.viewMatrix() * camera.projection(2);
        EXPECT_NEAR(corner.x(), -0.5, 1e-6);
        EXPECT_NEAR(corner.y(), 0.5, 1e-6);
    }
}

TEST(SceneExtensions, ASpotLightReachesItsConeAndItsRange) {
    GltfBuilder gltf = modelOf(
        {plane()}, {{"pbrMetallicRoughness", {{"metallicFactor", 0}, {"baseColorFactor", {0.2, 0.2, 0.2, 1}}}}});
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"].push_back(
        {{"type", "spot"}, {"color", {1, 0, 0}}, {"intensity", 4}, {"spot", {{"outerConeAngle", 0.4}}}});
    gltf.addRootNode({{"translation", {0.5, 0, 1}}, {"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
    Studio studio;
    const auto redness = [&](const ReadResult& model, int x) {
        const Color color = studio.flat(model.root.get()).at(x, 100);
        return color.r - color.g;
    };
    for (const ReadResult& model : bothWays(gltf)) {
        EXPECT_GT(redness(model, 150), 30);
        EXPECT_LT(redness(model, 100), 2);
    }
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"][0]["range"] = 0.9;
    EXPECT_LT(redness(read(gltf), 150), 2);
}

TEST(SceneExtensions, LevelsOfDetailSwitchByCoverage) {
    GltfBuilder gltf = modelOf({plane()}, unlit({1, 0, 0, 1}));
    const int coarse = gltf.add("nodes", {{"mesh", gltf.addMesh({plane()}, unlit({0, 1, 0, 1}))}});
    gltf.json["nodes"][0]["extensions"]["MSFT_lod"]["ids"] = {coarse};
    gltf.json["nodes"][0]["extras"]["MSFT_screencoverage"] = {0.1, 0.0001};
    Studio studio(1080);
    for (const ReadResult& model : bothWays(gltf)) {
        EXPECT_COLOR(studio.perspective(model.root.get(), {0, 0, 4}).center(), 255, 0, 0);
        EXPECT_COLOR(studio.perspective(model.root.get(), {0, 0, 80}).center(), 0, 255, 0);
    }
}

TEST(SceneExtensions, ATileAtTheEarthsRadiusDrawsAsAtTheOrigin) {
    const TemporaryFolder folder;
    GltfBuilder gltf = modelOf({box(glm::vec3(-0.3f), glm::vec3(0.3f))}, Json::object());
    Studio studio;
    const glm::dvec3 eye(0.7, 0.9, 1.3);
    const Picture expected = studio.perspective(read(gltf).root.get(), eye);
    writeFile(folder / "a.b3dm",
              b3dmOf(gltf.glb(), R"({"BATCH_LENGTH":0,"RTC_CENTER":[4000000.123,900000.456,4800000.789]})"));
    gltf.json["extensions"]["CESIUM_RTC"]["center"] = {4000000.123, 900000.456, 4800000.789};
    writeFile(folder / "b.glb", gltf.glb());
    const glm::dvec3 center(4000000.123, 4800000.789, -900000.456);
    for (const char* name : {"a.b3dm", "b.glb"}) {
        const osg::ref_ptr<osg::Node> tile = osgDB::readRefNodeFile(folder / name);
        ASSERT_TRUE(tile);
        EXPECT_LE(studio.perspective(tile.get(), center + eye, center).differing(expected, 3), 4) << name;
    }
}

TEST(SceneExtensions, EdgeVisibilityDrawsHardEdgesAlwaysAndSilhouettesAtTheRim) {
    const auto darkPixels = [](const Shape& shape, std::uint8_t fourEdges) {
        GltfBuilder gltf = modelOf({shape.withoutQuads()}, unlit());
        const int edges = gltf.addAccessor(std::vector((shape.triangles.size() + 3) / 4, fourEdges), "SCALAR", 5121);
        gltf.json["meshes"][0]["primitives"][0]["extensions"]["EXT_mesh_primitive_edge_visibility"]["visibility"] =
            edges;
        if (fourEdges == 0x55) {
            // Two normals for each silhouette edge: those of the faces on its sides.
            std::vector<glm::vec3> normals;
            const auto faceNormal = [&shape](std::uint32_t a, std::uint32_t b) {
                for (std::size_t i = 0; i < shape.triangles.size(); ++i) {
                    const std::size_t face = i / 3 * 3;
                    if (shape.triangles[i] == a && shape.triangles[face + (i + 1) % 3] == b)
                        return normalize(shape.positions[a] + shape.positions[b] +
                                         shape.positions[shape.triangles[face + (i + 2) % 3]]);
                }
                return glm::vec3(0);
            };
            for (std::size_t i = 0; i < shape.triangles.size(); ++i) {
                const std::uint32_t next = shape.triangles[i / 3 * 3 + (i + 1) % 3];
                normals.insert(normals.end(),
                               {faceNormal(shape.triangles[i], next), faceNormal(next, shape.triangles[i])});
            }
            const int accessor = gltf.addAccessor(normals, "VEC3");
            gltf.json["meshes"][0]["primitives"][0]["extensions"]["EXT_mesh_primitive_edge_visibility"]
                     ["silhouetteNormals"] = accessor;
        }
        const Picture picture = Studio().perspective(read(gltf, "outlineWidth=4").root.get(), {1, 2, 3}, {}, 35);
        std::array<int, 2> counts{}; // in the middle, and around it
        for (int i = 0; i < 200 * 200; ++i)
            counts[std::hypot(i % 200 - 100, i / 200 - 100) < 55 ? 0 : 1] += picture.at(i % 200, i / 200).r < 100;
        return counts;
    };
    EXPECT_THAT(darkPixels(icosahedron(), 0), ElementsAre(0, 0));
    EXPECT_THAT(darkPixels(icosahedron(), 0x55), ElementsAre(0, testing::Gt(400)));
    EXPECT_THAT(darkPixels(icosahedron(), 0xAA), ElementsAre(testing::Gt(400), testing::Gt(400)));
}

TEST(MaterialExtensions, EachChangesThePictureAndSurvivesExport) {
    const Json base{{"pbrMetallicRoughness",
                     {{"metallicFactor", 0}, {"roughnessFactor", 0.4}, {"baseColorFactor", {0.1, 0.2, 0.1, 1}}}},
                    {"emissiveFactor", {0.02, 0, 0}}};
    const Json extensions = Json::parse(R"({
        "pbrSpecularGlossiness": {"diffuseFactor": [0.5, 0, 0, 1], "glossinessFactor": 0.6},
        "emissive_strength": {"emissiveStrength": 9}, "ior": {"ior": 2.4}, "specular": {"specularFactor": 0},
        "clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.2},
        "sheen": {"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.5},
        "anisotropy": {"anisotropyStrength": 1}, "iridescence": {"iridescenceFactor": 1, "iridescenceIor": 2},
        "transmission": {"transmissionFactor": 1}})");
    Studio studio(100);
    const auto ballOf = [](Json material) {
        GltfBuilder gltf;
        material["normalTexture"] = gltf.addTexture(solidPng({0.5, 0.5, 1, 1})); // which anisotropy needs
        gltf.addModel({sphere(24, 12).withoutQuads()}, material);
        return gltf;
    };
    const Picture plain = studio.flat(read(ballOf(base)).root.get());
    for (const auto& [name, values] : extensions.items()) {
        Json material = base;
        material["extensions"]["KHR_materials_" + name] = values;
        const auto models = bothWays(ballOf(material));
        const Picture picture = studio.flat(models[0].root.get());
        EXPECT_GT(picture.differing(plain, 4), 150) << name;
        EXPECT_EQ(picture.differing(studio.flat(models[1].root.get()), 1), 0) << name;
        EXPECT_THAT(models[0].warnings, IsEmpty());
    }
}

TEST(MaterialExtensions, GlassShowsWhatIsBehindItByBeersLaw) {
    Json glass = Json::parse(R"({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}, "extensions": {
        "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_specular": {"specularFactor": 0},
        "KHR_materials_volume": {"thicknessFactor": 0.2, "attenuationDistance": 0.1, "attenuationColor": [1, 0.5, 0.8]}}})");
    GltfBuilder gltf = modelOf({plane()}, glass);
    gltf.addModel({plane().placed({0, 0, -1}, 1)}, unlit({0.5, 0.5, 0.5, 1}));
    EXPECT_PRED3(isNear, Studio().flat(read(gltf).root.get()).center(),
                 Color(srgbByte(0.5), srgbByte(0.125), srgbByte(0.32)), 8);
}

TEST(MaterialExtensions, AMirrorShowsTheHostsEnvironment) {
    const osg::ref_ptr<osg::Image> sky = new osg::Image;
    sky->allocateImage(64, 32, 1, GL_RGB, GL_FLOAT);
    for (unsigned i = 0; i < 64 * 32; ++i)
        sky->setColor(i < 64 * 16 ? osg::Vec4(0, 0.5, 0, 1) : osg::Vec4(0, 0, 0.5, 1), i % 64, i / 64);
    const ReadResult ball = read(modelOf({sphere(24, 12)}, {{"pbrMetallicRoughness", {{"roughnessFactor", 0.05}}}}));
    Environment(*sky).applyTo(*ball.root);
    const Picture picture = Studio().flat(ball.root.get());
    EXPECT_PRED3(isNear, picture.at(100, 40), Color(0, 0, srgbByte(0.5)), 12);
    EXPECT_PRED3(isNear, picture.at(100, 160), Color(0, srgbByte(0.5), 0), 12);
}

TEST(SceneExtensions, ALevelWithNoTransformStandsWhereTheHighestDoes) {
    for (const float bakedIn : {0.0f, 5.0f}) {
        GltfBuilder gltf = modelOf({plane()});
        const int coarse = gltf.add("nodes", {{"mesh", gltf.addMesh({plane().placed({bakedIn, 0, 0}, 1)})}});
        gltf.json["nodes"][0]["translation"] = {5, 0, 0};
        gltf.json["nodes"][0]["extensions"]["MSFT_lod"]["ids"] = {coarse};
        EXPECT_NEAR(read(gltf).nodes[coarse]->getBound().center().x(), 5, 1e-5) << bakedIn;
    }
}

TEST(SceneExtensions, AnEditOfANodeReachesItsLowerLevels) {
    GltfBuilder gltf;
    const int coarse = gltf.add("nodes", {{"mesh", gltf.addMesh({icosahedron()})}});
    const int fine = gltf.add("nodes", {{"name", "rock"}, {"mesh", gltf.addMesh({icosahedron()})}});
    gltf.json["nodes"][fine]["extensions"]["MSFT_lod"]["ids"] = {coarse};
    const int top = gltf.addRootNode({{"children", {fine}}});
    Model model = modelFrom(gltf);
    EXPECT_THAT(model.nodesNamed("rock"), ElementsAre(fine, coarse));
    EXPECT_THAT(model.roots(), ElementsAre(top));

    addOutlines(model, {fine}, 10);
    model.setSettings(top, Settings().set("tessellation", "uniform").set("level", "2"));
    bake(model, {top});
    const Statistics counts = collectStatistics(*reloaded(model).nodes[coarse]);
    EXPECT_EQ(counts.triangles, 80U);
    EXPECT_EQ(counts.outlineEdges, 60U);
}
