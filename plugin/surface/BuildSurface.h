#pragma once

#include "mesh/Types.h"
#include "surface/SurfaceMesh.h"

namespace osgTessera::surface {

/// One primitive's arrays. All but the positions may be empty.
struct PrimitiveInput {
    mesh::Positions positions;
    std::span<const vec3> normals;
    std::span<const vec4> tangents;
    std::span<const vec4> colors;
    std::array<std::span<const vec2>, maximumUvSets> uvs;
    std::vector<std::uint32_t> triangles;
    mesh::Indices quads; ///< stand for the triangles, if there are any
    mesh::Indices outlinePairs;
    bool isOutlined = false; ///< by those, or by silhouettes
    std::shared_ptr<const Deformation> deformation;
    bool isDoubleSided = false;
    Displacement displacement;
    std::vector<vec2> heightUvs; ///< for each vertex of a displaced primitive, in texels

    int corners() const { return !quads.empty() ? 4 : triangles.empty() ? 0 : 3; }
    mesh::Indices faces() const { return quads.empty() ? mesh::Indices(triangles) : quads; }
};

/// Edges match across the primitives, so all are built together.
std::shared_ptr<const SurfaceMesh> buildSurface(std::span<const PrimitiveInput> inputs);

} // namespace osgTessera::surface
