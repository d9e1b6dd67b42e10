#include "scene/Query.h"
#include "support/ImageFiles.h"
#include "support/Pipelines.h"
#include "support/Rigs.h"

#include <osgTessera/LiveHeights.h>
#include <osgTessera/Tessellation.h>

#include <osg/KdTree>
#include <osgSim/ElevationSlice>
#include <osgSim/HeightAboveTerrain>
#include <osgSim/LineOfSight>
#include <osgUtil/PolytopeIntersector>
#include <osgUtil/RayIntersector>

#include <random>

using namespace fixtures;
using namespace osgTessera;

namespace {

float swell(glm::vec2 uv) {
    return 0.5f + 0.5f * std::sin(9 * uv.x) * std::cos(7 * uv.y);
}

GltfBuilder swellingGround(unsigned cells = 4) {
    GltfBuilder gltf;
    gltf.addModel({ground(cells, 10)},
                  gltf.displaced({{"pbrMetallicRoughness", {{"metallicFactor", 0}}}}, heightPng(256, swell), 2));
    return gltf;
}

double groundAt(osg::Node& root, double x, double z) {
    return firstHit(root, {x, 50, z}, {x, -50, z}).value_or(glm::dvec3(NAN)).y;
}

const scene::PrimitiveDrawable& drawableOf(const ReadResult& model) {
    return static_cast<scene::PrimitiveDrawable&>(*geometriesOf(*model.root).at(0));
}

IN_EVERY_PIPELINE(Live);

} // namespace

TEST(Query, StockIntersectorsMeetTheDisplacedSurfaceWithNoContext) {
    for (const bool hasKdTrees : {false, true}) {
        const ReadResult model = read(swellingGround());
        const osg::ref_ptr<osg::KdTreeBuilder> builder = new osg::KdTreeBuilder;
        if (hasKdTrees)
            model.root->accept(*builder);
        std::mt19937 random(3);
        std::uniform_real_distribution<double> within(-9, 9);
        for (int i = 0; i < 100; ++i) {
            const double x = within(random);
            const double z = within(random);
            const double height = 2 * swell(glm::vec2(x, z) / 20.0f + 0.5f);
            ASSERT_NEAR(groundAt(*model.root, x, z), height, 0.01);
            EXPECT_NEAR(osgSim::HeightAboveTerrain::computeHeightAboveTerrain(model.root.get(), {x, -z, 7}), 7 - height,
                        0.01);
            // Along X at half height, the swell is crossed twice.
            if (std::abs(std::cos(7 * (z / 20 + 0.5))) > 0.3) {
                EXPECT_EQ(osgSim::LineOfSight::computeIntersections(model.root.get(), {-9, -z, 1}, {9, -z, 1}).size(),
                          2U);
            }

            for (const double lift : {0.0, 0.2}) {
                osg::Polytope box;
                const osg::Vec3 center(x, -z, height + lift);
                box.setToBoundingBox(
                    {center - osg::Vec3(0.03f, 0.03f, 0.03f), center + osg::Vec3(0.03f, 0.03f, 0.03f)});
                const osg::ref_ptr<osgUtil::PolytopeIntersector> picker = new osgUtil::PolytopeIntersector(box);
                osgUtil::IntersectionVisitor visitor(picker.get());
                model.root->accept(visitor);
                EXPECT_EQ(picker->containsIntersections(), lift == 0);
            }
        }
    }
}

TEST(Query, MeetsTheCurvedSurfaceThatIsDrawnWhateverTheCamera) {
    const ReadResult model = read(modelOf({icosahedron()}, unlit()), "tessellation=adaptive pixelError=0.1");
    Studio studio(100);
    const Picture picture = studio.flat(model.root.get());
    studio.perspective(model.root.get(), {0, 0, 90});
    int disagreeing = 0;
    for (int i = 0; i < 100 * 100; ++i) {
        const glm::dvec2 at = (glm::dvec2(i % 100, 99 - i / 100) + 0.5) / 50.0 - 1.0;
        disagreeing +=
            firstHit(*model.root, {at, 3}, {at, -3}).has_value() == (picture.at(i % 100, i / 100) == background);
    }
    EXPECT_LT(disagreeing, 30);
    EXPECT_GT(picture.covered(), studio.flat(read(modelOf({icosahedron()}, unlit())).root.get()).covered() + 500);
}

