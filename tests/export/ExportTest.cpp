#include "programs/Programs.h"
#include "support/ImageFiles.h"
#include "support/Picture.h"
#include "support/Saved.h"

#include <osgTessera/Statistics.h>
#include <osgTessera/Tessellation.h>

#include <osg/AlphaFunc>
#include <osg/AutoTransform>
#include <osg/Billboard>
#include <osg/CullFace>
#include <osg/FrontFace>
#include <osg/LOD>
#include <osg/LightSource>
#include <osg/Material>
#include <osg/PositionAttitudeTransform>
#include <osg/Sequence>
#include <osg/Switch>
#include <osg/TexMat>
#include <osg/Texture2D>
#include <osg/ValueObject>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

#include <random>

using namespace fixtures;
using osg::ref_ptr;

namespace {

/// Eight vertices in two rows, in the XZ plane, which a camera along +Y sees from the front.
ref_ptr<osg::Geometry> ladder(GLenum mode = GL_QUADS, const std::vector<GLubyte>& indices = {0, 6, 7, 1}) {
    ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    auto* positions = new osg::Vec3dArray;
    auto* uvs = new osg::Vec2Array;
    for (const double x : {-0.9, -0.3, 0.3, 0.9}) {
        for (const double z : {-0.5, 0.5}) {
            positions->push_back({x, 0, z});
            uvs->push_back(osg::Vec2d(x / 2 + 0.5, z + 0.5));
        }
    }
    geometry->setVertexArray(positions);
    geometry->setTexCoordArray(0, uvs);
    geometry->addPrimitiveSet(new osg::DrawElementsUByte(mode, indices.size(), indices.data()));
    return geometry;
}

template <typename Group = osg::Group>
ref_ptr<Group> over(const std::vector<ref_ptr<osg::Node>>& children) {
    ref_ptr<Group> group = new Group;
    for (const ref_ptr<osg::Node>& child : children)
        group->addChild(child);
    return group;
}

ref_ptr<osg::Node> moved(const ref_ptr<osg::Node>& child, const osg::Matrixd& matrix) {
    const auto transform = over<osg::MatrixTransform>({child});
    transform->setMatrix(matrix);
    return transform;
}

Model exported(const osg::Node& scene) {
    Listener listener;
    return Model::fromScene(scene, {}, listener.task);
}

/// Unlit, so that fixed function and glTF must agree.
void expectSamePicture(const ref_ptr<osg::Node>& scene, int leastCovered = 1000, int tolerance = 2) {
    const ref_ptr<osg::Group> root = over({scene});
    root->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    auto* white = new osg::Material;
    white->setDiffuse(osg::Material::FRONT_AND_BACK, {1, 1, 1, 1});
    root->getStateSet()->setAttribute(white);
    Studio studio;
    const Picture expected = studio.flat(root.get());
    const Model model = exported(*root);
    saved(model);
    EXPECT_GE(expected.covered(), leastCovered);
    EXPECT_LE(studio.flat(reloaded(model, "tessellation=off").root.get()).differing(expected, tolerance),
              expected.covered() / 100);
}

ref_ptr<osg::Image> imageFrom(const TemporaryFolder& folder, const std::string& name, const std::string& bytes) {
    writeFile(folder / name, bytes);
    return osgDB::readRefImageFile(folder / name);
}

glm::vec4 lopsided(glm::vec2 at) {
    return {at.x, at.y * at.y, 0.3f, at.x > 0.7f ? 0 : 1};
}

} // namespace

