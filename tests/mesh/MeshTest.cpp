#include "mesh/Adjacency.h"
#include "mesh/OutlineVertices.h"
#include "mesh/Quads.h"
#include "mesh/Weld.h"
#include "support/Shapes.h"

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>
#include <set>

using namespace osgTessera::mesh;
using namespace fixtures;
using testing::ElementsAre;

namespace {

/// Triangles on a few lattice points, so that it is full of split vertices, shared edges and collapsed faces.
Shape randomSoup(std::mt19937& random) {
    Shape soup;
    for (int i = 0; i < 24; ++i)
        soup.positions.emplace_back(random() % 3, random() % 2, random() % 2);
    for (int i = 0; i < 3 * 30; ++i)
        soup.triangles.push_back(random() % soup.positions.size());
    for (int i = 0; i < 2 * 60; ++i)
        soup.outline.push_back(random() % soup.positions.size());
    return soup;
}

std::size_t nextCorner(std::size_t i) {
    return i % 3 == 2 ? i - 2 : i + 1;
}

/// The channels that are in use, each as its values at the three corners.
std::multiset<std::array<int, 3>> channelsOf(const std::array<EdgeCoordinates, 3>& corners) {
    std::multiset<std::array<int, 3>> channels;
    for (std::size_t c = 0; c < 4; ++c)
        channels.insert({corners[0][c], corners[1][c], corners[2][c]});
    channels.erase({0, 0, 0});
    return channels;
}

} // namespace

TEST(Weld, JoinsWhatRoundingSplitAndNothingElse) {
    const std::vector<glm::vec3> positions{{0, 0, 1}, {1, 0, 0}, {1.7e-7f, -0.0f, 1}, {1e-5f, 0, 1}, {1, 0, 0}};
    EXPECT_THAT(weld(positions), ElementsAre(0, 1, 0, 3, 1));
}

TEST(Weld, FindsEveryJitteredTwin) {
    std::mt19937 random(4);
    std::uniform_real_distribution<float> unit(-1, 1);
    std::vector<glm::vec3> positions(20000);
    const std::size_t half = positions.size() / 2;
    for (std::size_t i = 0; i < half; ++i) {
        positions[i] = {unit(random), unit(random), unit(random)};
        positions[half + i] = positions[i] + 7e-7f * glm::vec3(unit(random), unit(random), unit(random));
    }
    const std::vector<std::uint32_t> welded = weld(positions);
    for (std::size_t i = 0; i < positions.size(); ++i)
        ASSERT_EQ(welded[i], i % half);
}

TEST(Weld, FarVerticesDoNotCollapseASmallPart) {
    const Shape ball = sphere(24, 12);
    const std::vector<std::uint32_t> alone = weld(ball.positions);
    ASSERT_LT(std::set(alone.begin(), alone.end()).size(), alone.size());
    for (const float far : {1e6f, 1e12f, 3e38f}) {
        std::vector<glm::vec3> positions = ball.positions;
        positions.insert(positions.end(), {{far, 0, 0}, {-far, 0, far}, {far, 0, 0}});
        std::vector<std::uint32_t> expected = alone;
        const auto first = static_cast<std::uint32_t>(alone.size());
        expected.insert(expected.end(), {first, first + 1, first});
        EXPECT_EQ(weld(positions), expected) << far;
    }
}

TEST(Quads, BothCommonSplitsGiveTheSameQuad) {
    const std::vector<glm::vec3> positions{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 0}, {1, 1, 0}, {5, 5, 5}};
    using Six = std::array<std::uint32_t, 6>;
    const std::array<std::uint32_t, 4> quad{0, 1, 2, 3};
    EXPECT_EQ(quadOf(Six{0, 1, 2, 3, 0, 2}, positions), quad);
    EXPECT_EQ(quadOf(Six{0, 1, 2, 0, 2, 3}, positions), quad);
    EXPECT_EQ(quadOf(Six{0, 1, 2, 4, 5, 3}, positions), quad);
    EXPECT_FALSE(quadOf(Six{0, 1, 2, 3, 6, 2}, positions));
}

