#include "support/Pipelines.h"

#include <osgTessera/Statistics.h>
#include <osgTessera/Tessellation.h>

#include <osg/Geode>
#include <osg/Material>
#include <osg/Program>
#include <osg/ShapeDrawable>
#include <osg/Switch>
#include <osg/Texture2D>
#include <osgDB/ReadFile>
#include <osgDB/Registry>

using namespace fixtures;
using namespace osgTessera;

namespace {

osg::ref_ptr<osg::Node> readThroughPseudoLoader(const std::filesystem::path& file, const std::string& options) {
    osgDB::Registry::instance()->getLibraryFilePathList().push_front(TESSERA_LIBRARIES);
    const osg::ref_ptr<osgDB::Options> parsed = new osgDB::Options(options);
    return osgDB::readRefNodeFile(file.string() + ".tessera", parsed.get());
}

/// A textured ball with a material from above, a box with one colour, an unlit cone, and a line.
osg::ref_ptr<osg::Group> ordinaryScene() {
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    std::ranges::copy(std::array<unsigned char, 8>{250, 120, 20, 255, 20, 200, 250, 255}, image->data());
    const osg::ref_ptr<osg::Material> material = new osg::Material;
    material->setDiffuse(osg::Material::FRONT_AND_BACK, {0.9f, 0.7f, 0.8f, 1});
    material->setEmission(osg::Material::FRONT_AND_BACK, {0.1f, 0.2f, 0, 1});

    const osg::ref_ptr<osg::Geode> ball = new osg::Geode;
    ball->addDrawable(new osg::ShapeDrawable(new osg::Sphere({-1.5f, 0, 0}, 1)));
    ball->getOrCreateStateSet()->setAttribute(material);
    ball->getChild(0)->getOrCreateStateSet()->setTextureAttributeAndModes(0, new osg::Texture2D(image));
    const osg::ref_ptr<osg::ShapeDrawable> cube = new osg::ShapeDrawable(new osg::Box({1, 0, 0}, 1.2f));
    cube->setColor({0.2f, 0.9f, 0.3f, 1});
    cube->addPrimitiveSet(new osg::DrawArrays(GL_LINES, 0, 2));
    const osg::ref_ptr<osg::ShapeDrawable> cone = new osg::ShapeDrawable(new osg::Cone({0, 0, 1.5f}, 0.5f, 1));
    cone->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    const osg::ref_ptr<osg::Switch> choice = new osg::Switch;
    choice->addChild(new osg::ShapeDrawable(new osg::Sphere({}, 3)), false);
    choice->addChild(cone, true);

    osg::ref_ptr<osg::Group> root = new osg::Group;
    for (osg::Node* child : std::initializer_list<osg::Node*>{ball, cube, choice})
        root->addChild(child);
    return root;
}

IN_EVERY_PIPELINE(Conversion);

} // namespace

TEST_P(Conversion, KeepsTheLook) {
    Studio studio;
    const Picture expected = studio.perspective(ordinaryScene().get(), {3, 3, 7});
    const osg::ref_ptr<osg::Group> scene = ordinaryScene();
    EXPECT_THAT(convertSubgraph(*scene), IsEmpty());
    EXPECT_EQ(trianglesOf(*scene).size(), trianglesOf(*ordinaryScene()).size());
    EXPECT_EQ(collectStatistics(*scene).triangles, trianglesOf(*scene).size());
    for (const char* mode : {"off", "uniform"}) {
        setOwnSettings(*scene, Settings().set("tessellation", mode).set("pipeline", GetParam()).set("curvature", "0"));
        EXPECT_LT(studio.perspective(scene.get(), {3, 3, 7}).meanDifference(expected), 1) << mode;
    }
}

TEST(Convert, LeavesWhatItCannotMatchAndSaysWhy) {
    const osg::ref_ptr<osg::Group> scene = ordinaryScene();
    const osg::ref_ptr<osg::Program> program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, "void main() {}"));
    const osg::ref_ptr<osg::Node> cube = scene->getChild(1);
    cube->setName("cube");
    cube->getOrCreateStateSet()->setAttribute(program);
    EXPECT_THAT(convertSubgraph(*scene), ElementsAre(AllOf(HasSubstr("\"cube\""), HasSubstr("shader program"))));
    EXPECT_EQ(scene->getChild(1), cube);
}

TEST(PseudoLoader, KeepsAnObjClosedAcrossItsGroupsAndItsQuadsQuads) {
    const TemporaryFolder folder;
    writeFile(folder / "prism.obj", "v -1 -1 -1\nv 2 -1 -1\nv -1 2 -1\nv -1 -1 1\nv 2 -1 1\nv -1 2 1\n"
                                    "g sides\nf 1 2 5 4\nf 2 3 6 5\nf 3 1 4 6\ng caps\nf 1 3 2\nf 4 5 6\n");
    const osg::ref_ptr<osg::Node> model = readThroughPseudoLoader(folder / "prism.obj", "tessellation=uniform level=6");
    ASSERT_TRUE(model);
    EXPECT_EQ(collectStatistics(*model).quads, 3U);
    Studio studio;
    for (const glm::dvec3 target : {glm::dvec3(1, 1, 0), glm::dvec3(-1, -1, 1), glm::dvec3(0, 1, -1)})
        EXPECT_EQ(studio.perspective(model.get(), {}, target, 120).count(background), 0);
    EXPECT_FALSE(readThroughPseudoLoader(folder / "prism.obj", "level=0"));
}

TEST(PseudoLoader, SpotKeepsItsQuadsAndItsLook) {
    SKIP_WITHOUT_CORPUS();
    const std::filesystem::path spot = corpus() / "obj/Spot/spot_quadrangulated.obj";
    const osg::ref_ptr<osg::Node> model = readThroughPseudoLoader(spot, "");
    EXPECT_EQ(collectStatistics(*model).quads, 2928U);
    Studio studio(400);
    const Picture expected = studio.perspective(osgDB::readRefNodeFile(spot).get(), {2, 1, -2});
    EXPECT_LT(studio.perspective(model.get(), {2, 1, -2}).meanDifference(expected), 3);
    EXPECT_GT(collectDrawCounts(*model).refinedMeshlets, 0U);
}