TEST(Export, EveryPrimitiveTypeDrawsTheSame) {
    const std::vector<std::pair<GLenum, std::vector<GLubyte>>> sets{{GL_POINTS, {0, 3, 5}},
                                                                    {GL_LINES, {0, 7, 1, 2}},
                                                                    {GL_LINE_STRIP, {0, 3, 4, 7}},
                                                                    {GL_LINE_LOOP, {0, 3, 6}},
                                                                    {GL_TRIANGLES, {0, 2, 1, 4, 7, 6}},
                                                                    {GL_TRIANGLE_STRIP, {1, 0, 3, 2, 2, 5, 5, 4, 7}},
                                                                    {GL_TRIANGLE_FAN, {0, 6, 7, 5, 3}},
                                                                    {GL_QUADS, {0, 2, 3, 1, 4, 5, 7, 6}},
                                                                    {GL_QUAD_STRIP, {1, 0, 3, 2, 5, 4}},
                                                                    {GL_POLYGON, {0, 2, 4, 7, 3}},
                                                                    {GL_TRIANGLES_ADJACENCY, {0, 1, 6, 1, 3, 1}},
                                                                    {GL_LINES_ADJACENCY, {1, 0, 7, 6}}};
    for (const auto& [mode, indices] : sets) {
        SCOPED_TRACE(mode);
        const ref_ptr<osg::Geometry> geometry = ladder(mode, indices);
        geometry->getOrCreateStateSet()->setMode(GL_CULL_FACE, osg::StateAttribute::ON);
        geometry->setUseDisplayList(false);
        expectSamePicture(moved(geometry, osg::Matrixd::translate(0.003, 0, 0.002)), 3);
    }
    EXPECT_EQ(osgTessera::collectStatistics(*reloaded(exported(*ladder(GL_QUAD_STRIP, {1, 0, 3, 2, 5, 4}))).root).quads,
              2U);
}

TEST(Export, BindingsKeepTheirColours) {
    for (const auto binding :
         {osg::Array::BIND_OVERALL, osg::Array::BIND_PER_PRIMITIVE_SET, osg::Array::BIND_PER_VERTEX}) {
        const ref_ptr<osg::Geometry> geometry = ladder(GL_QUADS, {0, 2, 3, 1});
        geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLE_STRIP, 2, 4));
        auto* colors = new osg::Vec4ubArray;
        for (unsigned char i = 0; i < 8; ++i)
            colors->push_back(binding == osg::Array::BIND_PER_VERTEX ? osg::Vec4ub(100 + i, 50, 200, 255)
                                                                     : osg::Vec4ub(200 - 90 * i, 100, 30, 255));
        geometry->setColorArray(colors, binding);
        geometry->setNormalArray(new osg::Vec3Array(1), osg::Array::BIND_OVERALL);
        expectSamePicture(geometry);
    }
}

TEST(Export, AnyAffineTransformPutsPointsWhereTheyWere) {
    std::mt19937 random(3);
    const auto number = [&random] { return static_cast<double>(random() % 2001) / 500 - 2; };
    const ref_ptr<osg::Group> root = new osg::Group;
    const ref_ptr<osg::Geometry> triangle = ladder(GL_TRIANGLES, {0, 6, 3});
    triangle->setVertexArray(
        new osg::Vec3Array(7, std::array<osg::Vec3, 7>{{{1, 2, 3}, {}, {}, {0, 1, 0}, {}, {}, {-1, 0, 2}}}.data()));
    for (int i = 0; i < 40; ++i) {
        osg::Matrixd matrix;
        for (int cell = 0; cell < 12; ++cell)
            matrix(cell / 3, cell % 3) = cell / 3 < i % 8 - 4 ? 0 : number();
        const auto posed = over<osg::PositionAttitudeTransform>({moved(triangle, matrix)});
        posed->setAttitude(osg::Quat(number(), osg::Vec3d(1, number(), number())));
        posed->setPivotPoint({number(), 0, 1});
        posed->setScale({number(), 2, 3});
        root->addChild(posed);
    }
    const Model model = exported(*root);
    EXPECT_EQ(saved(model).json["meshes"].size(), 1U);
    const std::vector<Triangle> expected = trianglesOf(*root);
    const std::vector<Triangle> found = trianglesOf(*reloaded(model).root);
    ASSERT_EQ(found.size(), 40U);
    for (std::size_t i = 0; i < 3 * found.size(); ++i)
        EXPECT_LT(distance(found[i / 3][i % 3], expected[i / 3][i % 3]), 1e-5) << i / 3;
}

