#include "mesh/Meshlets.h"
#include "mesh/Weld.h"
#include "support/Shapes.h"
#include "surface/Evaluator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

using namespace osgTessera;
using namespace osgTessera::surface;

namespace {

double areaOf(dvec2 a, dvec2 b, dvec2 c) {
    return ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
}

/// Tiles depend only on how many corners a face has.
struct Tiling {
    explicit Tiling(int corners) : primitive(withCorners(corners)), face(mesh, primitive, {}) {}

    static SurfacePrimitive withCorners(int corners) {
        SurfacePrimitive result;
        result.corners = corners;
        return result;
    }

    SurfaceMesh mesh;
    SurfacePrimitive primitive;
    Evaluator face;
};

} // namespace

TEST(Tiles, ChildrenFillTheirParentAndHalveJustTheChosenEdges) {
    Tiling tiling(3);
    Evaluator& face = tiling.face;
    for (int code = 0; code < 16; ++code) {
        const Tile parent = face.childTile(face.wholeFace(), code);
        const std::array<ivec2, 3> corners{parent.a, parent.b, parent.c};
        for (int mask = 1; mask < 8; ++mask) {
            const int codes = face.childCodes(parent, bvec3(mask & 1, mask & 2, mask & 4));
            double area = 0;
            int halved = 0;
            for (int child = 0; child < (codes & 15); ++child) {
                const Tile tile = face.childTile(parent, codes >> (4 + 4 * child) & 15);
                ASSERT_GT(areaOf(tile.a, tile.b, tile.c), 0);
                area += areaOf(tile.a, tile.b, tile.c);
                for (std::size_t edge = 0; edge < 3; ++edge) {
                    const ivec2 middle = (corners[edge] + corners[(edge + 1) % 3]) / 2;
                    halved |= tile.a == middle || tile.b == middle || tile.c == middle ? 1 << edge : 0;
                }
            }
            EXPECT_EQ(area, areaOf(parent.a, parent.b, parent.c));
            EXPECT_EQ(halved, mask);
        }
    }
}

TEST(Tiles, DicingFillsATileWithTheCountedTrianglesAndEachEdgesOwnSegments) {
    std::mt19937 random(16);
    for (int round = 0; round < 600; ++round) {
        Tiling tiling(3 + round % 2);
        Evaluator& face = tiling.face;
        const Tile tile = face.wholeFace();
        const int most = round % 10 == 0 ? highestLevel : 9;
        const int columns = 1 + static_cast<int>(random() % most);
        const ivec2 n(columns, tile.isQuad ? 1 + random() % most : columns);
        const Dicing dicing{1 + ivec4(random() % n.x, random() % n.y, random() % n.x, random() % n.y), n, true};

        int triangles = 0;
        int border = 0;
        double area = 0;
        for (int cell = 0; cell < 2 * n.x * n.y; ++cell) {
            const ivec2 origin(cell / 2 % n.x, cell / 2 / n.x);
            if (!face.hasTriangle(tile, dicing, origin, cell % 2))
                continue;
            const uvec3 picks = face.cellTriangle(tile, cell % 2, {0, 1, 2, 3});
            const auto merged = [&](int i) {
                return face.mergedPoint(tile, dicing,
                                        origin + std::array<ivec2, 4>{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}[picks[i % 3]]);
            };
            if (merged(0) == merged(1) || merged(1) == merged(2) || merged(2) == merged(0))
                continue;
            const auto at = [&](int i) { return face.gridPoint(tile, dicing, merged(i)); };
            ++triangles;
            ASSERT_GT(areaOf(at(0), at(1), at(2)), -1e-6) << "round " << round;
            area += areaOf(at(0), at(1), at(2));
            for (int i = 0; i < 3; ++i) {
                ASSERT_LT(face.gridIndex(tile, dicing, merged(i)), face.vertexCount(tile, dicing));
                border += at(i).y == 0 && at(i + 1).y == 0 && at(i).x < at(i + 1).x ? 1 : 0;
            }
        }
        ASSERT_EQ(triangles, face.triangleCount(tile, dicing)) << "round " << round;
        ASSERT_EQ(border, dicing.edges.x);
        ASSERT_NEAR(area, tile.isQuad ? 1 : 0.5, 1e-5);
    }
}

TEST(Meshlets, HoldEveryFaceOnce) {
    std::mt19937 random(17);
    for (unsigned round = 0; round < 20; ++round) {
        fixtures::Shape shape = fixtures::sphere(3 + random() % 40, 2 + random() % 20);
        std::vector<std::uint32_t>& indices = round % 2 == 0 ? shape.quads : shape.triangles;
        const std::size_t corners = round % 2 == 0 ? 4 : 3;
        const std::vector<std::uint32_t> repeated(indices.begin(), indices.begin() + 12);
        indices.insert(indices.end(), repeated.begin(), repeated.end());

        std::vector<std::uint32_t> order = mesh::orderIntoMeshlets({indices, corners, 0}, shape.positions);
        std::vector<std::uint32_t> all(indices.size() / corners);
        std::iota(all.begin(), all.end(), 0);
        std::ranges::sort(order);
        EXPECT_EQ(order, all);
    }
}

TEST(Meshlets, AreCompactAndFaceOneWayWhateverTheFilesOrder) {
    const fixtures::Shape ring = fixtures::torus(128, 32);
    std::vector<std::array<std::uint32_t, 4>> quads(ring.quads.size() / 4);
    std::memcpy(quads.data(), ring.quads.data(), ring.quads.size() * sizeof(std::uint32_t));
    std::ranges::shuffle(quads, std::mt19937(3));
    const std::vector<std::uint32_t> order =
        mesh::orderIntoMeshlets({{quads.front().data(), ring.quads.size()}, 4, 0}, ring.positions);
    int withinAHemisphere = 0;
    for (std::size_t first = 0; first < order.size(); first += mesh::facesPerMeshlet) {
        const auto faces = std::span(order).subspan(first, mesh::facesPerMeshlet);
        glm::vec3 center(0);
        glm::vec3 axis(0);
        for (const std::uint32_t face : faces) {
            center += ring.positions[quads[face][0]] / 64.0f;
            axis += ring.normals[quads[face][0]];
        }
        // Eight quads by eight reach about 0.4 from their middle, and the ring is 2.8 across.
        for (const std::uint32_t face : faces)
            EXPECT_LT(distance(center, ring.positions[quads[face][0]]), 0.7f);
        withinAHemisphere +=
            std::ranges::all_of(faces, [&](std::uint32_t face) { return dot(axis, ring.normals[quads[face][0]]) > 0; });
    }
    EXPECT_GE(withinAHemisphere, 60) << "of 64";
}
