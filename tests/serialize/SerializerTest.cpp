#include "programs/Programs.h"
#include "support/ImageFiles.h"
#include "support/Picture.h"
#include "support/Rigs.h"
#include "support/Saved.h"

#include <osgTessera/Statistics.h>
#include <osgTessera/Tessellation.h>

#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

using namespace fixtures;
using namespace osgTessera;

namespace {

/// One of everything that has a record.
Model sampler() {
    GltfBuilder gltf;
    Json material{{"name", "a \"b\""}, {"extras", {{"list", {1, 2}}}}, {"emissiveFactor", {0.1, 0, 0}}};
    material["normalTexture"] =
        gltf.addTexture(pngFile(8, 8, [](glm::vec2 at) { return glm::vec4(0.5f + 0.5f * studNormal(at, 1), 1); }));
    material["normalTexture"]["extensions"]["KHR_texture_transform"] = {{"scale", {2, 3}}, {"rotation", 0.5}};
    Shape shape = plane(2, 2);
    shape.outlineQuads();
    gltf.addModel({shape}, gltf.displaced(material, heightPng(4, [](glm::vec2 at) { return at.x * at.y; }), 0.5f));
    gltf.json["nodes"][0]["extras"] = {{"id", 18446744073709551615ULL}, {"text", "{}"}, {"none", nullptr}};
    gltf.json["asset"]["copyright"] = "osgTessera";
    addSkin(gltf, 0, {shape});
    gltf.addModel({icosahedron().placed({2, 0, 0}, 0.2f)},
                  {{"extensions", {{"KHR_materials_clearcoat", {{"clearcoatFactor", 1}}}}}});
    addInstances(gltf, 3, {{0, 0, 0}, {0, 1, 0}});
    Model model = modelFrom(gltf);
    packTextures(model, {0}, PackedFormat::Dds);
    model.setSettings(0, Settings().set("tessellation", "uniform").set("level", "5").set("outlineColor", "#00ff00"));
    model.setRegion(0, Region{{{1, 2}}});
    return model;
}

void expectWhole(const osg::ref_ptr<osg::Node>& node, const std::string& source) {
    ASSERT_TRUE(node);
    Studio studio;
    const osg::ref_ptr<osg::Node> original = readFile(source).root;
    EXPECT_EQ(pictureAround(studio, *node, original->getBound())
                  .differing(pictureAround(studio, *original, original->getBound()), 3),
              0);
    EXPECT_EQ(saved(Model::fromScene(*node)).json["nodes"], saved(Model::fromScene(*original)).json["nodes"]);
}

} // namespace

TEST(Serializers, OurNodesPassThroughOsgbAndOsgt) {
    const TemporaryFolder folder;
    sampler().save(folder / "a.glb");
    for (const std::string name : {"a.osgb", "a.osgt"}) {
        SCOPED_TRACE(name);
        const Outcome there = run({"osgconv", folder / "a.glb", folder / name});
        expectWhole(osgDB::readRefNodeFile(folder / name), folder / "a.glb");
        const Outcome back = run({"osgconv", folder / name, folder / "b.glb"});
        EXPECT_THAT(there.errors + back.errors, IsEmpty());

        const SavedFile before(folder / "a.glb");
        const SavedFile after(folder / "b.glb");
        EXPECT_EQ(after.json["nodes"].size(), before.json["nodes"].size());
        EXPECT_EQ(Json(after.json["nodes"][0]), Json(before.json["nodes"][0]));
        EXPECT_EQ(after.json["nodes"][after.json["skins"][0]["joints"][1].get<int>()]["name"], "knee");
        EXPECT_EQ(after.json["asset"]["copyright"], "osgTessera");
        EXPECT_EQ(after.json["materials"][0]["extras"], before.json["materials"][0]["extras"]);
        EXPECT_THAT((std::array{after.image(0), after.image(1), after.image(2)}),
                    testing::UnorderedElementsAre(before.image(0), before.image(1), before.image(2)));
    }
}

TEST(Serializers, FilesOfEveryVersionStillOpen) {
    // A new version's files are this .glb, through osgconv.
    if (const char* file = std::getenv("TESSERA_WRITE_SAMPLE"))
        sampler().save(file);
    const std::string stem = TESSERA_SOURCE "/tests/serialize/version1";
    for (const char* extension : {".osgb", ".osgt"})
        expectWhole(osgDB::readRefNodeFile(stem + extension), stem + ".glb");
}

TEST(Serializers, ACutFileIsRefused) {
    const std::string whole = readBytes(TESSERA_SOURCE "/tests/serialize/version1.osgb");
    osgDB::ReaderWriter& reader = *osgDB::Registry::instance()->getReaderWriterForExtension("osgb");
    for (std::size_t size = whole.find("osgTessera::Mesh"); size < whole.size() - 200; size += 37) {
        std::istringstream stream(whole.substr(0, size));
        EXPECT_FALSE(reader.readNode(stream).validNode()) << size;
    }
}

TEST(Serializers, AConvertedModelKeepsItsLook) {
    SKIP_WITHOUT_CORPUS();
    const TemporaryFolder folder;
    const std::string spot = corpus() / "obj/Spot/spot_control_mesh.obj";
    ASSERT_EQ(run({"osgconv", spot + ".tessera", folder / "a.osgb"}).status, 0);
    const osg::ref_ptr<osg::Node> node = osgDB::readRefNodeFile(folder / "a.osgb");
    EXPECT_GT(collectStatistics(*node).quads, 100U);
    Studio studio;
    EXPECT_GT(studio.home(node.get()).covered(), 3000);
    EXPECT_GT(studio.trianglesDrawn(), 2 * collectStatistics(*node).triangles);
}

TEST(Serializers, TheCorpusGoesThroughOsgbAndBack) {
    SKIP_WITHOUT_CORPUS();
    const TemporaryFolder folder;
    Studio studio(96);
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    for (const std::filesystem::path& file : corpusFiles()) {
        SCOPED_TRACE(file);
        const ReadResult before = readFile(file);
        if (!before.root)
            continue;
        inputs.push_back(file);
        const std::string output = outputs.emplace_back(folder / (std::to_string(outputs.size()) + ".glb"));
        ASSERT_EQ(run({"osgconv", file, folder / "between.osgb"}).status, 0);
        ASSERT_EQ(run({"osgconv", folder / "between.osgb", output}).status, 0);
        const ReadResult after = readFile(output);
        ASSERT_TRUE(after.root) << after.error;

        const Statistics was = collectStatistics(*before.root);
        const Statistics is = collectStatistics(*after.root);
        EXPECT_EQ(std::tie(is.triangles, is.quads, is.outlineEdges, is.images),
                  std::tie(was.triangles, was.quads, was.outlineEdges, was.images));
        const osg::BoundingBoxd bounds = boundsOf(*before.root);
        if (bounds.valid()) {
            EXPECT_LE((boundsOf(*after.root)._min - bounds._min).length() +
                          (boundsOf(*after.root)._max - bounds._max).length(),
                      1e-5 * bounds.radius());
        }
        const osg::BoundingSphere sphere = before.root->getBound();
        const Picture expected = pictureAround(studio, *before.root, sphere);
        EXPECT_LE(pictureAround(studio, *after.root, sphere).differing(expected, 2), 2);
    }
    EXPECT_GT(inputs.size(), 175U);
    if (!hasValidator())
        return;
    const auto before = validatorErrors(inputs);
    const auto after = validatorErrors(outputs);
    for (std::size_t i = 0; i < after.size(); ++i)
        EXPECT_THAT(after[i], testing::IsSubsetOf(before[i])) << inputs[i];
}
