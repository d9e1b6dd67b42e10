#pragma once

#include "mesh/Types.h"

#include <functional>
#include <vector>

namespace osgTessera::mesh {

/// Whether an edge, between two vertex indices, must stay an edge.
using KeepsEdge = std::function<bool(std::uint32_t, std::uint32_t)>;

// Each gives, for each triangle, the one with which it makes a quad, or noIndex. Partners share two indices.

/// Chooses convex, nearly flat and nearly square quads, in time linear in the triangles.
std::vector<std::uint32_t> pairTriangles(Indices triangles, Positions positions, const KeepsEdge& keepsEdge);

/// FB_ngon_encoding: consecutive triangles with the same first index in `encoded` are one polygon. `triangles` are
/// the same ones, with equal vertices merged.
std::vector<std::uint32_t> pairPolygons(Indices encoded, Indices triangles, Positions positions);

} // namespace osgTessera::mesh
