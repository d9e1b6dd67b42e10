#include "support/Harness.h"
#include "support/Picture.h"

#include <osgTessera/Statistics.h>

using namespace fixtures;

namespace {

/// The width in pixels of the black on white that a row crosses, between two columns.
double inkInRow(const Picture& picture, int y, int from, int to) {
    double ink = 0;
    for (int x = from; x < to; ++x)
        ink += picture.at(x, y) == background ? 0 : 1 - picture.at(x, y).g / 255.0;
    return ink;
}

int inked(const Picture& picture) {
    return picture.count([](Color color) { return color != background && color != Color(255); });
}

/// Two quads that share their vertices, with a line between them only.
Shape splitPlane() {
    Shape shape = plane(2, 1);
    shape.outline = {1, 4};
    return shape;
}

std::string nameOf(const testing::TestParamInfo<const char*>& test) {
    return std::array{"Off", "Uniform", "Patches", "Adaptive"}.at(test.index);
}

class Outlines : public testing::TestWithParam<const char*> {
protected:
    osg::ref_ptr<osg::Node> model(const GltfBuilder& gltf, const std::string& options = {}) const {
        return read(gltf, GetParam() + (" " + options)).root;
    }

    Studio studio;
};

} // namespace

INSTANTIATE_TEST_SUITE_P(Render, Outlines,
                         testing::Values("tessellation=off", "tessellation=uniform level=5",
                                         "tessellation=uniform level=5 pipeline=patches", "tessellation=adaptive"),
                         nameOf);

TEST_P(Outlines, HaveTheirWidthAlongTheWholeEdgeAtAnyDistance) {
    for (const Shape& shape : {splitPlane(), splitPlane().withoutQuads()}) {
        for (const double width : {0.5, 1.5, 4.0, 9.0}) {
            const auto scene = model(modelOf({shape}, unlit()), "outlineWidth=" + std::to_string(width));
            for (const double distance : {0.05, 2.75, 9.0}) {
                const Picture picture = studio.perspective(scene.get(), {0.0003, 0, distance}, {0.0003, 0, 0});
                const int reach = std::min(100, static_cast<int>(274 / distance));
                for (int y = 100 - reach; y < 100 + reach; ++y)
                    ASSERT_NEAR(inkInRow(picture, y, 0, 200), width, width < 1 ? 0.26 : 0.05)
                        << "row " << y << " at " << distance;
            }
        }
    }
}

TEST_P(Outlines, KeepTheirWidthAtAGrazingAngleAndLeaveTheHorizonClean) {
    GltfBuilder gltf = modelOf({splitPlane()}, unlit());
    gltf.json["nodes"][0].update(
        {{"scale", {2000, 2000, 2000}}, {"rotation", {-std::sqrt(0.5), 0, 0, std::sqrt(0.5)}}});
    studio.viewer().getCamera()->setNearFarRatio(1e-5);
    const Picture picture = studio.perspective(model(gltf, "outlineWidth=3").get(), {0, 2, 0}, {0, 2, -10});
    for (int y = 101; y < 200; ++y)
        ASSERT_NEAR(inkInRow(picture, y, 0, 200), 3, 0.1) << "row " << y;
}

TEST_P(Outlines, AreAntiAliasedAndTakeTheirColor) {
    GltfBuilder gltf = modelOf({splitPlane()}, unlit());
    EXPECT_COLOR(studio.flat(model(gltf, "outlineWidth=6 outlineColor=#2080c0").get()).center(), 32, 128, 192);
    EXPECT_COLOR(studio.flat(model(gltf, "outlineWidth=6 outlineColor=#00000040").get()).center(), 191, 191, 191);
    gltf.json["nodes"][0]["rotation"] = {0, 0, std::sin(0.1), std::cos(0.1)};
    EXPECT_GT(studio.flat(model(gltf).get()).count([](Color color) { return color.g > 40 && color.g < 215; }), 150);
}

TEST_P(Outlines, ShowWholeInAConcaveCornerWhenOnlyOneFaceListsIt) {
    Shape corner;
    corner.addPolygon({{-1, -1, 1}, {0, -1, 0}, {0, 1, 0}, {-1, 1, 1}});
    corner.addPolygon({{0, -1, 0}, {1, -1, 1}, {1, 1, 1}, {0, 1, 0}});
    corner.outline = {1, 2};
    const Picture picture = studio.flat(model(modelOf({corner}, unlit()), "outlineWidth=4").get());
    for (int y = 0; y < 200; ++y)
        ASSERT_NEAR(inkInRow(picture, y, 0, 200), 4, 0.05);
}

TEST_P(Outlines, DoNotBleedThroughAThinWall) {
    GltfBuilder gltf = modelOf({box({-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, -0.002f}), plane()}, unlit());
    for (const char* alphaMode : {"OPAQUE", "BLEND"}) {
        gltf.json["materials"][0]["alphaMode"] = alphaMode;
        for (const double distance : {2.0, 50.0, 2000.0})
            EXPECT_EQ(inked(studio.perspective(model(gltf).get(), {0, 0, distance}, {}, 100 / distance)), 0);
    }
}

