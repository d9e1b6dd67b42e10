#pragma once

#include "surface/Plan.h"

#include <algorithm>
#include <functional>

// Finding the part of a surface that lies in a volume, with no camera and nothing kept but a box for each face.

namespace osgTessera::surface {

/// The points that are on or above all of some planes, which have unit normals. Planes past the eighth do not count.
struct Volume {
    std::array<dvec4, 8> planes{};

    bool mayMeet(const Box& box) const;
};

/// Ends a search that can rule nothing out, as on a collapsed face or one too large for a float. Once its squares of
/// surface are spent, the search goes on everywhere, with ever larger triangles.
class Effort {
public:
    static Effort ofLine() { return Effort(18); }
    static Effort ofVolume() { return Effort(22); }

    void spend() { ++_spent; }
    /// In cells of the finest grid. It doubles with each further 32nd of the squares.
    int smallestSquare() const { return 1 << std::clamp<std::int64_t>((_spent >> (_bits - 5)) - 31, 0, 30); }

private:
    explicit Effort(int bits) : _bits(bits) {}

    int _bits;
    std::int64_t _spent = 0;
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
                         const RegionMask* region, const Volume& volume, Effort& effort, const TriangleVisit& visit);

} // namespace osgTessera::surface
