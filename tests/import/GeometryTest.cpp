#include "support/Harness.h"

#include <osg/KdTree>
#include <osg/PatchParameter>
#include <osg/ValueObject>
#include <osgUtil/LineSegmentIntersector>
#include <osgUtil/Optimizer>

#include <random>

using namespace fixtures;

namespace {

std::vector<unsigned> patchIndicesOf(const ReadResult& model) {
    const osg::Geometry& geometry = *geometriesOf(*model.root).at(0);
    const osg::PrimitiveSet& set = *geometry.getPrimitiveSet(0);
    const auto* patch = dynamic_cast<const osg::PatchParameter*>(
        geometry.getStateSet()->getAttribute(osg::StateAttribute::PATCH_PARAMETER));
    std::vector<unsigned> indices;
    for (unsigned i = 0; set.getMode() == GL_PATCHES && patch && patch->getVertices() == 4 && i < set.getNumIndices();
         ++i)
        indices.push_back(set.index(i));
    return indices;
}

template <typename Value>
Value userValue(const osg::Object& object, const char* name) {
    Value value{};
    EXPECT_TRUE(object.getUserValue(name, value)) << name;
    return value;
}

} // namespace

TEST(Accessor, EveryLayoutRoundTrips) {
    std::mt19937 random(12);
    for (int round = 0; round < 300; ++round) {
        const int type = std::array{5120, 5121, 5122, 5123}[random() % 4];
        const std::size_t size = type < 5122 ? 1 : 2;
        const bool isSigned = type % 2 == 0;
        const bool normalized = random() % 2 == 0;
        const std::size_t stride = 8 + 4 * (random() % 4);
        const std::size_t offset = 4 * (random() % 3);
        const bool hasView = random() % 4 != 0;
        const int largest = (1 << (8 * size - (isSigned ? 1 : 0))) - 1;

        std::array<float, 9> expected{};
        const auto put = [&](std::string& bytes, std::size_t at, std::size_t vertex) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const int value = static_cast<int>(random() % (1U << 8 * size)) - (isSigned ? largest + 1 : 0);
                std::memcpy(&bytes[at + axis * size], &value, size);
                const auto number = static_cast<float>(value);
                expected.at(3 * vertex + axis) =
                    normalized ? std::max(number / static_cast<float>(largest), -1.0f) : number;
            }
        };
        GltfBuilder gltf;
        Json accessor = {{"type", "VEC3"}, {"componentType", type}, {"count", 3}, {"normalized", normalized}};
        if (hasView) {
            std::string dense(offset + 2 * stride + 3 * size, 'x');
            for (std::size_t vertex = 0; vertex < 3; ++vertex)
                put(dense, offset + vertex * stride, vertex);
            accessor.update({{"bufferView", gltf.addView(dense)}, {"byteOffset", offset}});
            gltf.json["bufferViews"][0]["byteStride"] = stride;
        }
        if (!hasView || random() % 2 == 0) {
            std::string sparse(3 * size, 'x');
            put(sparse, 0, 2);
            accessor["sparse"] = {{"count", 1},
                                  {"indices", {{"bufferView", gltf.addView("\2")}, {"componentType", 5121}}},
                                  {"values", {{"bufferView", gltf.addView(sparse)}}}};
        }
        const Json primitive = {{"attributes", {{"POSITION", gltf.add("accessors", accessor)}}}};
        gltf.addRootNode({{"mesh", gltf.add("meshes", {{"primitives", {primitive}}})}});

        const Triangle triangle = trianglesOf(*read(gltf).root).at(0);
        for (int i = 0; i < 9; ++i)
            ASSERT_EQ(triangle.at(i / 3)[i % 3], expected.at(i)) << "round " << round;
    }
}

