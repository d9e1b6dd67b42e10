#pragma once

#include "surface/Plan.h"

#include <functional>

// Finding the part of a surface that lies in a volume, with no camera and nothing kept but a box for each face.

namespace osgTessera::surface {

/// The points that are on or above all of some planes, which have unit normals. Planes past the eighth do not count.
struct Volume {
    std::array<dvec4, 8> planes{};

    bool mayMeet(const Box& box) const;
};

struct SurfacePoint {
    vec3 position;
    vec4 weights; ///< of the face's corners
};

/// Gets a face's number in the file, and a triangle of it. Returning true skips the rest of that face.
using TriangleVisit = std::function<bool(std::uint32_t face, const std::array<SurfacePoint, 3>& triangle)>;

/// Visits the small triangles that may reach into the volume. A uniform surface has those that are drawn. An adaptive
/// one is cut until it is within 1/50,000 of the mesh's diagonal of the true one, and has two vertices to each texel
/// of height. `region` may be null.
void forEachTriangleNear(const SurfaceMesh& surface, std::size_t primitive, const Detail& detail,
                         const RegionMask* region, const Volume& volume, const TriangleVisit& visit);

} // namespace osgTessera::surface
