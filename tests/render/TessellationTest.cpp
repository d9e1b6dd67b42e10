#include "support/Harness.h"
#include "support/Picture.h"

#include <osg/Program>

#include <random>

using namespace fixtures;

namespace {

/// Every face gets its own vertices and its own wrong normals, so every edge is a hard one.
Shape shattered(const Shape& shape, std::mt19937& random) {
    std::uniform_real_distribution<float> unit(-0.4f, 0.4f);
    Shape result;
    for (const std::uint32_t index : shape.triangles) {
        result.triangles.push_back(result.positions.size());
        result.positions.push_back(shape.positions[index]);
        result.normals.push_back(
            glm::normalize(shape.normals[index] + glm::vec3(unit(random), unit(random), unit(random))));
    }
    return result;
}

/// The first half of the faces as quads, and the rest as triangles in another primitive.
std::vector<Shape> halved(const Shape& shape) {
    Shape quads = shape;
    Shape triangles = shape.withoutQuads();
    const std::size_t half = shape.quads.size() / 8;
    quads.quads.resize(4 * half);
    quads.triangles.resize(6 * half);
    triangles.triangles.erase(triangles.triangles.begin(),
                              triangles.triangles.begin() + static_cast<std::ptrdiff_t>(6 * half));
    return {quads, triangles};
}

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

} // namespace

TEST(Tessellation, ClosedMeshesShowNoBackgroundFromInside) {
    std::mt19937 random(13);
    std::uniform_real_distribution<double> unit(-1, 1);
    Shape bareCaps = cylinderCaps(7).withoutOutline();
    bareCaps.normals.clear();
    const std::vector<std::vector<Shape>> meshes{{sphere(7, 4)},
                                                 halved(sphere(6, 4)),
                                                 {cylinderSide(5), cylinderCaps(5)},
                                                 {cylinderSide(7), bareCaps},
                                                 {shattered(icosahedron(), random)},
                                                 {box()}};
    Studio studio(160);
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        GltfBuilder gltf = modelOf(meshes[mesh], unlit(glm::vec4(1), true));
        gltf.json["meshes"][0]["primitives"].back()["material"] = gltf.add("materials", {{"doubleSided", true}});
        for (const char* options : {"tessellation=uniform level=2", "tessellation=uniform level=7 curvature=0.6",
                                    "tessellation=adaptive", "tessellation=adaptive pixelError=4"}) {
            const ReadResult model = read(gltf, options);
            for (int camera = 0; camera < 12; ++camera) {
                const glm::dvec3 eye = 0.3 * glm::dvec3(unit(random), unit(random), unit(random));
                const glm::dvec3 target = eye + glm::dvec3(unit(random), unit(random), unit(random));
                ASSERT_EQ(studio.perspective(model.root.get(), eye, target, 100).count(background), 0)
                    << "mesh " << mesh << ", " << options << ", camera " << camera;
            }
        }
    }
}

TEST(Tessellation, ACubeStaysACube) {
    Studio studio;
    const GltfBuilder gltf = modelOf({box().withoutOutline()});
    const Picture plain = studio.perspective(read(gltf).root.get(), {3, 4, 5});
    EXPECT_LT(studio.perspective(read(gltf, "tessellation=uniform level=8").root.get(), {3, 4, 5}).differing(plain, 1),
              8);
    EXPECT_EQ(studio.perspective(read(gltf, "tessellation=adaptive").root.get(), {3, 4, 5}).differing(plain, 1), 0);
    EXPECT_EQ(studio.trianglesDrawn(), 12U) << "flat faces stay whole";
}

TEST(Tessellation, ACappedCylinderGetsARoundRimAndFlatCaps) {
    Studio studio(400);
    GltfBuilder gltf = modelOf({cylinderSide(12), cylinderCaps(12).withoutOutline()}, unlit());
    const auto area = [&](const char* options) {
        return studio.flat(read(gltf, options).root.get(), 1.25).covered() / (160.0 * 160);
    };
    EXPECT_NEAR(area("tessellation=uniform level=16"), 4, 0.001);
    gltf.json["nodes"][0]["rotation"] = {std::sqrt(0.5), 0, 0, std::sqrt(0.5)};
    EXPECT_NEAR(area("tessellation=off"), 3, 0.01);
    EXPECT_NEAR(area("tessellation=uniform level=16 curvature=0"), 3, 0.01);
    EXPECT_NEAR(area("tessellation=uniform level=16 curvature=0.5"), (3 + osg::PI) / 2, 0.01);
    EXPECT_NEAR(area("tessellation=uniform level=16"), osg::PI, 0.012);
}

