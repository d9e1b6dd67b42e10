#pragma once

#include <glm/glm.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace fixtures {

/// One primitive, with Y up and faces wound anticlockwise seen from outside. Empty arrays are left out of the file.
struct Shape {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> colors;
    std::vector<std::uint32_t> triangles;
    std::vector<std::uint32_t> quads;
    std::vector<std::uint32_t> outline;

    /// Adds the quad, and its triangles as (a,b,c)(d,a,c).
    void addQuad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d);
    /// Adds a flat convex face with its own vertices, as a fan, and outlines its border.
    void addPolygon(const std::vector<glm::vec3>& corners);
    void outlineQuads();

    /// Adds another's faces, all as triangles.
    void append(const Shape& other);

    Shape placed(glm::vec3 center, float scale) const;
    Shape withoutQuads() const;
    Shape withoutOutline() const;
};

struct SurfacePoint {
    glm::vec3 position;
    glm::vec3 normal;
};

/// Quads over the unit square, with v up. The UVs are the parameters, turned so that an image stands upright.
Shape parametric(unsigned columns, unsigned rows, const std::function<SurfacePoint(glm::vec2)>& surface);

/// From -1 to 1 in X and Y, facing +Z.
Shape plane(unsigned columns = 1, unsigned rows = 1);
/// From -halfSide to halfSide in X and Z, facing up.
Shape ground(unsigned cells, float halfSide);
/// Around Y. Its first and last vertices are split, as at any UV seam.
Shape torus(unsigned around, unsigned across, float tube = 0.4f);
/// Of radius 1, with a seam, and quads that collapse at the poles.
Shape sphere(unsigned around, unsigned rows);
/// The side of a cylinder of radius 1, from -1 to 1 in Y, and its two flat caps.
Shape cylinderSide(unsigned sides);
Shape cylinderCaps(unsigned sides);
/// Of radius 1, with smooth normals.
Shape icosahedron();
/// Flat-shaded and outlined.
Shape box(glm::vec3 low = glm::vec3(-1), glm::vec3 high = glm::vec3(1));

} // namespace fixtures