TEST(Query, EveryInstanceIsDrawnAndPicked) {
    GltfBuilder gltf = modelOf({icosahedron()}, Json::object());
    GltfBuilder nodes = gltf;
    const std::vector<glm::vec3> places{{-3, 0, 0}, {0, 2, 0}, {3, 0, 1}};
    const std::vector<glm::vec3> scales{{1, 1, 1}, {-1, 1, 1}, {0.5, 2, 1}};
    addInstances(gltf, 0, places, scales);
    nodes.json["scenes"][0]["nodes"].clear();
    for (int i = 0; i < 3; ++i)
        nodes.addRootNode({{"mesh", 0},
                           {"translation", {places[i].x, places[i].y, places[i].z}},
                           {"scale", {scales[i].x, scales[i].y, 1}}});
    Studio studio;
    for (const char* options : {"", "tessellation=uniform"}) {
        const ReadResult model = read(gltf, options);
        const ReadResult expected = read(nodes, options);
        EXPECT_EQ(trianglesOf(*model.root).size(), 60U);
        EXPECT_LE(studio.flat(model.root.get(), 5).differing(studio.flat(expected.root.get(), 5), 2), 4) << options;
        for (const glm::dvec3 place : places) {
            const glm::dvec3 from = place + glm::dvec3(0.1, 0.2, 9);
            EXPECT_NEAR(firstHit(*model.root, from, place).value_or(from).z,
                        firstHit(*expected.root, from, place).value_or(place).z, 1e-5);
        }
    }
}

TEST_P(Live, AWriteShowsAndIsMetAndRefinesOnlyWhatItTouches) {
    const ReadResult model = load(swellingGround(64));
    const ReadResult other = load(swellingGround(64));
    LiveHeights heights(*model.root);
    Studio studio;
    const auto shoot = [&](const ReadResult& each) { return studio.perspective(each.root.get(), {0, 14, 14}); };
    const Picture before = shoot(model);
    const double far = groundAt(*model.root, 8, 8);
    EXPECT_LT(before.meanDifference(shoot(other)), 0.1);
    shoot(model);

    heights.write(120, 120, 16, std::vector(256, 0.0f));
    EXPECT_NEAR(groundAt(*model.root, 0, 0), 0, 1e-3);
    EXPECT_EQ(groundAt(*model.root, 8, 8), far);
    const Picture after = shoot(model);
    EXPECT_THAT(after.differing(before, 4), AllOf(testing::Gt(50), testing::Lt(1500)));
    // The first pit needed more rounds of splitting, which all meshlets share. Another needs none.
    heights.write(122, 122, 2, std::vector(4, 0.1f));
    shoot(model);
    const DrawCounts counts = collectDrawCounts(*model.root);
    if (GetParam() == "compute") {
        EXPECT_THAT(counts.newlyRefinedMeshlets, AllOf(testing::Gt(0U), testing::Le(counts.refinedMeshlets / 4)));
    }

    LiveHeights(*other.root).write(120, 120, 16, std::vector(256, 0.0f));
    Studio fresh;
    EXPECT_LT(after.meanDifference(fresh.perspective(other.root.get(), {0, 14, 14})), 0.3);
    EXPECT_THROW(heights.write(250, 0, 16, std::vector(16, 0.0f)), std::out_of_range);
}

TEST(Query, NoRaySlipsThroughASeam) {
    Shape cube = box().withoutOutline();
    for (std::size_t corner = 0; corner < cube.positions.size(); ++corner)
        cube.uvs.emplace_back(0.7f * (corner % 4 == 1 || corner % 4 == 2), 0.9f * (corner % 4 > 1));
    Shape ball = sphere(5, 3);
    std::mt19937 random(5);
    std::normal_distribution<double> any;
    for (const Shape& shape : {cube, cube.withoutQuads(), ball}) {
        GltfBuilder gltf;
        gltf.addModel({shape}, gltf.displaced(Json::object(), heightPng(64, [](glm::vec2 at) { return hills(at, 3); }),
                                              0.4f, -0.2f));
        const ReadResult model = read(gltf);
        for (int i = 0; i < 1500; ++i) {
            const glm::dvec3 from = 0.1 * glm::dvec3{any(random), any(random), any(random)};
            ASSERT_TRUE(firstHit(*model.root, from, 9.0 * normalize(glm::dvec3{any(random), any(random), any(random)})))
                << i;
        }
    }
}