TEST(Tessellation, UniformGivesExactlyThatManySegments) {
    Studio studio;
    for (const unsigned level : {1, 2, 7, 64}) {
        studio.flat(read(modelOf({plane(3, 2)}), "tessellation=uniform level=" + std::to_string(level)).root.get());
        EXPECT_EQ(studio.trianglesDrawn(), 12 * level * level);
    }
}

TEST(Tessellation, LargeDrawsAreWhole) {
    Studio studio;
    const Picture expected =
        studio.flat(read(modelOf({sphere(200, 100)}, unlit()), "tessellation=off").root.get(), 1.1);
    for (const auto& [shape, options] : {std::pair(sphere(48, 24), "tessellation=uniform level=16"),
                                         std::pair(sphere(48, 24).withoutQuads(), "tessellation=uniform level=2"),
                                         std::pair(sphere(16, 8), "tessellation=uniform level=64")}) {
        EXPECT_LE(silhouetteGap(studio.flat(read(modelOf({shape}, unlit()), options).root.get(), 1.1), expected), 1)
            << options;
    }
}

TEST(Tessellation, AdaptiveKeepsToItsErrorWithFewerTrianglesWhenFar) {
    Studio studio(400);
    for (const Shape& shape : {torus(6, 4), icosahedron()}) {
        const GltfBuilder gltf = modelOf({shape}, unlit());
        unsigned previous = ~0U;
        for (const double distance : {3.0, 10.0, 60.0}) {
            const glm::dvec3 eye = distance * glm::dvec3(0.36, 0.48, 0.8);
            const Picture dense = studio.perspective(read(gltf, "tessellation=uniform level=48").root.get(), eye);
            EXPECT_LE(silhouetteGap(
                          studio.perspective(read(gltf, "tessellation=adaptive pixelError=3").root.get(), eye), dense),
                      3);
            EXPECT_LE(silhouetteGap(studio.perspective(read(gltf, "tessellation=adaptive").root.get(), eye), dense), 1);
            EXPECT_LT(studio.trianglesDrawn(), previous);
            previous = studio.trianglesDrawn();
        }
        const Picture dense = studio.flat(read(gltf, "tessellation=uniform level=48").root.get(), 1.5);
        EXPECT_GT(silhouetteGap(studio.flat(read(gltf, "tessellation=off").root.get(), 1.5), dense), 5);
        EXPECT_LE(silhouetteGap(studio.flat(read(gltf, "tessellation=adaptive").root.get(), 1.5), dense), 1);
    }
}

TEST(Tessellation, BoundsCoverTheBulge) {
    // Seen along its axis, a three-sided tube bulges far past its corners, towards the computed near plane.
    GltfBuilder gltf = modelOf({cylinderSide(3)}, unlit());
    gltf.json["nodes"][0]["rotation"] = {0, 1, 0, 0};
    const ReadResult model = read(gltf, "tessellation=uniform level=16");
    EXPECT_LT(geometriesOf(*model.root).at(0)->getBoundingBox().zMin(), -0.68f);
    EXPECT_EQ(Studio().perspective(model.root.get(), {0, 0, 1.2}).count(background), 0);
}

TEST(Tessellation, WireframeShowsTheTessellatedTriangles) {
    const Picture picture =
        Studio().flat(read(modelOf({plane()}, unlit()), "tessellation=uniform level=5 wireframe=on").root.get(), 1.1);
    int lines = 0;
    for (int x = 1; x < 200; ++x)
        lines += picture.at(x, 100) != background && picture.at(x - 1, 100) == background ? 1 : 0;
    EXPECT_EQ(lines, 11) << "six uprights and five diagonals";
}

TEST(Tessellation, AHostsOverridingProgramGetsTheTriangles) {
    const ReadResult model = read(modelOf({plane()}), "tessellation=uniform");
    model.root->getOrCreateStateSet()->setAttribute(new osg::Program, osg::StateAttribute::OVERRIDE);
    EXPECT_EQ(Studio().flat(model.root.get()).count(background), 0);
}
