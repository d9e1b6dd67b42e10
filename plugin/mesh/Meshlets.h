#pragma once

#include "mesh/Adjacency.h"

namespace osgTessera::mesh {

inline constexpr std::size_t facesPerMeshlet = 64;

/// Faces in an order that puts each meshlet's together.
struct Meshlets {
    std::vector<std::uint32_t> faces;
    std::vector<std::uint32_t> sizes;
};

/// Groups triangles or quads that lie close together and face alike. They are neighbours where `welded` joins them.
Meshlets buildMeshlets(const FaceList& faces, Positions positions, Indices welded);

} // namespace osgTessera::mesh