TEST(Geometry, EveryModeKeepsItsTriangleCountWhenTessellated) {
    for (const auto& [mode, triangles] :
         std::map<int, std::size_t>{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 2}, {5, 4}, {6, 4}}) {
        GltfBuilder gltf;
        Json& primitive = gltf.addModel({plane(2, 1).withoutQuads()});
        primitive.erase("indices");
        primitive["mode"] = mode;
        const ReadResult model = read(gltf);
        EXPECT_EQ(geometriesOf(*model.root).at(0)->getPrimitiveSet(0)->getMode(), mode);
        EXPECT_EQ(trianglesOf(*model.root).size(), triangles);
        EXPECT_TRUE(trianglesOf(*read(gltf, "tessellation=uniform").root) == trianglesOf(*model.root));
    }
}

TEST(Scene, OneIsChosenAndTurnedToZUp) {
    GltfBuilder gltf;
    gltf.json["nodes"] = {{{"name", "a"}, {"translation", {1, 2, 3}}}, {{"name", "b"}}};
    gltf.json["scenes"] = {{{"nodes", {0}}}, {{"nodes", {1}}}};
    const auto origin = [](const ReadResult& model) { return model.nodes[0]->getWorldMatrices().at(0).getTrans(); };
    EXPECT_EQ(origin(read(gltf)), osg::Vec3d(1, -3, 2));
    EXPECT_EQ(origin(read(gltf, "gltfZUp")), osg::Vec3d(1, 2, 3));
    gltf.json["scene"] = 1;
    EXPECT_EQ(read(gltf).root->getChild(0)->getName(), "b");
    EXPECT_EQ(read(gltf, "scene=0").root->getChild(0)->getName(), "a");
    EXPECT_THAT(tryRead(gltf.glb(), "scene=2").error, HasSubstr("there is no scenes[2]"));
}

TEST(Scene, NamesAndExtrasAreKept) {
    GltfBuilder gltf = modelOf({plane()}, {{"name", "paint"}, {"extras", {{"code", 7}}}});
    gltf.json["nodes"][0].update(
        {{"name", "tür \"1\""},
         {"extras", {{"mass", 2.5}, {"id", 9007199254740993}, {"open", true}, {"tags", {"a", nullptr}}}}});
    gltf.json["meshes"][0].update({{"name", "door"}, {"extras", "note"}});
    const ReadResult model = read(gltf);
    const osg::Node& node = *model.nodes[0];
    EXPECT_EQ(node.getName(), "tür \"1\"");
    EXPECT_EQ(userValue<double>(node, "mass"), 2.5);
    EXPECT_EQ(userValue<std::string>(node, "id"), "9007199254740993");
    EXPECT_TRUE(userValue<bool>(node, "open"));
    EXPECT_EQ(userValue<std::string>(node, "tags"), "[\"a\",null]");
    const osg::Geometry& geometry = *geometriesOf(*model.root).at(0);
    EXPECT_EQ(geometry.getName(), "door");
    EXPECT_EQ(userValue<std::string>(geometry, "extras"), "note");
    EXPECT_EQ(geometry.getStateSet()->getName(), "paint");
    EXPECT_EQ(userValue<int>(*geometry.getStateSet(), "code"), 7);
}

TEST(Scene, SharedDataAndEmptyNodesSurviveTheOptimizer) {
    GltfBuilder gltf = modelOf({icosahedron()});
    gltf.addRootNode({{"mesh", 0}, {"translation", {3, 0, 0}}});
    gltf.addRootNode({{"name", "hardpoint"}});
    const ReadResult model = read(gltf);
    model.nodes[1]->setDataVariance(osg::Object::STATIC);
    const std::vector<Triangle> before = trianglesOf(*model.root);
    osgUtil::Optimizer().optimize(model.root.get());

    const std::vector<osg::Geometry*> geometries = geometriesOf(*model.root);
    ASSERT_EQ(geometries.size(), 2U);
    EXPECT_EQ(geometries[0]->getVertexArray(), geometries[1]->getVertexArray());
    EXPECT_EQ(geometries[0]->getNormalArray(), geometries[1]->getNormalArray());
    EXPECT_TRUE(trianglesOf(*model.root) == before);
    EXPECT_EQ(model.nodes[2]->getNumParents(), 1U);
}

