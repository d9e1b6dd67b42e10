#pragma once

#include "mesh/Adjacency.h"
#include "surface/BuildSurface.h"

namespace osgTessera::surface {

/// For each welded vertex, the one direction in which all its faces are displaced. It is the normal where they share
/// one. At a hard edge it is the mitre, so that each face still moves by the height along its own normal.
std::vector<vec3> findDirections(std::span<const mesh::FaceList> lists, mesh::Positions positions,
                                 std::span<const vec3> normals, mesh::Indices welded);

/// Chooses the UVs that decide each corner and edge, and fills `reliefs`, `hasSeams` and `band`. The rest of the
/// surface's tables must be in place.
void sealDisplacement(std::span<const PrimitiveInput> inputs, std::span<const mesh::FaceList> lists,
                      mesh::Indices welded, SurfaceMesh& surface);

} // namespace osgTessera::surface
