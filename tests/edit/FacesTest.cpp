#include "support/Picture.h"
#include "support/Saved.h"

#include <osgTessera/Statistics.h>

#include <random>

using namespace fixtures;
using namespace osgTessera;

namespace {

using Point = std::array<double, 3>;
using Corners = std::set<Point>;

/// The faces or edges that an accessor lists, by place.
std::set<Corners> groupsOf(const SavedFile& file, const char* extension, std::size_t size) {
    std::set<Corners> groups;
    for (const OrderedJson& mesh : file.json["meshes"]) {
        for (const OrderedJson& primitive : mesh["primitives"]) {
            if (!primitive.value("extensions", OrderedJson()).contains(extension))
                continue;
            const std::vector<double> positions = file.numbers(primitive["attributes"]["POSITION"]);
            Corners corners;
            for (std::size_t count = 0;
                 const double index : file.numbers(primitive["extensions"][extension]["indices"])) {
                const double* at = &positions.at(3 * static_cast<std::size_t>(index));
                corners.insert(
                    {std::round(at[0] * 1e5) / 1e5, std::round(at[1] * 1e5) / 1e5, std::round(at[2] * 1e5) / 1e5});
                if (++count % size == 0)
                    groups.insert(std::exchange(corners, {}));
            }
        }
    }
    return groups;
}

std::set<Corners> edgesOf(const Model& model) {
    return groupsOf(saved(model), "CESIUM_primitive_outline", 2);
}

std::set<Corners> quadsOf(const Model& model) {
    return groupsOf(saved(model), "ULTRA_primitive_quads", 4);
}

std::size_t outlinedEdges(const std::vector<Shape>& shapes, double degrees) {
    Model model = modelFrom(modelOf(shapes));
    addOutlines(model, {0}, degrees);
    return edgesOf(model).size();
}

/// Each triangle from its least corner, so that winding counts and order does not.
std::multiset<std::array<Point, 3>> surfaceOf(const Model& model) {
    std::multiset<std::array<Point, 3>> surface;
    for (const Triangle& t : trianglesOf(*reloaded(model).root)) {
        std::array<Point, 3> corners{{{t[0].x, t[0].y, t[0].z}, {t[1].x, t[1].y, t[1].z}, {t[2].x, t[2].y, t[2].z}}};
        std::rotate(corners.begin(), std::min_element(corners.begin(), corners.end()), corners.end());
        surface.insert(corners);
    }
    return surface;
}

/// Cuts each quad along either diagonal, and leaves no trace of the quads in the order.
Shape scrambled(Shape shape, unsigned seed, bool shuffles = true) {
    std::mt19937 random(seed);
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (auto quad = shape.quads.begin(); quad != shape.quads.end(); quad += 4) {
        std::rotate(quad, quad + static_cast<int>(random() % 4), quad + 4);
        triangles.insert(triangles.end(), {{quad[0], quad[1], quad[2]}, {quad[0], quad[2], quad[3]}});
    }
    if (shuffles)
        std::shuffle(triangles.begin(), triangles.end(), random);
    shape.triangles.assign(&triangles.front().front(), &triangles.front().front() + 3 * triangles.size());
    return shape.withoutQuads();
}

Shape unindexed(const Shape& shape) {
    Shape loose;
    for (const std::uint32_t index : shape.triangles) {
        loose.positions.push_back(shape.positions[index]);
        loose.normals.push_back(shape.normals[index]);
    }
    return loose;
}

} // namespace