TEST(Quads, EveryRotationOfTheTrianglesKeepsTheWinding) {
    const std::vector<glm::vec3> positions{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    for (int turns = 0; turns < 9; ++turns) {
        std::array<std::uint32_t, 6> triangles{1, 2, 3, 3, 0, 1};
        std::rotate(triangles.begin(), triangles.begin() + turns % 3, triangles.begin() + 3);
        std::rotate(triangles.begin() + 3, triangles.begin() + 3 + turns / 3, triangles.end());
        EXPECT_THAT(quadOf(triangles, positions).value(), ElementsAre(1, 2, 3, 0));
    }
}

TEST(Adjacency, AHardEdgeNamesBothSides) {
    const std::vector<std::uint32_t> indices{0, 1, 2};
    const std::vector<FaceList> lists{{indices, 3, 0}, {indices, 3, 3}};
    const auto sides = findEdgeSides(lists, std::vector<std::uint32_t>{0, 1, 2, 1, 0, 5});
    EXPECT_THAT(sides[0][0].start, ElementsAre(0, 4));
    EXPECT_THAT(sides[0][0].end, ElementsAre(1, 3));
    EXPECT_THAT(sides[1][0].start, ElementsAre(1, 3));
    EXPECT_THAT(sides[0][1].start, ElementsAre(1, 1)) << "a border has one side";
}

TEST(Adjacency, EveryFaceOnAnEdgeGetsTheSameSides) {
    std::mt19937 random(5);
    for (int round = 0; round < 200; ++round) {
        const Shape soup = randomSoup(random);
        const std::vector<std::uint32_t> welded = weld(soup.positions);
        const std::vector<FaceList> lists{{soup.triangles, 3, 0}};
        const std::vector<EdgeSides> sides = findEdgeSides(lists, welded).front();
        std::map<std::pair<std::uint32_t, std::uint32_t>, std::array<std::uint32_t, 2>> seen;
        for (std::size_t i = 0; i < sides.size(); ++i) {
            const std::uint32_t from = welded[soup.triangles[i]];
            const std::uint32_t to = welded[soup.triangles[nextCorner(i)]];
            for (std::size_t side = 0; side < 2; ++side) {
                ASSERT_EQ(welded[sides[i].start[side]], from);
                ASSERT_EQ(welded[sides[i].end[side]], to);
            }
            if (from != to) {
                ASSERT_EQ(seen.try_emplace({from, to}, sides[i].start).first->second, sides[i].start);
                ASSERT_EQ(seen.try_emplace({to, from}, sides[i].end).first->second, sides[i].end);
            }
        }
    }
}

TEST(Outline, AnEdgeHasItsChannelExactlyWhenItIsOutlined) {
    std::mt19937 random(6);
    for (int round = 0; round < 200; ++round) {
        const Shape soup = randomSoup(random);
        const std::vector<std::uint32_t> welded = weld(soup.positions);
        std::set<std::set<std::uint32_t>> edges;
        std::set<std::set<std::uint32_t>> outlined;
        for (std::size_t i = 0; i < soup.triangles.size(); ++i)
            edges.insert({soup.triangles[i], soup.triangles[nextCorner(i)]});
        for (std::size_t i = 0; i < soup.outline.size(); i += 2) {
            if (edges.contains({soup.outline[i], soup.outline[i + 1]}))
                outlined.insert({welded[soup.outline[i]], welded[soup.outline[i + 1]]});
        }

        const Outline outline(soup.positions, soup.triangles, soup.outline);
        for (std::size_t i = 0; i < soup.triangles.size(); ++i) {
            const std::set<std::uint32_t> edge{welded[soup.triangles[i]], welded[soup.triangles[nextCorner(i)]]};
            const bool isOutlined = edge.size() == 2 && outlined.contains(edge);
            ASSERT_EQ(outline.hasEdge(soup.triangles[i], soup.triangles[nextCorner(i)]), isOutlined);
            std::array<int, 3> channel{};
            channel[(i + 2) % 3] = 255;
            const auto channels =
                channelsOf(outline.coordinates(Indices(soup.triangles).subspan(i / 3 * 3).first<3>()));
            ASSERT_TRUE(!isOutlined || channels.contains(channel));
        }
    }
}

TEST(Outline, SharedVerticesKeepEachTrianglesChannelsAndCorners) {
    std::mt19937 random(7);
    for (int round = 0; round < 200; ++round) {
        const Shape soup = randomSoup(random);
        const Outline outline(soup.positions, soup.triangles, soup.outline);
        const OutlineVertices split = assignEdgeCoordinates(outline, soup.triangles, soup.positions.size());

        ASSERT_EQ(split.triangles.size(), soup.triangles.size());
        for (std::size_t first = 0; first < split.triangles.size(); first += 3) {
            std::array<EdgeCoordinates, 3> stored{};
            for (std::size_t corner = 0; corner < 3; ++corner) {
                ASSERT_EQ(split.sources.at(split.triangles[first + corner]), soup.triangles[first + corner]);
                stored[corner] = split.coordinates.at(split.triangles[first + corner]);
            }
            ASSERT_EQ(channelsOf(stored),
                      channelsOf(outline.coordinates(Indices(soup.triangles).subspan(first).first<3>())));
        }
    }
}

TEST(Outline, BoxesAndGridsNeedNoCopies) {
    Shape grid = plane(20, 20);
    grid.outlineQuads();
    for (const Shape& shape : {box({0, 0, 0}, {9, 1, 3}), grid}) {
        const Outline outline(shape.positions, shape.triangles, shape.outline);
        EXPECT_EQ(assignEdgeCoordinates(outline, shape.triangles, shape.positions.size()).sources.size(),
                  shape.positions.size());
    }
}

TEST(Outline, VerticesOfOtherPrimitivesChangeNothing) {
    std::mt19937 random(9);
    for (int round = 0; round < 100; ++round) {
        const Shape soup = randomSoup(random);
        Shape sparse = soup;
        sparse.positions.assign(soup.positions.size() * 50 + 1000, soup.positions.front());
        for (std::size_t i = 0; i < soup.positions.size(); ++i)
            sparse.positions[50 * i + 7] = soup.positions[i];
        for (std::vector<std::uint32_t>* indices : {&sparse.triangles, &sparse.outline})
            std::ranges::for_each(*indices, [](std::uint32_t& index) { index = 50 * index + 7; });

        const Outline alone(soup.positions, soup.triangles, soup.outline);
        const Outline among(sparse.positions, sparse.triangles, sparse.outline);
        const OutlineVertices expected = assignEdgeCoordinates(alone, soup.triangles, soup.positions.size());
        const OutlineVertices split = assignEdgeCoordinates(among, sparse.triangles, sparse.positions.size());
        EXPECT_EQ(among.drawnPairs(), alone.drawnPairs());
        EXPECT_LE(split.sources.size(), expected.sources.size());
        for (std::size_t i = 0; i < split.triangles.size(); ++i) {
            ASSERT_EQ(split.sources.at(split.triangles[i]), sparse.triangles[i]);
            ASSERT_EQ(split.coordinates.at(split.triangles[i]), expected.coordinates[expected.triangles[i]]);
        }
    }
}