TEST(Export, CullingShowsTheSameSides) {
    for (int bits = 0; bits < 8; ++bits) {
        const ref_ptr<osg::Geometry> geometry = ladder(GL_TRIANGLES, {0, 2, 1, 4, 7, 6});
        osg::StateSet& state = *geometry->getOrCreateStateSet();
        state.setAttributeAndModes(new osg::CullFace((bits & 1) != 0 ? osg::CullFace::FRONT : osg::CullFace::BACK));
        state.setAttribute(
            new osg::FrontFace((bits & 2) != 0 ? osg::FrontFace::CLOCKWISE : osg::FrontFace::COUNTER_CLOCKWISE));
        expectSamePicture(moved(geometry, osg::Matrixd::scale((bits & 4) != 0 ? -1 : 1, 1, 1)));
    }
}

TEST(Export, TexturesKeepTheirPlaceTheirAlphaAndTheirFiles) {
    const TemporaryFolder folder;
    const std::string jpeg = jpegFile(64, 64, lopsided);
    const ref_ptr<osg::Image> changed = imageFrom(folder, "changed.png", pngFile(64, 64, lopsided));
    changed->flipHorizontal();
    const std::string blocks = ddsFile({1, "DXT1"}, 64, 1, [](glm::vec2 at, unsigned) { return lopsided(at); });
    for (const ref_ptr<osg::Image>& image :
         {imageFrom(folder, "a.jpg", jpeg), changed, imageFrom(folder, "a.dds", blocks)}) {
        const ref_ptr<osg::Geometry> geometry = ladder();
        const ref_ptr<osg::Group> group = over({geometry});
        osg::StateSet& state = *group->getOrCreateStateSet();
        auto* texture = new osg::Texture2D(image);
        texture->setWrap(osg::Texture::WRAP_S, osg::Texture::MIRROR);
        texture->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
        texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
        state.setTextureAttributeAndModes(0, texture);
        state.setAttributeAndModes(new osg::AlphaFunc(osg::AlphaFunc::GREATER, 0.5f));
        expectSamePicture(group, 1000, 4);
        state.setTextureAttribute(
            0, new osg::TexMat(osg::Matrix::scale(1.5, 0.5, 1) * osg::Matrix::rotate(0.3, osg::Z_AXIS) *
                               osg::Matrix::translate(0.1, 0.2, 0)));
        expectSamePicture(group, 1000, 4);
        EXPECT_EQ(saved(exported(*group)).image(0) == jpeg, image->getFileName().ends_with(".jpg"));
    }
}

TEST(Export, MaterialsBecomePbr) {
    const ref_ptr<osg::Geometry> geometry = ladder();
    auto* material = new osg::Material;
    material->setName("paint");
    material->setDiffuse(osg::Material::FRONT_AND_BACK, {1, 0.5f, 0, 0.25f});
    material->setSpecular(osg::Material::FRONT_AND_BACK, {1, 1, 1, 1});
    material->setShininess(osg::Material::FRONT_AND_BACK, 30);
    material->setEmission(osg::Material::FRONT_AND_BACK, {0, 0, 1, 1});
    geometry->getOrCreateStateSet()->setAttribute(new osg::Material);
    const ref_ptr<osg::Group> root = over({geometry});
    root->getOrCreateStateSet()->setAttribute(material, osg::StateAttribute::OVERRIDE);
    root->getStateSet()->setMode(GL_BLEND, osg::StateAttribute::ON);
    Json json = saved(exported(*root)).json["materials"][0];
    EXPECT_NEAR(std::exchange(json["pbrMetallicRoughness"]["baseColorFactor"][1], 0), 0.214, 1e-3);
    EXPECT_EQ(json, R"({"name":"paint","alphaMode":"BLEND","doubleSided":true,"emissiveFactor":[0,0,1],
        "pbrMetallicRoughness":{"baseColorFactor":[1,0,0,0.25],"metallicFactor":0,"roughnessFactor":0.5}})"_json);
}

