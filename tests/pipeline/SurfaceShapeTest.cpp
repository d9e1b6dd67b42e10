#include "support/Pipelines.h"

#include <osgTessera/Tessellation.h>

#include <osg/Program>

using namespace fixtures;

namespace {

/// The greatest distance in pixels from a pixel that only one picture covers to the other's outline, rounded down.
int silhouetteGap(const Picture& a, const Picture& b) {
    int gap = 0;
    for (int y = 8; y < a.height() - 8; ++y) {
        for (int x = 8; x < a.width() - 8; ++x) {
            const auto agreesWithin = [&](int radius) {
                bool found = false;
                for (int i = 0; i < (2 * radius + 1) * (2 * radius + 1); ++i)
                    found |= b.at(x - radius + i % (2 * radius + 1), y - radius + i / (2 * radius + 1)) == a.at(x, y);
                return found;
            };
            while (gap < 8 && !agreesWithin(gap))
                ++gap;
        }
    }
    return gap;
}

IN_EVERY_PIPELINE(Tessellation);

} // namespace

TEST_P(Tessellation, ACubeStaysACube) {
    Studio studio;
    const GltfBuilder gltf = modelOf({box().withoutOutline()});
    const Picture plain = studio.perspective(load(gltf, "tessellation=off").root.get(), {3, 4, 5});
    EXPECT_LT(studio.perspective(load(gltf, "tessellation=uniform level=8").root.get(), {3, 4, 5}).differing(plain, 1),
              8);
    const ReadResult adaptive = load(gltf);
    EXPECT_EQ(studio.perspective(adaptive.root.get(), {3, 4, 5}).differing(plain, 1), 0);
    EXPECT_EQ(osgTessera::collectDrawCounts(*adaptive.root).triangles, 12U) << "flat faces stay whole";
}

TEST_P(Tessellation, ACappedCylinderGetsARoundRimAndFlatCaps) {
    Studio studio(400);
    GltfBuilder gltf = modelOf({cylinderSide(12), cylinderCaps(12).withoutOutline()}, unlit());
    const auto area = [&](const char* options) {
        return studio.flat(load(gltf, options).root.get(), 1.25).covered() / (160.0 * 160);
    };
    EXPECT_NEAR(area("tessellation=uniform level=16"), 4, 0.001);
    gltf.json["nodes"][0]["rotation"] = {std::sqrt(0.5), 0, 0, std::sqrt(0.5)};
    EXPECT_NEAR(area("tessellation=off"), 3, 0.01);
    EXPECT_NEAR(area("tessellation=uniform level=16 curvature=0"), 3, 0.01);
    EXPECT_NEAR(area("tessellation=uniform level=16 curvature=0.5"), (3 + osg::PI) / 2, 0.01);
    EXPECT_NEAR(area("tessellation=uniform level=16"), osg::PI, 0.012);
}

TEST_P(Tessellation, UniformGivesExactlyThatManySegments) {
    Studio studio;
    for (const unsigned level : {1, 2, 7, 64}) {
        const ReadResult model = load(modelOf({plane(3, 2)}), "tessellation=uniform level=" + std::to_string(level));
        EXPECT_EQ(studio.flat(model.root.get()).count(background), 0);
        EXPECT_EQ(trianglesDrawn(studio, model), 12 * level * level);
    }
}

TEST_P(Tessellation, LargeDrawsAreWhole) {
    Studio studio;
    const Picture expected =
        studio.flat(load(modelOf({sphere(200, 100)}, unlit()), "tessellation=off").root.get(), 1.1);
    for (const auto& [shape, options] : {std::pair(sphere(48, 24), "tessellation=uniform level=16"),
                                         std::pair(sphere(48, 24).withoutQuads(), "tessellation=uniform level=2"),
                                         std::pair(sphere(16, 8), "tessellation=uniform level=64")}) {
        EXPECT_LE(silhouetteGap(studio.flat(load(modelOf({shape}, unlit()), options).root.get(), 1.1), expected), 1)
            << options;
    }
}

TEST_P(Tessellation, AdaptiveKeepsToItsErrorWithFewerTrianglesWhenFar) {
    Studio studio(400);
    for (const Shape& shape : {torus(6, 4), icosahedron()}) {
        const GltfBuilder gltf = modelOf({shape}, unlit());
        std::size_t previous = ~0U;
        for (const double distance : {3.0, 10.0, 60.0}) {
            const glm::dvec3 eye = distance * glm::dvec3(0.36, 0.48, 0.8);
            const Picture dense = studio.perspective(load(gltf, "tessellation=uniform level=48").root.get(), eye);
            EXPECT_LE(silhouetteGap(
                          studio.perspective(load(gltf, "tessellation=adaptive pixelError=3").root.get(), eye), dense),
                      3);
            const ReadResult adaptive = load(gltf);
            EXPECT_LE(silhouetteGap(studio.perspective(adaptive.root.get(), eye), dense), 1);
            EXPECT_LT(trianglesDrawn(studio, adaptive), previous);
            previous = trianglesDrawn(studio, adaptive);
        }
        const Picture dense = studio.flat(load(gltf, "tessellation=uniform level=48").root.get(), 1.5);
        EXPECT_GT(silhouetteGap(studio.flat(load(gltf, "tessellation=off").root.get(), 1.5), dense), 5);
        EXPECT_LE(silhouetteGap(studio.flat(load(gltf, "tessellation=adaptive").root.get(), 1.5), dense), 1);
    }
}

TEST_P(Tessellation, BoundsCoverTheBulge) {
    // Seen along its axis, a three-sided tube bulges far past its corners, towards the computed near plane.
    GltfBuilder gltf = modelOf({cylinderSide(3)}, unlit());
    gltf.json["nodes"][0]["rotation"] = {0, 1, 0, 0};
    const ReadResult model = load(gltf, "tessellation=uniform level=16");
    EXPECT_LT(geometriesOf(*model.root).at(0)->getBoundingBox().zMin(), -0.68f);
    EXPECT_EQ(Studio().perspective(model.root.get(), {0, 0, 1.2}).count(background), 0);
}

TEST_P(Tessellation, WireframeShowsTheTessellatedTriangles) {
    const Picture picture =
        Studio().flat(load(modelOf({plane()}, unlit()), "tessellation=uniform level=5 wireframe=on").root.get(), 1.1);
    int lines = 0;
    for (int x = 1; x < 200; ++x)
        lines += picture.at(x, 100) != background && picture.at(x - 1, 100) == background ? 1 : 0;
    EXPECT_EQ(lines, 11) << "six uprights and five diagonals";
}

TEST_P(Tessellation, AHostsOverridingProgramGetsTheCurvedSurface) {
    const ReadResult model = load(modelOf({icosahedron()}), "tessellation=uniform");
    Studio studio;
    const int covered = studio.flat(model.root.get(), 1.2).covered();
    model.root->getOrCreateStateSet()->setAttribute(new osg::Program, osg::StateAttribute::OVERRIDE);
    EXPECT_NEAR(studio.flat(model.root.get(), 1.2).covered(), covered, 20);
}
