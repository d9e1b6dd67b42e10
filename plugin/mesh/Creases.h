#pragma once

#include "mesh/Adjacency.h"
#include "mesh/EdgeTable.h"

namespace osgTessera::mesh {

/// The edges, between welded vertices, that are a border or whose faces meet at more than `degrees`.
EdgeTable findCreases(std::span<const FaceList> lists, Positions positions, Indices welded, float degrees);

/// Each pair of a list's own indices, once, that is a face's side and lies on one of `edges`. Where vertices are split,
/// both sides of an edge are listed, since some viewers draw a line only on the faces that name it.
std::vector<std::uint32_t> pairsOn(const EdgeTable& edges, const FaceList& list, Indices welded);

} // namespace osgTessera::mesh