TEST_P(Outlines, StaySolidOnBlendedFaces) {
    Json material = unlit({1, 1, 1, 0.2f}, true);
    material["alphaMode"] = "BLEND";
    const Picture picture = studio.flat(
        model(modelOf({splitPlane(), box({-2, -2, -2}, {2, 2, -1}).withoutOutline()}, material), "outlineWidth=4")
            .get());
    EXPECT_COLOR(picture.center(), 0, 0, 0);
    EXPECT_COLOR(picture.at(50, 100), 255, 124, 255);
}

TEST_P(Outlines, DrawAQuadsDiagonalButNotAPairThatIsNoEdge) {
    Shape shape = plane();
    shape.outline = {1, 2};
    EXPECT_EQ(inked(studio.flat(model(modelOf({shape}, unlit())).get())), 0);
    shape.outline = {0, 3};
    const Picture picture = studio.flat(model(modelOf({shape}, unlit()), "outlineWidth=4").get());
    EXPECT_COLOR(picture.at(50, 149), 0, 0, 0);
    EXPECT_COLOR(picture.at(50, 50), 255, 255, 255);
}

TEST_P(Outlines, ToggleWithoutAReload) {
    const auto scene = model(modelOf({box()}, unlit()));
    const Picture on = studio.perspective(scene.get(), {3, 4, 5});
    EXPECT_GT(inked(on), 500);
    osgTessera::setSetting(*scene, "outline", "off");
    EXPECT_EQ(inked(studio.perspective(scene.get(), {3, 4, 5})), 0);
    osgTessera::setSetting(*scene, "outline", "on");
    EXPECT_EQ(studio.perspective(scene.get(), {3, 4, 5}).differing(on), 0);
}

TEST(Outline, FollowsTheCurvedSurface) {
    // The rim of a six-sided cap, seen from above: all ink lies on the circle, and none on the hexagon's chords.
    GltfBuilder gltf = modelOf({cylinderSide(6), cylinderCaps(6)}, unlit());
    gltf.json["nodes"][0]["rotation"] = {std::sqrt(0.5), 0, 0, std::sqrt(0.5)};
    const Picture picture = Studio().flat(read(gltf, "outlineWidth=4").root.get());
    int ink = 0;
    for (int y = 0; y < 200; ++y) {
        for (int x = 0; x < 200; ++x) {
            if (picture.at(x, y).r < 128) {
                ++ink;
                ASSERT_GT(std::hypot(x - 99.5, y - 99.5), 94);
            }
        }
    }
    EXPECT_NEAR(ink, 2 * 2 * osg::PI * 98, 120);
}

TEST(Outline, PrimitivesThatShareVerticesKeepTheirOwnLines) {
    Shape left = splitPlane().withoutQuads();
    left.triangles.resize(6);
    left.outline = {0, 3};
    GltfBuilder gltf;
    Json right = gltf.addModel({left}, unlit());
    right["indices"] = gltf.addIndices({1, 2, 5, 4, 1, 5});
    right["extensions"]["CESIUM_primitive_outline"]["indices"] = gltf.addIndices({2, 5});
    gltf.json["meshes"][0]["primitives"].push_back(right);
    const Picture picture = Studio().flat(read(gltf, "outlineWidth=4").root.get());
    EXPECT_NEAR(inkInRow(picture, 100, 0, 10), 2, 0.05);
    EXPECT_EQ(inkInRow(picture, 100, 10, 190), 0);
    EXPECT_NEAR(inkInRow(picture, 100, 190, 200), 2, 0.05);
}

TEST(Outline, IndicesOfAnyIntegerTypeAreRead) {
    for (int type = 5120; type <= 5125; ++type) {
        GltfBuilder gltf = modelOf({splitPlane()});
        const int accessor = type < 5122   ? gltf.addAccessor(std::vector<std::int8_t>{1, 4}, "SCALAR", type)
                             : type < 5124 ? gltf.addAccessor(std::vector<std::int16_t>{1, 4}, "SCALAR", type)
                                           : gltf.addAccessor(std::vector<std::int32_t>{1, 4}, "SCALAR", type);
        gltf.json["meshes"][0]["primitives"][0]["extensions"]["CESIUM_primitive_outline"]["indices"] = accessor;
        EXPECT_EQ(osgTessera::collectStatistics(*read(gltf).root).outlineEdges, 1U) << type;
    }
}

TEST(Outline, BadPairsWarnAndTheRestDraw) {
    Shape shape = splitPlane();
    shape.outline = {0, 97, 1, 4, 2};
    const ReadResult model = read(modelOf({shape}, unlit()));
    EXPECT_THAT(model.warnings,
                ElementsAre(HasSubstr("meshes[0].primitives[0]: outline index 97 is past the 6 vertices"),
                            HasSubstr("odd count")));
    Studio studio;
    EXPECT_EQ(studio.flat(model.root.get()).differing(studio.flat(read(modelOf({splitPlane()}, unlit())).root.get())),
              0);
}
