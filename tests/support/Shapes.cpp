#include "support/Shapes.h"

#include <glm/gtc/constants.hpp>

namespace fixtures {
namespace {

glm::vec3 aroundY(float turns) {
    const float angle = glm::two_pi<float>() * turns;
    return {std::sin(angle), 0, std::cos(angle)};
}

constexpr glm::vec3 up(0, 1, 0);

} // namespace

void Shape::addQuad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    quads.insert(quads.end(), {a, b, c, d});
    triangles.insert(triangles.end(), {a, b, c, d, a, c});
}

void Shape::addPolygon(const std::vector<glm::vec3>& corners) {
    const auto first = static_cast<std::uint32_t>(positions.size());
    const auto count = static_cast<std::uint32_t>(corners.size());
    const glm::vec3 normal = glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    for (std::uint32_t i = 0; i < count; ++i) {
        positions.push_back(corners[i]);
        normals.push_back(normal);
        outline.insert(outline.end(), {first + i, first + (i + 1) % count});
        if (i >= 2)
            triangles.insert(triangles.end(), {first, first + i - 1, first + i});
    }
}

void Shape::outlineQuads() {
    for (std::size_t i = 0; i < quads.size(); ++i)
        outline.insert(outline.end(), {quads[i], quads[i % 4 == 3 ? i - 3 : i + 1]});
}

void Shape::append(const Shape& other) {
    for (const std::uint32_t index : other.triangles)
        triangles.push_back(static_cast<std::uint32_t>(positions.size()) + index);
    positions.insert(positions.end(), other.positions.begin(), other.positions.end());
    normals.insert(normals.end(), other.normals.begin(), other.normals.end());
    uvs.insert(uvs.end(), other.uvs.begin(), other.uvs.end());
    colors.insert(colors.end(), other.colors.begin(), other.colors.end());
}

Shape Shape::placed(glm::vec3 center, float scale) const {
    Shape copy = *this;
    for (glm::vec3& position : copy.positions)
        position = center + scale * position;
    return copy;
}

Shape Shape::withoutQuads() const {
    Shape copy = *this;
    copy.quads.clear();
    return copy;
}

Shape Shape::withoutOutline() const {
    Shape copy = *this;
    copy.outline.clear();
    return copy;
}

Shape parametric(unsigned columns, unsigned rows, const std::function<SurfacePoint(glm::vec2)>& surface) {
    Shape shape;
    for (unsigned row = 0; row <= rows; ++row) {
        for (unsigned column = 0; column <= columns; ++column) {
            const glm::vec2 at = glm::vec2(column, row) / glm::vec2(columns, rows);
            const SurfacePoint point = surface(at);
            shape.positions.push_back(point.position);
            shape.normals.push_back(point.normal);
            shape.uvs.emplace_back(at.x, 1 - at.y);
            const std::uint32_t here = row * (columns + 1) + column;
            if (row < rows && column < columns)
                shape.addQuad(here, here + 1, here + columns + 2, here + columns + 1);
        }
    }
    return shape;
}

Shape plane(unsigned columns, unsigned rows) {
    return parametric(columns, rows, [](glm::vec2 at) { return SurfacePoint{{2.0f * at - 1.0f, 0}, {0, 0, 1}}; });
}

Shape ground(unsigned cells, float halfSide) {
    return parametric(cells, cells, [halfSide](glm::vec2 at) {
        return SurfacePoint{halfSide * glm::vec3(2 * at.x - 1, 0, 1 - 2 * at.y), up};
    });
}

Shape torus(unsigned around, unsigned across, float tube) {
    return parametric(around, across, [tube](glm::vec2 at) {
        const glm::vec3 normal = aroundY(at.x) * aroundY(at.y).z + up * aroundY(at.y).x;
        return SurfacePoint{aroundY(at.x) + tube * normal, normal};
    });
}

Shape sphere(unsigned around, unsigned rows) {
    return parametric(around, rows, [](glm::vec2 at) {
        const glm::vec3 normal = aroundY(at.x) * aroundY(at.y / 2).x - up * aroundY(at.y / 2).z;
        return SurfacePoint{normal, normal};
    });
}

Shape cylinderSide(unsigned sides) {
    return parametric(sides, 1, [](glm::vec2 at) {
        return SurfacePoint{aroundY(at.x) + up * (2 * at.y - 1), aroundY(at.x)};
    });
}

Shape cylinderCaps(unsigned sides) {
    Shape shape;
    for (const float end : {1.0f, -1.0f}) {
        const auto center = static_cast<std::uint32_t>(shape.positions.size());
        shape.positions.push_back(up * end);
        for (unsigned i = 0; i < sides; ++i) {
            shape.positions.push_back(aroundY(static_cast<float>(i) / static_cast<float>(sides)) + up * end);
            const std::uint32_t here = center + 1 + i;
            const std::uint32_t next = center + 1 + (i + 1) % sides;
            shape.triangles.insert(shape.triangles.end(), {center, end > 0 ? here : next, end > 0 ? next : here});
            shape.outline.insert(shape.outline.end(), {here, next});
        }
        shape.normals.resize(shape.positions.size(), up * end);
    }
    return shape;
}

Shape icosahedron() {
    Shape shape;
    shape.positions = {up, -up};
    for (std::uint32_t i = 0; i < 10; ++i) {
        const bool isUpper = i % 2 == 0;
        shape.positions.push_back(glm::normalize(aroundY(static_cast<float>(i) / 10) + up * (isUpper ? 0.5f : -0.5f)));
        const std::uint32_t here = 2 + i;
        const std::uint32_t between = 2 + (i + 1) % 10;
        const std::uint32_t next = 2 + (i + 2) % 10;
        if (isUpper)
            shape.triangles.insert(shape.triangles.end(), {0, here, next, here, between, next});
        else
            shape.triangles.insert(shape.triangles.end(), {1, next, here, here, next, between});
    }
    shape.normals = shape.positions;
    return shape;
}

Shape box(glm::vec3 low, glm::vec3 high) {
    Shape shape;
    for (int axis = 0; axis < 3; ++axis) {
        for (const bool isHigh : {false, true}) {
            const int u = (axis + (isHigh ? 1 : 2)) % 3;
            const int v = (axis + (isHigh ? 2 : 1)) % 3;
            std::vector<glm::vec3> corners(4, low);
            for (glm::vec3& corner : corners)
                corner[axis] = isHigh ? high[axis] : low[axis];
            corners[1][u] = corners[2][u] = high[u];
            corners[2][v] = corners[3][v] = high[v];
            shape.addPolygon(corners);
        }
    }
    return shape;
}

} // namespace fixtures
