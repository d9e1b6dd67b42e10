#include "support/ErrorMeter.h"
#include "support/ImageFiles.h"
#include "support/Pipelines.h"

#include <osgTessera/Tessellation.h>

#include <random>

using namespace fixtures;

namespace {

GltfBuilder labelledModel(const Shape& shape, const std::string& heights = {}, float factor = 0) {
    GltfBuilder gltf;
    unsigned faces = 0;
    gltf.addModel({labelled(shape, faces)}, heights.empty() ? unlit() : gltf.displaced(unlit(), heights, factor));
    return gltf;
}

IN_EVERY_PIPELINE(Error);

} // namespace

TEST_P(Error, StaysWithinThePixelErrorInTheFirstFrame) {
    const std::string gentle = heightPng(64, [](glm::vec2 at) { return hills(at, 3); });
    std::vector<GltfBuilder> models{labelledModel(torus(12, 6)),
                                    labelledModel(torus(12, 6).withoutQuads()),
                                    labelledModel(icosahedron()),
                                    labelledModel(sphere(40, 20)),
                                    labelledModel(torus(16, 8), gentle, 0.2f),
                                    labelledModel(ground(8, 1.5f).withoutQuads(), gentle, 0.6f),
                                    labelledModel(sphere(12, 6))};
    models.back().json["nodes"][0]["scale"] = {1.5, 0.3, 1};
    std::mt19937 random(15);
    std::uniform_real_distribution<double> unit(-1, 1);
    ErrorMeter meter(320, 240);
    for (std::size_t model = 0; model < models.size(); ++model) {
        for (const double pixelError : {0.5, 2.0}) {
            const ReadResult loaded = load(models[model], "pixelError=" + std::to_string(pixelError));
            meter.viewer().show(loaded.root.get());
            double greatest = 0;
            for (int camera = 0; camera < 6; ++camera) {
                if (camera < 5)
                    meter.viewer().camera().setProjectionMatrixAsPerspective(50, 4.0 / 3, 0.1, 100);
                else
                    meter.viewer().camera().setProjectionMatrixAsOrtho(-1.6, 1.6, -1.2, 1.2, 0.1, 100);
                osg::Vec3d direction(unit(random), unit(random), 0.3 + std::abs(unit(random)));
                direction.normalize();
                meter.viewer().look({direction * (2.2 + camera * camera), {0.3 * unit(random), 0, 0}});
                greatest = std::max(greatest, meter.measure(*loaded.root).greatest);
            }
            EXPECT_LE(greatest, pixelError) << "model " << model;
            EXPECT_GT(greatest, pixelError / 8) << "model " << model << " is divided far more than it needs";
        }
    }
}

TEST_P(Error, ASlowMoveShiftsNothingByMoreThanThePixelError) {
    // Each frame is within the error of the one true surface, through every change of plan on the way in.
    const ReadResult loaded = load(labelledModel(torus(12, 6)));
    ErrorMeter meter(240, 180);
    meter.viewer().show(loaded.root.get());
    std::set<std::size_t> counts;
    for (int frame = 0; frame < 60; ++frame) {
        meter.viewer().look({osg::Vec3d(0.01 * frame, -9, 5) * std::pow(0.98, frame), {0.012 * frame, 0, 0}});
        ASSERT_LE(meter.measure(*loaded.root).greatest, 0.5) << "frame " << frame;
        counts.insert(osgTessera::collectDrawCounts(*loaded.root).triangles);
    }
    EXPECT_GT(counts.size(), 10U);
}

TEST_P(Error, PicturesAgreeWithPatches) {
    GltfBuilder gltf;
    Shape ring = torus(12, 6);
    ring.outlineQuads();
    Json material = {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}};
    material["extensions"]["MSFT_packing_normalRoughnessMetallic"]["normalRoughnessMetallicTexture"] =
        gltf.addTexture(solidPng({0.6f, 0.4f, 0.5f, 0}));
    gltf.addModel({ring}, gltf.displaced(material, heightPng(64, [](glm::vec2 at) { return hills(at, 2); }), 0.15f));
    Studio studio;
    const Picture expected = studio.perspective(load(gltf, "pipeline=patches").root.get(), {0, 3, 4});
    ASSERT_GT(expected.count([](Color color) { return color.r < 60; }), 300) << "the outline";
    EXPECT_LT(studio.perspective(load(gltf).root.get(), {0, 3, 4}).meanDifference(expected), 2);
}

TEST(Compute, ATenKilometreTerrainOfTwoTrianglesIsRightFromTwoMetres) {
    const auto height = [](glm::vec2 at) { return hills(at, 5); };
    const ReadResult loaded = read(labelledModel(ground(1, 5000).withoutQuads(), heightPng(512, height), 600));
    ErrorMeter meter(480, 270);
    meter.viewer().show(loaded.root.get());
    meter.viewer().camera().setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    meter.viewer().camera().setProjectionMatrixAsPerspective(40, 16.0 / 9, 1, 15000);

    // Labels cannot tell places 2^-20 of a face apart, so the depth buffer is compared with the height function
    // instead.
    const auto groundAt = [&height](double x, double y) {
        const glm::dvec2 texel = glm::dvec2(0.5 + x / 10000, 0.5 - y / 10000) * 512.0 - 0.5;
        const glm::dvec2 t = glm::fract(texel);
        const auto sample = [&](double right, double down) {
            return std::round(
                       65535.0 *
                       height(glm::vec2(glm::mod(glm::floor(texel) + glm::dvec2(right, down), 512.0) + 0.5) / 512.0f)) *
                   600 / 65535;
        };
        return glm::mix(glm::mix(sample(0, 0), sample(1, 0), t.x), glm::mix(sample(0, 1), sample(1, 1), t.x), t.y);
    };
    const osg::Vec3d eye(40, -60, groundAt(40, -60) + 2);
    meter.viewer().look({eye, eye + osg::Vec3d(0.3, 1, -0.25)});
    const osg::ref_ptr<osg::Image> depth = new osg::Image;
    depth->allocateImage(480, 270, 1, GL_DEPTH_COMPONENT, GL_FLOAT);
    meter.viewer().camera().attach(osg::Camera::DEPTH_BUFFER, depth.get());
    meter.viewer().frame();

    const osg::Camera& camera = meter.viewer().camera();
    const osg::Matrixd toWindow =
        camera.getViewMatrix() * camera.getProjectionMatrix() * camera.getViewport()->computeWindowMatrix();
    const osg::Matrixd toWorld = osg::Matrixd::inverse(toWindow);
    double nearest = 1e9;
    for (int y = 0; y < 270; y += 3) {
        for (int x = 0; x < 480; x += 3) {
            const osg::Vec3d window(x + 0.5, y + 0.5, *reinterpret_cast<const float*>(depth->data(x, y)));
            ASSERT_TRUE(window.z() < 1 || y > 100) << "a hole";
            const osg::Vec3d drawn = window * toWorld;
            if (window.z() < 1 && (drawn - eye).length() < 1500) {
                nearest = std::min(nearest, (drawn - eye).length());
                const osg::Vec3d gap =
                    osg::Vec3d(drawn.x(), drawn.y(), groundAt(drawn.x(), drawn.y())) * toWindow - window;
                ASSERT_LE(std::hypot(gap.x(), gap.y()), 0.5) << x << ", " << y;
            }
        }
    }
    EXPECT_LT(nearest, 6);
    EXPECT_LT(osgTessera::collectDrawCounts(*loaded.root).triangles, 1'000'000U);
}