TEST(Quads, EveryFormBecomesFourVertexPatches) {
    const Shape shape = plane(2, 1);
    const std::vector<unsigned> expected{0, 1, 4, 3, 1, 2, 5, 4};
    EXPECT_EQ(patchIndicesOf(read(modelOf({shape}), "pipeline=patches")), expected);

    for (const Json& extensions :
         {Json{{"ULTRA_primitive_quads", Json::object()}}, Json{{"ULTRA_triangle_quads", {{"quads", true}}}}}) {
        GltfBuilder gltf;
        gltf.addModel({shape.withoutQuads()})["extensions"] = extensions;
        EXPECT_EQ(patchIndicesOf(read(gltf, "pipeline=patches")), expected);
    }

    Shape unindexed;
    for (const std::uint32_t index : shape.triangles)
        unindexed.positions.push_back(shape.positions[index]);
    GltfBuilder gltf;
    gltf.addModel({unindexed})["extensions"]["ULTRA_primitive_quads"] = Json::object();
    EXPECT_THAT(patchIndicesOf(read(gltf, "pipeline=patches")), ElementsAre(0, 1, 2, 3, 6, 7, 8, 9));
}

TEST(Quads, BrokenRulesWarnAndTheTrianglesDraw) {
    const auto expectWarning = [](const GltfBuilder& gltf, const char* message, std::size_t triangles) {
        const ReadResult model = read(gltf);
        EXPECT_THAT(model.warnings, ElementsAre(AllOf(HasSubstr("meshes[0].primitives[0]"), HasSubstr(message))));
        EXPECT_EQ(geometriesOf(*model.root).at(0)->getPrimitiveSet(0)->getMode(), GL_TRIANGLES);
        EXPECT_EQ(trianglesOf(*model.root).size(), triangles);
    };
    Shape shape = plane();
    shape.quads = {0, 1, 3};
    expectWarning(modelOf({shape}), "3 quad indices are not a positive multiple of 4", 2);
    shape.quads = {0, 1, 3, 4};
    expectWarning(modelOf({shape}), "quad index 4 is past the 4 vertices", 2);

    const auto withExtension = [&shape](std::vector<std::uint32_t> triangles, const Json& extension) {
        shape.triangles = std::move(triangles);
        GltfBuilder gltf;
        gltf.addModel({shape})["extensions"]["ULTRA_primitive_quads"] = extension;
        return gltf;
    };
    shape = plane(2, 1);
    expectWarning(withExtension({0, 1, 4}, Json::object()), "multiple of 6 indices, not 3", 1);
    expectWarning(withExtension({0, 1, 3, 2, 5, 4}, Json::object()), "share no edge", 2);
    expectWarning(withExtension({0, 1, 4}, {{"indices", 99}}), "there is no accessors[99]", 1);
}

TEST(Quads, PatchesArePickedWithAndWithoutKdTrees) {
    for (const bool hasKdTree : {false, true}) {
        const ReadResult model = read(modelOf({plane(8, 8)}), "pipeline=patches");
        if (hasKdTree) {
            const osg::ref_ptr<osg::KdTreeBuilder> builder = new osg::KdTreeBuilder;
            model.root->accept(*builder);
            ASSERT_TRUE(geometriesOf(*model.root).at(0)->getShape());
        }
        const osg::ref_ptr<osgUtil::LineSegmentIntersector> ray =
            new osgUtil::LineSegmentIntersector(osg::Vec3d(-0.8, -5, -0.95), osg::Vec3d(-0.8, 5, -0.95));
        osgUtil::IntersectionVisitor visitor(ray.get());
        model.root->accept(visitor);
        ASSERT_EQ(ray->getIntersections().size(), 1U);
        EXPECT_THAT(ray->getFirstIntersection().indexList, ElementsAre(0, 1, 10));
    }
}