TEST(Export, SwitchesSequencesAndLodsShowWhatTheyShowed) {
    const ref_ptr<osg::Node> left = ladder(GL_QUADS, {0, 2, 3, 1});
    const ref_ptr<osg::Node> right = ladder(GL_QUADS, {4, 6, 7, 5});
    const auto chooser = over<osg::Switch>({left, right});
    chooser->setSingleChildOn(1);
    expectSamePicture(chooser);
    EXPECT_EQ(saved(exported(*chooser)).json["meshes"].size(), 2U);
    const auto frames = over<osg::Sequence>({left, right});
    frames->setValue(1);
    expectSamePicture(frames);

    const auto lod = over<osg::LOD>({right, left, ladder(GL_QUADS, {2, 4, 5, 3})});
    lod->setRange(0, 50, 1000);
    lod->setRange(1, 0, 50);
    lod->setRange(2, 0, 1000);
    expectSamePicture(lod);
    const Json nodes = saved(exported(*lod)).json["nodes"];
    const Json& highest = nodes[nodes[0]["children"][0].get<int>()];
    ASSERT_EQ(highest["extensions"]["MSFT_lod"]["ids"].size(), 1U);
    EXPECT_EQ(nodes[highest["extensions"]["MSFT_lod"]["ids"][0].get<int>()]["children"].size(), 2U);
    EXPECT_NEAR(highest["extras"]["MSFT_screencoverage"][0].get<double>() /
                    highest["extras"]["MSFT_screencoverage"][1].get<double>(),
                400, 1);
}

TEST(Export, NamesAndValuesStayAndLossesAreNamed) {
    const ref_ptr<osg::Group> root = over({over<osg::Billboard>({}), new osg::LightSource, ladder()});
    root->setName("T\xFCr \"1\"");
    root->setUserValue("text", std::string("[1]"));
    root->setUserValue("mass", 0.1f);
    root->setUserValue("at", osg::Vec3d(1, 2, 3));
    root->setUserValue("broken", NAN);
    root->getChild(1)->setName("lamp");
    root->getChild(2)->getOrCreateStateSet()->setAttribute(new osg::Program);
    Listener listener;
    const Json node = saved(Model::fromScene(*root, {}, listener.task)).json["nodes"][0];
    EXPECT_EQ(node["name"], "Tür \"1\"");
    EXPECT_EQ(node["extras"], R"({"text":"[1]","mass":0.1,"at":[1,2,3]})"_json);
    EXPECT_THAT(listener.warnings,
                testing::UnorderedElementsAre(HasSubstr("Billboard"), HasSubstr("LightSource \"lamp\""),
                                              HasSubstr("Program"), HasSubstr("user object")));
}

TEST(Export, AConvertedModelGoesOutWithItsQuadsAndSettings) {
    const ref_ptr<osg::Group> root = over({ladder()});
    osgTessera::convertSubgraph(*root);
    osgTessera::setSetting(*root, "level", "7");
    const ReadResult result = reloaded(exported(*root));
    EXPECT_EQ(osgTessera::collectStatistics(*result.root).quads, 1U);
    EXPECT_EQ(osgTessera::effectiveSettings(*geometriesOf(*result.root).at(0)).text(osgTessera::Setting::Level), "7");
}

TEST(Export, StockProgramsWriteItAndAssimpOpensIt) {
    const TemporaryFolder folder;
    const ref_ptr<osg::Geometry> geometry = ladder();
    geometry->getOrCreateStateSet()->setTextureAttributeAndModes(
        0, new osg::Texture2D(imageFrom(folder, "a.png", pngFile(8, 8, lopsided))));
    ASSERT_TRUE(osgDB::writeNodeFile(*over<osg::Geode>({geometry}), folder / "a.osgb"));
    for (const std::string name : {"b.glb", "c.gltf"}) {
        ASSERT_EQ(run({"osgconv", folder / "a.osgb", folder / name}).status, 0);
        EXPECT_THAT(run({"assimp", "info", folder / name}).output,
                    AllOf(testing::ContainsRegex("Faces: +2\n"), HasSubstr("Texture Refs")));
    }
    ASSERT_EQ(run({"tessera", "convert", showcaseFile, folder / "all.glb", "--pack", "dds", "--outlines", "30",
                   "--quads", "--set", "level=2", "--bake"})
                  .status,
              0);
    EXPECT_EQ(run({"assimp", "info", folder / "all.glb"}).status, 0);
}