TEST(Outlines, AreCreasesAndBordersAndNeverDiagonals) {
    const Shape cube = box().withoutOutline().withoutQuads();
    EXPECT_EQ(outlinedEdges({cube}, 30), 12U);
    EXPECT_EQ(outlinedEdges({cube}, 0), 12U);
    EXPECT_EQ(outlinedEdges({cube}, 91), 0U);
    EXPECT_EQ(outlinedEdges({unindexed(cube)}, 30), 12U);
    EXPECT_EQ(outlinedEdges({plane(5, 3).withoutQuads()}, 0), 16U);
    EXPECT_EQ(outlinedEdges({cylinderSide(12), cylinderCaps(12)}, 31), 24U);
    EXPECT_EQ(outlinedEdges({cylinderSide(12), cylinderCaps(12)}, 29), 36U);
    EXPECT_EQ(outlinedEdges({sphere(32, 16)}, 30), 0U);

    Shape sheet = plane(2, 2).withoutQuads();
    sheet.triangles.insert(sheet.triangles.end(), sheet.triangles.rbegin(), sheet.triangles.rend());
    EXPECT_EQ(outlinedEdges({sheet}, 30), 8U);
}

TEST(Outlines, AFlatFaceStaysFlatWhereverItLies) {
    std::mt19937 random(4);
    for (int round = 0; round < 8; ++round) {
        Shape shape = scrambled(plane(6, 6), random());
        const auto angle = static_cast<float>(random() % 628) / 100;
        for (glm::vec3& p : shape.positions)
            p = glm::vec3(p.x * std::cos(angle), p.y + 0.3f * p.x, p.x * std::sin(angle) + 0.7f * p.y) +
                std::pow(4.0f, static_cast<float>(round));
        EXPECT_EQ(outlinedEdges({shape}, 0), 24U) << round;
    }
}

TEST(Outlines, SingleEdgesComeAndGoOnBothSides) {
    const Shape cube = box().withoutOutline();
    Model model = modelFrom(modelOf({cube}));
    const Edge edge{0, 0, cube.triangles[0], cube.triangles[1]};
    EXPECT_FALSE(hasOutline(model, edge));
    setOutline(model, edge, true);
    EXPECT_TRUE(hasOutline(model, edge));
    EXPECT_EQ(edgesOf(model).size(), 1U);
    EXPECT_EQ(collectStatistics(*reloaded(model).root).outlineEdges, 2U);
    setOutline(model, edge, false);
    EXPECT_EQ(glbOf(model), glbOf(modelFrom(modelOf({cube}))));
    EXPECT_FAILURE(setOutline(model, {0, 0, 0, 24}, true), "meshes[0].primitives[0]: has no edge from vertex 0 to 24");
}

TEST(Edits, LeaveOtherUsersOfAMeshAlone) {
    GltfBuilder gltf = modelOf({box().withoutOutline().withoutQuads()});
    gltf.addRootNode({{"children", {gltf.add("nodes", {{"mesh", 0}})}}});
    Model model = modelFrom(gltf);
    for (int round = 0; round < 2; ++round) {
        makeQuads(model, {2});
        addOutlines(model, {2}, 30);
    }
    const ReadResult result = reloaded(model);
    EXPECT_EQ(collectStatistics(*result.nodes[0]).quads + collectStatistics(*result.nodes[0]).outlineEdges, 0U);
    EXPECT_EQ(collectStatistics(*result.nodes[1]).quads, 6U);
    EXPECT_EQ(saved(model).json["meshes"].size(), 2U);
}

TEST(Quads, ComeBackFromAnyTriangulationWithTheSameSurface) {
    for (unsigned seed = 0; seed < 4; ++seed) {
        const Shape shape = seed % 2 == 0 ? torus(12 + seed, 9) : plane(7, 4 + seed);
        const Shape cut = scrambled(shape, seed);
        Model model = modelFrom(modelOf({seed < 2 ? cut : unindexed(cut)}));
        const auto before = surfaceOf(model);
        makeQuads(model, {0});
        EXPECT_EQ(quadsOf(model), quadsOf(modelFrom(modelOf({shape})))) << seed;
        EXPECT_EQ(surfaceOf(model), before);
    }
}

