#include "support/ImageFiles.h"
#include "support/Pipelines.h"

#include <osgTessera/Tessellation.h>

#include <osg/TriangleFunctor>

using namespace fixtures;
using namespace osgTessera;

namespace {

IN_EVERY_PIPELINE(Scheduling);

std::set<std::array<int, 3>> colorsOf(const Picture& picture) {
    std::set<std::array<int, 3>> colors;
    picture.count([&colors](Color color) { return colors.insert({color.r, color.g, color.b}).second; });
    return colors;
}

bool isOrange(Color color) {
    return color != background && color.r > color.b;
}

GltfBuilder terrain(unsigned cells) {
    GltfBuilder gltf;
    gltf.addModel({ground(cells, 1)},
                  gltf.displaced(unlit(), heightPng(128, [](glm::vec2 at) { return hills(at, 4); }), 0.3f));
    return gltf;
}

} // namespace

TEST_P(Scheduling, MeshletsAreCulledAndSortedAndCounted) {
    const ReadResult model = load(modelOf({sphere(128, 64)}, unlit()));
    Studio studio;
    const Picture far = studio.perspective(model.root.get(), {0, 0, 8});
    const DrawCounts farCounts = collectDrawCounts(*model.root);
    EXPECT_EQ(farCounts.pipeline, GetParam());
    EXPECT_EQ(farCounts.refinedMeshlets, 0U) << "far faces stay whole";
    EXPECT_GT(farCounts.culledMeshlets, farCounts.plainMeshlets / 4) << "the back is culled";
    EXPECT_EQ(studio.perspective(read(modelOf({sphere(128, 64)}, unlit()), "tessellation=off").root.get(), {0, 0, 8})
                  .differing(far),
              0);

    studio.perspective(model.root.get(), {0, 0, 1.1});
    const DrawCounts near = collectDrawCounts(*model.root);
    EXPECT_GT(near.refinedMeshlets, 0U);
    EXPECT_GT(near.culledMeshlets, 4 * (near.plainMeshlets + near.refinedMeshlets));
    if (GetParam() != "mesh") {
        EXPECT_EQ(near.triangles, studio.trianglesDrawn());
    }
}

TEST_P(Scheduling, AHostThatTurnsCullingOffSeesTheBack) {
    const ReadResult model = load(modelOf({sphere(32, 16)}, unlit()));
    Studio studio;
    EXPECT_EQ(studio.perspective(model.root.get(), {0, 0, 0.2}).covered(), 0);
    model.root->getOrCreateStateSet()->setMode(GL_CULL_FACE, osg::StateAttribute::OFF | osg::StateAttribute::OVERRIDE);
    EXPECT_EQ(studio.perspective(model.root.get(), {0, 0, 0.2}).count(background), 0);
}

TEST_P(Scheduling, ViewsShowMeshletsLevelsPathsAndNormals) {
    const ReadResult model = load(modelOf({plane(32, 32)}, unlit()), "tessellation=off");
    Studio studio;
    const auto view = [&](const char* name) {
        setSetting(*model.root, "view", name);
        return studio.flat(model.root.get());
    };
    const std::size_t colors = colorsOf(view("meshlets")).size();
    EXPECT_EQ(colors, collectDrawCounts(*model.root).plainMeshlets);
    EXPECT_COLOR(view("levels").center(), 0, 0, 255);
    EXPECT_EQ(view("paths").count(isOrange), 0);
    EXPECT_COLOR(view("normals").center(), 128, 0, 128);
    setOwnSettings(*model.root, ownSettings(*model.root).set("tessellation", "uniform").set("level", "8"));
    EXPECT_EQ(colorsOf(view("meshlets")).size(), colors);
    EXPECT_COLOR(view("levels").center(), 0, 255, 0);
    EXPECT_EQ(view("paths").count(isOrange), 200 * 200);
}

TEST_P(Scheduling, ARegionLimitsTessellationToItsFaces) {
    const ReadResult model = load(modelOf({plane(32, 32)}, unlit()), "tessellation=uniform level=8 view=levels");
    const std::vector<std::uint32_t> meshlet = meshletFaces(*geometriesOf(*model.root).at(0), 500);
    EXPECT_THAT(meshlet, AllOf(testing::Contains(500), testing::SizeIs(testing::Le(64))));

    // The lowest eight rows.
    const Region region{{{0, 256}}};
    setRegion(*model.nodes[0], region);
    EXPECT_EQ(regionOf(*model.nodes[0]), region);
    Studio studio;
    const Picture picture = studio.flat(model.root.get());
    EXPECT_EQ(picture.count(Color(0, 255, 0)), 200 * 50);
    EXPECT_COLOR(picture.at(100, 175), 0, 255, 0);
    EXPECT_GT(collectDrawCounts(*model.root).plainMeshlets, 0U);
    setRegion(*model.nodes[0], std::nullopt);
    EXPECT_EQ(studio.flat(model.root.get()).count(Color(0, 255, 0)), 200 * 200);
}

TEST_P(Scheduling, FreezeKeepsTheDetailWhileTheCameraMoves) {
    const ReadResult model = load(modelOf({icosahedron()}, unlit(glm::vec4(1), true)));
    Studio studio;
    const auto trianglesFrom = [&](double distance) {
        studio.perspective(model.root.get(), {0, 0, distance});
        return collectDrawCounts(*model.root).triangles;
    };
    const std::size_t far = trianglesFrom(30);
    setSetting(*model.root, "freeze", "on");
    EXPECT_EQ(trianglesFrom(4), far);
    setSetting(*model.root, "freeze", "off");
    EXPECT_GT(trianglesFrom(4), 3 * far);
}

