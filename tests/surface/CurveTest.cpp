// The surface's maths, through the C++ build of curves.glsl.

#include "surface/Glsl.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

using namespace osgTessera::surface;

namespace {

struct RandomPatch {
    std::array<vec3, 4> corners{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}};
    std::array<vec3, 4> normals{};

    explicit RandomPatch(std::mt19937& random) {
        std::uniform_real_distribution<float> unit(-1, 1);
        for (std::size_t i = 0; i < 4; ++i) {
            corners[i] += 0.2f * vec3(unit(random), unit(random), unit(random));
            normals[i] = normalize(vec3(unit(random), unit(random), 1.5f));
        }
    }

    Curve edge(std::size_t from, std::size_t to, float curvature = 1) const {
        return edgeCurve(corners[from], normals[from], normals[from], corners[to], normals[to], normals[to], curvature);
    }
};

bool contains(const Box& box, vec3 point) {
    return all(greaterThanEqual(point, box.low - 1e-5f)) && all(lessThanEqual(point, box.high + 1e-5f));
}

} // namespace

TEST(Surface, TriangleIsThePapersPnTriangle) {
    std::mt19937 random(8);
    for (int round = 0; round < 100; ++round) {
        const RandomPatch patch(random);
        const auto& p = patch.corners;
        const auto b = [&](std::size_t i, std::size_t j) {
            return (2.0f * p[i] + p[j] - dot(p[j] - p[i], patch.normals[i]) * patch.normals[i]) / 3.0f;
        };
        const vec3 e = (b(0, 1) + b(1, 0) + b(1, 2) + b(2, 1) + b(2, 0) + b(0, 2)) / 6.0f;
        const vec3 w(0.2f, 0.3f, 0.5f);
        vec3 expected = (e + (e - (p[0] + p[1] + p[2]) / 3.0f) / 2.0f) * 6.0f * w.x * w.y * w.z;
        for (int i = 0; i < 3; ++i) {
            for (int j = 0; j < 3; ++j)
                expected += (i == j ? p[i] : 3.0f * b(i, j)) * w[i] * w[i] * w[j];
        }
        EXPECT_LT(distance(trianglePoint(patch.edge(0, 1), patch.edge(1, 2), patch.edge(2, 0), w), expected), 1e-5f);
    }
}

TEST(Surface, AnEdgeHasTheSameBitsFromEitherEndAndInEitherKindOfFace) {
    std::mt19937 random(9);
    for (int round = 0; round < 1000; ++round) {
        const RandomPatch patch(random);
        const auto& [p, n] = patch;
        const Curve forward = edgeCurve(p[0], n[0], n[2], p[1], n[1], n[3], 0.7f);
        const Curve backward = edgeCurve(p[1], n[1], n[3], p[0], n[0], n[2], 0.7f);
        const float t = static_cast<float>(random() % 65537) / 65536;
        ASSERT_EQ(trianglePoint(forward, patch.edge(1, 2), patch.edge(2, 0), {1 - t, t, 0}),
                  quadPoint(patch.edge(3, 2), patch.edge(2, 1), backward, patch.edge(0, 3), {t, 1}));
        ASSERT_EQ(curveBend(forward), curveBend(backward));
    }
}

TEST(Surface, ACappedCylindersRimIsRoundAndStaysInItsCap) {
    const vec3 start(1, 0, 0);
    const vec3 end(std::cos(radians(30.0f)), std::sin(radians(30.0f)), 0);
    const Curve rim = edgeCurve(start, start, {0, 0, 1}, end, end, {0, 0, 1}, 1);
    for (int step = 0; step <= 16; ++step) {
        const float t = static_cast<float>(step) / 16;
        EXPECT_NEAR(length(curvePoint(rim, 1 - t, t)), 1, 0.002);
        EXPECT_EQ(curvePoint(rim, 1 - t, t).z, 0);
    }
}

TEST(Surface, BoxesHoldTheSurfaceAtEveryCurvature) {
    std::mt19937 random(10);
    std::uniform_real_distribution<float> unit(0, 1);
    for (int round = 0; round < 2000; ++round) {
        const RandomPatch p(random);
        const float c = unit(random);
        const vec2 at(unit(random), unit(random));
        ASSERT_TRUE(contains(quadBox(p.edge(0, 1), p.edge(1, 2), p.edge(2, 3), p.edge(3, 0)),
                             quadPoint(p.edge(0, 1, c), p.edge(1, 2, c), p.edge(2, 3, c), p.edge(3, 0, c), at)));
        ASSERT_TRUE(contains(triangleBox(p.edge(0, 1), p.edge(1, 2), p.edge(2, 0)),
                             trianglePoint(p.edge(0, 1, c), p.edge(1, 2, c), p.edge(2, 0, c),
                                           {at.x * at.y, at.x * (1 - at.y), 1 - at.x})));
    }
}

TEST(Surface, DegenerateInputGivesFinitePoints) {
    const vec3 up(0, 0, 1);
    for (const Curve& curve : {edgeCurve(up, up, up, up, up, up, 1), edgeCurve(vec3(0), up, -up, {1, 0, 0}, up, -up, 1),
                               edgeCurve(vec3(0), vec3(0), up, {1, 0, 1}, vec3(0), up, 1)}) {
        EXPECT_LT(distance(curvePoint(curve, 0.5f, 0.5f), 0.5f * (curve.p0 + curve.p3)), 1e-6f);
    }
}