TEST(Query, RaysAndSlicesMeetTheDisplacedSurface) {
    const ReadResult model = read(swellingGround());
    const auto heightAt = [](double x, double y) { return 2 * swell(glm::vec2(x, -y) / 20.0f + 0.5f); };
    const osg::ref_ptr<osgUtil::RayIntersector> ray = new osgUtil::RayIntersector({1.3, 2.1, 50}, {0, 0, -3});
    osgUtil::IntersectionVisitor visitor(ray.get());
    model.root->accept(visitor);
    ASSERT_EQ(ray->getIntersections().size(), 1U);
    EXPECT_NEAR(ray->getFirstIntersection().distance, 50 - heightAt(1.3, 2.1), 0.01);
    EXPECT_EQ(ray->getFirstIntersection().drawable, geometriesOf(*model.root).at(0));

    const std::vector<osg::Vec3d> slice =
        osgSim::ElevationSlice::computeElevationSlice(model.root.get(), {-8, -3.3, 0}, {7, 6.1, 0});
    ASSERT_GT(slice.size(), 100U);
    for (const osg::Vec3d& point : slice)
        ASSERT_NEAR(point.z(), heightAt(point.x(), point.y()), 0.01);
    EXPECT_NEAR(slice.front().x(), -8, 0.01);
    EXPECT_NEAR(slice.back().x(), 7, 0.01);
}

TEST(Query, ASearchThatCanRuleNothingOutEndsAndLeavesNoPartOut) {
    for (const bool hasQuads : {true, false}) {
        // Every point of it is on the ray, and its map repeats so often that the grid is the finest there is.
        Shape shape = ground(1, 10);
        for (glm::vec2& uv : shape.uvs)
            uv *= 100;
        std::ranges::fill(shape.positions, glm::vec3(0));
        const auto triangles = [&](const Shape& made, const surface::Volume& volume) {
            GltfBuilder gltf;
            gltf.addModel({hasQuads ? made : made.withoutQuads()},
                          gltf.displaced(Json::object(), heightPng(256, swell), 2));
            const ReadResult model = read(gltf);
            std::pair<std::size_t, double> countAndArea;
            scene::forEachTriangleNear(
                drawableOf(model), volume, surface::Effort::ofLine(),
                [&](std::uint32_t, const scene::Triangle& triangle) {
                    const auto& [a, b, c] = triangle;
                    ++countAndArea.first;
                    countAndArea.second +=
                        cross(glm::dvec3(b.position - a.position), glm::dvec3(c.position - a.position)).y / 2;
                    return false;
                });
            return countAndArea;
        };
        EXPECT_LT(triangles(shape, surface::Ray{{0, 9, 0}, {0, -18, 0}}.volume()).first, 4'000'000U);

        shape.positions = ground(1, 10).positions;
        const auto [count, area] = triangles(shape, {});
        EXPECT_LT(count, 4'000'000U);
        EXPECT_NEAR(area, 400, 1e-3);
    }
}

TEST(Query, AStrayVertexLeavesTheOtherFacesExact) {
    for (const float far : {1e9f, 7e31f}) {
        Shape shape = ground(4, 10);
        shape.positions.front().x = -far;
        GltfBuilder gltf;
        gltf.addModel({shape}, gltf.displaced(Json::object(), heightPng(256, swell), 2));
        const ReadResult model = read(gltf);
        // Asked directly, since OSG's own spheres are too coarse at that size.
        const auto hits = scene::intersect(drawableOf(model), {{6.3, 50, -7.1}, {0, -100, 0}});
        ASSERT_EQ(hits.size(), 1U) << far;
        EXPECT_NEAR(50 - 100 * hits[0].share, 2 * swell(glm::vec2(6.3, -7.1) / 20.0f + 0.5f), 0.01) << far;
    }
}
