#include "support/ImageFiles.h"
#include "support/Pipelines.h"

#include <osgTessera/Tessellation.h>

#include <random>

using namespace fixtures;

namespace {

/// Every face gets its own vertices and its own wrong normals, so every edge is a hard one.
Shape shattered(const Shape& shape) {
    std::mt19937 random(13);
    std::uniform_real_distribution<float> unit(-0.4f, 0.4f);
    Shape result;
    for (const std::uint32_t index : shape.triangles) {
        result.triangles.push_back(result.positions.size());
        result.positions.push_back(shape.positions[index]);
        result.normals.push_back(
            glm::normalize(shape.normals[index] + glm::vec3(unit(random), unit(random), unit(random))));
        result.uvs.emplace_back(unit(random), unit(random));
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

/// Turned inside out, so that culling, too, is seen from inside.
std::vector<Shape> inverted(std::vector<Shape> shapes) {
    for (Shape& shape : shapes) {
        std::ranges::reverse(shape.triangles);
        std::ranges::reverse(shape.quads);
        for (glm::vec3& normal : shape.normals)
            normal = -normal;
    }
    return shapes;
}

GltfBuilder displacedModel(const std::vector<Shape>& shapes) {
    GltfBuilder gltf;
    gltf.addModel(shapes,
                  gltf.displaced(unlit(glm::vec4(1), true),
                                 heightPng(32, [](glm::vec2 at) { return hills(0.77f * at, 2); }), 0.25f, -0.1f));
    return gltf;
}

Json& lastPrimitive(GltfBuilder& gltf) {
    return gltf.json["meshes"][0]["primitives"].back();
}

IN_EVERY_PIPELINE(Watertight);

/// 32 cameras for each model, in four modes.
void expectClosed(const std::vector<GltfBuilder>& models,
                  const std::function<ReadResult(const GltfBuilder&, const char*)>& load) {
    std::mt19937 random(14);
    std::uniform_real_distribution<double> unit(-1, 1);
    Studio studio(128);
    for (std::size_t model = 0; model < models.size(); ++model) {
        for (const char* options : {"tessellation=uniform level=2", "tessellation=uniform level=11 curvature=0.6",
                                    "pixelError=0.5", "pixelError=6"}) {
            const ReadResult loaded = load(models[model], options);
            for (int camera = 0; camera < 8; ++camera) {
                const glm::dvec3 eye = 0.3 * glm::dvec3(unit(random), unit(random), unit(random));
                const glm::dvec3 target = eye + glm::dvec3(unit(random), unit(random), unit(random));
                ASSERT_EQ(
                    studio.perspective(loaded.root.get(), eye, target, camera % 2 == 0 ? 100 : 30).count(background), 0)
                    << "model " << model << ", " << options << ", camera " << camera;
            }
        }
    }
}

} // namespace

TEST_P(Watertight, AtSeamsHardEdgesAndBordersBetweenPrimitives) {
    Shape bareCaps = cylinderCaps(7).withoutOutline();
    bareCaps.normals.clear();
    const Json both = unlit(glm::vec4(1), true);
    std::vector<GltfBuilder> models{modelOf(halved(sphere(6, 4)), both),
                                    modelOf({cylinderSide(5), cylinderCaps(5)}, both),
                                    modelOf({cylinderSide(7), bareCaps}, both),
                                    modelOf({shattered(icosahedron())}, both),
                                    modelOf(inverted(halved(sphere(48, 24))), unlit()),
                                    modelOf(inverted({sphere(7, 4)}), unlit())};
    lastPrimitive(models[0])["material"] = models[0].add("materials", {{"doubleSided", true}});
    models[5].json["nodes"][0]["scale"] = {-1, 3, 1.2};
    expectClosed(models, [this](const GltfBuilder& gltf, const char* options) { return load(gltf, options); });
}

TEST_P(Watertight, WhenDisplaced) {
    std::vector<GltfBuilder> models{displacedModel(halved(sphere(6, 4))), displacedModel({shattered(icosahedron())}),
                                    displacedModel(halved(sphere(6, 4))), displacedModel(halved(sphere(6, 4)))};
    // One half with no height map, and one half with another.
    const int bare = models[2].add("materials", unlit(glm::vec4(1), true));
    lastPrimitive(models[2])["material"] = bare;
    const int other =
        models[3].add("materials", models[3].displaced(unlit(glm::vec4(1), true), solidPng(glm::vec4(1)), 0.2f));
    lastPrimitive(models[3])["material"] = other;
    expectClosed(models, [this](const GltfBuilder& gltf, const char* options) { return load(gltf, options); });
}

TEST_P(Watertight, AtTheBorderOfARegion) {
    std::vector<GltfBuilder> models{modelOf(halved(sphere(24, 12)), unlit(glm::vec4(1), true)),
                                    displacedModel(halved(sphere(6, 4)))};
    for (GltfBuilder& gltf : models)
        gltf.json["nodes"][0]["extras"]["osgTessera"]["region"] =
            Json::parse("[[[1, 4], [8, 1], [100, 30]], [[0, 7], [11, 2]]]");
    expectClosed(models, [this](const GltfBuilder& gltf, const char* options) { return load(gltf, options); });
}

TEST(Compute, RefinedMeshesAreClosedToTheLastBit) {
    std::vector<GltfBuilder> models(2, displacedModel(halved(sphere(6, 4))));
    models[1].json["nodes"][0]["extras"]["osgTessera"]["region"] = Json::parse("[[[1, 4], [8, 1]], [[0, 7], [11, 2]]]");
    Studio studio(128);
    for (const GltfBuilder& gltf : models) {
        for (const double x : {0.0, 0.3, 0.6}) {
            const ReadResult model = read(gltf, "pixelError=6");
            std::vector<std::future<osg::ref_ptr<osg::Geometry>>> parts;
            for (osg::Geometry* primitive : geometriesOf(*model.root))
                parts.push_back(osgTessera::requestRefinedMesh(*primitive));
            studio.perspective(model.root.get(), {x, 0, 0.2}, {1, 0, 1}, 100);
            const osg::ref_ptr<osg::Group> whole = new osg::Group;
            for (auto& part : parts) {
                for (int frame = 0; frame < 10 && part.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
                     ++frame)
                    studio.viewer().frame();
                ASSERT_EQ(part.wait_for(std::chrono::seconds(0)), std::future_status::ready);
                whole->addChild(part.get());
            }
            const std::vector<Triangle> triangles = trianglesOf(*whole);
            EXPECT_GT(triangles.size(), 2000U);
            EXPECT_EQ(openEdges(triangles), 0);
        }
    }
}

TEST_P(Watertight, DegenerateAndNonManifoldFacesGiveNoSpike) {
    Shape shape = sphere(8, 4).withoutQuads();
    const Picture clean = Studio().flat(load(modelOf({shape}, unlit())).root.get(), 2);
    // A point, a line, a repeated face, one turned over, and a fin inside whose normal is missing.
    shape.positions.insert(shape.positions.end(), 2, glm::vec3(0));
    shape.normals.insert(shape.normals.end(), {glm::vec3(0), glm::vec3(NAN)});
    shape.uvs.insert(shape.uvs.end(), {glm::vec2(1e30f), glm::vec2(NAN)});
    shape.triangles.insert(shape.triangles.end(),
                           {20, 20, 20, 20, 20, 21, 20, 21, 30, 30, 21, 20, 20, 21, 45, 21, 22, 46, 45, 46, 45});
    EXPECT_LE(Studio().flat(load(modelOf({shape}, unlit())).root.get(), 2).differing(clean), 4);

    const Picture displaced = Studio().flat(load(displacedModel({shape}), "pixelError=2").root.get(), 2);
    for (int i = 0; i < 200 * 200; ++i) {
        const double radius = std::hypot(i % 200 - 99.5, std::floor(i / 200.0) - 99.5) / 50;
        ASSERT_TRUE(radius < 0.8 ? displaced.at(i % 200, i / 200) != background
                                 : radius < 1.25 || displaced.at(i % 200, i / 200) == background);
    }
}