TEST_P(Scheduling, OneNodeUnderTwoTransformsGetsTheDetailOfEach) {
    const GltfBuilder gltf = modelOf({icosahedron()}, unlit());
    const auto scene = [](osg::Node* near, osg::Node* far) {
        osg::ref_ptr<osg::Group> root = new osg::Group;
        for (const auto& [node, away] : {std::pair(far, 20), std::pair(near, 0)}) {
            root->addChild(new osg::MatrixTransform(osg::Matrixd::translate(away * 0.3 - 0.5, away, 0)));
            root->getChild(root->getNumChildren() - 1)->asGroup()->addChild(node);
        }
        return root;
    };
    Studio studio;
    const Picture expected = studio.perspective(
        scene(load(gltf, "wireframe=on").root.get(), load(gltf, "wireframe=on").root.get()).get(), {0, 0, 4});
    const ReadResult shared = load(gltf, "wireframe=on");
    EXPECT_EQ(studio.perspective(scene(shared.root.get(), shared.root.get()).get(), {0, 0, 4}).differing(expected), 0);
}

TEST(Compute, ThePictureDoesNotDependOnWhereTheCameraHasBeen) {
    const ReadResult travelled = read(terrain(2), "wireframe=on pixelError=3");
    Studio studio;
    for (int step = 0; step <= 20; ++step)
        studio.perspective(travelled.root.get(), {0, 1.2, 1.5}, {0.5 - 0.025 * step, 0, 0}, 20);
    const Picture expected =
        Studio().perspective(read(terrain(2), "wireframe=on pixelError=3").root.get(), {0, 1.2, 1.5}, {}, 20);
    EXPECT_EQ(studio.perspective(travelled.root.get(), {0, 1.2, 1.5}, {}, 20).differing(expected), 0);
}

TEST(Compute, RefinedGeometryIsKeptWhileItIsGood) {
    const ReadResult model = read(terrain(2));
    Studio studio;
    const auto computeInvocations = [&](double eyeX, double targetX) {
        GLuint query = 0;
        GLuint count = 0;
        glGenQueries(1, &query);
        glBeginQuery(GL_COMPUTE_SHADER_INVOCATIONS, query);
        studio.perspective(model.root.get(), {eyeX, 2, 2}, {targetX, 0, 0});
        glEndQuery(GL_COMPUTE_SHADER_INVOCATIONS);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
        return count;
    };
    studio.perspective(model.root.get(), {0, 2, 2});
    EXPECT_EQ(computeInvocations(0, 0), 0U);
    EXPECT_EQ(computeInvocations(0.03, 0.05), 0U);
    EXPECT_GT(computeInvocations(1, 0), 0U);
}

TEST(Compute, ABudgetLowersAllNodesAlikeAndLeavesNoHole) {
    GltfBuilder gltf = terrain(4);
    gltf.json["nodes"][0]["translation"] = {-1, 0, 0};
    gltf.addRootNode({{"mesh", 0}, {"translation", {1, 0, 0}}});
    const ReadResult model = read(gltf, "pixelError=0.3");
    Studio studio;
    const auto draw = [&] { return studio.perspective(model.root.get(), {0, 2.2, 0.001}).count(background); };
    ASSERT_EQ(draw(), 0);
    ASSERT_GT(collectDrawCounts(*model.root).bytes, 4U << 20);

    setSetting(*model.root, "memoryBudget", "1");
    for (int frame = 0; frame < 8; ++frame) {
        EXPECT_EQ(draw(), 0);
        EXPECT_LE(collectDrawCounts(*model.root).bytes, (1U << 20) + 4096) << "frame " << frame;
    }
    const auto triangles = [&](int node) {
        return static_cast<double>(collectDrawCounts(*model.nodes[node]).triangles);
    };
    EXPECT_GT(triangles(0), 500);
    EXPECT_NEAR(triangles(0) / triangles(1), 1, 0.35);
}

TEST(Compute, AUniformLevelThatDoesNotFitIsDrawnAsPatches) {
    const ReadResult model = read(modelOf({plane(4, 4)}), "tessellation=uniform level=64 memoryBudget=1");
    Studio studio;
    studio.flat(model.root.get());
    EXPECT_EQ(studio.trianglesDrawn(), 32U * 64 * 64);
    EXPECT_EQ(collectDrawCounts(*model.root).pipeline, "patches");
}

TEST(Compute, TheRefinedMeshComesBackClosedAndOnTheSurface) {
    for (const char* options : {"tessellation=adaptive pixelError=0.1", "tessellation=uniform level=5"}) {
        const ReadResult model = read(modelOf({sphere(12, 6)}), options);
        std::future<osg::ref_ptr<osg::Geometry>> future = requestRefinedMesh(*geometriesOf(*model.root).at(0));
        Studio studio;
        studio.perspective(model.root.get(), {0, 0.5, 1.3}, {}, 20);
        ASSERT_NE(future.wait_for(std::chrono::seconds(0)), std::future_status::ready);
        studio.viewer().frame();
        ASSERT_EQ(future.wait_for(std::chrono::seconds(0)), std::future_status::ready);

        const osg::ref_ptr<osg::Geometry> mesh = future.get();
        const std::vector<Triangle> triangles = trianglesOf(*mesh);
        for (const Triangle& triangle : triangles)
            ASSERT_NEAR(length(triangle[0]), 1, 0.01) << "the faces themselves are 0.066 inside";
        EXPECT_GE(triangles.size(), 144U * 24) << "25 a triangle, less those that vanish at the poles";
        EXPECT_LT(mesh->getVertexArray()->getNumElements(), triangles.size());
        EXPECT_EQ(openEdges(triangles), 0);
    }
    EXPECT_FALSE(requestRefinedMesh(*geometriesOf(*read(modelOf({box()})).root).at(0)).get());
}