TEST(Quads, SpotGetsItsOwnBack) {
    SKIP_WITHOUT_CORPUS();
    const Model original = Model::open(corpus() / "obj/Spot/spot_quadrangulated.obj");
    const std::set<Corners> wanted = quadsOf(original);
    ASSERT_EQ(wanted.size(), 2928U);
    const SavedFile file = saved(original);
    Shape spot;
    const std::vector<double> positions = file.numbers(file.primitive()["attributes"]["POSITION"]);
    for (std::size_t i = 0; i < positions.size(); i += 3)
        spot.positions.emplace_back(positions[i], positions[i + 1], positions[i + 2]);
    for (const double index : file.numbers(file.primitive()["extensions"]["ULTRA_primitive_quads"]["indices"]))
        spot.quads.push_back(static_cast<std::uint32_t>(index));
    // With no seams to help.
    for (std::map<std::array<float, 3>, std::uint32_t> firsts; std::uint32_t & index : spot.quads)
        index = firsts.try_emplace({spot.positions[index].x, spot.positions[index].y, spot.positions[index].z}, index)
                    .first->second;

    for (unsigned seed = 0; seed < 6; ++seed) {
        Model model = modelFrom(modelOf({scrambled(spot, seed, seed > 1)}));
        makeQuads(model, {0});
        const auto found =
            std::ranges::count_if(quadsOf(model), [&wanted](const Corners& quad) { return wanted.contains(quad); });
        EXPECT_GE(found, 2899) << seed;
        RecordProperty("seed" + std::to_string(seed), static_cast<int>(found));
    }
}

TEST(Quads, LeftoversGoToASiblingWithTheirOutlineAndRegion) {
    Shape shape = plane(3, 1).withoutQuads();
    shape.positions.emplace_back(2, 0, 0);
    shape.normals.push_back(shape.normals[0]);
    shape.uvs.emplace_back(0);
    shape.triangles.insert(shape.triangles.begin(), {3, 8, 7});
    Model model = modelFrom(modelOf({shape}, unlit()));
    addOutlines(model, {0}, 30);
    model.setRegion(0, Region{{{0, 1}, {5, 1}}});
    const auto surface = surfaceOf(model);
    const auto edges = edgesOf(model);
    makeQuads(model, {0});
    EXPECT_EQ(quadsOf(model).size(), 3U);
    EXPECT_EQ(surfaceOf(model), surface);
    EXPECT_EQ(edgesOf(model), edges);
    EXPECT_EQ(model.region(0), (Region{{{2, 1}}, {{0, 1}}}));
    const SavedFile file = saved(model);
    EXPECT_EQ(file.numbers(file.primitive(0, 1)["indices"]), (std::vector<double>{3, 8, 7}));
    EXPECT_EQ(file.primitive(0, 1)["material"], 0);
}

TEST(Quads, FollowNgonEncodingAndSpareWhatTheyDoNotUnderstand) {
    // A quad that is far from square, a pentagon, and two triangles that would make a perfect one.
    Shape shape;
    shape.positions = {{0, 0, 0}, {1, 0, 0}, {9, 1, 0}, {8, 1, 0},    {0, 2, 0},
                       {1, 2, 0}, {1, 3, 0}, {0, 3, 0}, {-1, 2.5f, 0}};
    shape.triangles = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7, 4, 7, 8, 5, 6, 4, 7, 4, 6};
    GltfBuilder gltf;
    gltf.addModel({shape})["extensions"]["FB_ngon_encoding"] = Json::object();
    gltf.addModel({plane().withoutQuads()})["extensions"]["X_per_triangle"] = Json::object();
    Model model = modelFrom(gltf);
    Listener listener;
    makeQuads(model, {0, 1}, listener.task);
    EXPECT_EQ(quadsOf(model), (std::set<Corners>{{{0, 0, 0}, {1, 0, 0}, {9, 1, 0}, {8, 1, 0}}}));
    EXPECT_THAT(listener.warnings,
                ElementsAre(HasSubstr("meshes[1].primitives[0]: keeps its triangles, since X_per_triangle")));
}
