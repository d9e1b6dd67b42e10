#pragma once

#include "image/HeightMap.h"
#include "surface/Deformation.h"
#include "surface/Glsl.h"
#include "surface/VertexLayout.h"

#include <memory>
#include <mutex>
#include <vector>

namespace osgTessera::surface {

struct Displacement {
    std::shared_ptr<const image::HeightMap> map; ///< null for none
    float factor = 0;
    float offset = 0;
    ivec2 wrap{}; ///< as in Heights

    /// The least and the greatest height, with zero between them, since seams can ease to it.
    vec2 range() const;

    bool operator==(const Displacement&) const = default;
};

/// Where a piece of the surface can be.
struct Extent {
    Box curved;  ///< undisplaced, at any curvature
    Box offsets; ///< what displacement can add, at a scale of 1

    Box at(float displacementScale) const {
        return {curved.low + displacementScale * offsets.low, curved.high + displacementScale * offsets.high};
    }

    Extent with(const Extent& other) const {
        return {grow(grow(curved, other.curved.low), other.curved.high),
                grow(grow(offsets, other.offsets.low), other.offsets.high)};
    }
};

/// Consecutive faces, with bounds on all that sorting and culling need. Lengths are in the mesh's space.
struct Meshlet {
    std::uint32_t firstFace = 0;
    std::uint32_t faceCount = 0;
    Extent extent{};
    float longestEdge = 0;
    vec2 bend{};        ///< at curvature 0, and at 1
    Errors displaced{}; ///< at a displacement scale of 1

    vec3 axis{};      ///< the whole faces' normals lie within
    float spread = 0; ///< this angle of it;
    vec2 tilt{};      ///< bends tilt them further by this tangent, at curvature 0 and at 1,
    float slope = 0;  ///< and displacement by this one, at a scale of 1

    Box texels{};                      ///< x and y: those whose heights bear on its shape or its levels
    std::uint64_t heightsRevision = 0; ///< the mesh's, when any of them was last written
};

/// One primitive's faces in meshlet order, as the tables that the shaders read.
struct SurfacePrimitive {
    int corners = 0; ///< 0 for points and lines, which have no surface
    bool isDoubleSided = false;
    bool hasSeams = false;
    Displacement displacement;
    Extent extent{};
    std::vector<Meshlet> meshlets;
    std::vector<std::uint32_t> fileFaces; ///< each face's number in the file

    VertexLayout layout;
    std::vector<vec4> vertices;                ///< at welded positions, so that whole faces meet tessellated ones
    std::vector<std::uint32_t> cornerVertices; ///< for each corner of each face
    std::vector<std::uint32_t> wholeIndices;   ///< the faces as triangles
    std::vector<uvec4> sides;                  ///< for each corner: mesh::EdgeSides, as indices of points
    /// In a displaced mesh, three for each corner: its own and its agreed UV; the edge's agreed UVs; excess and kind.
    std::vector<vec4> reliefs;

    std::uint32_t firstPoint = 0;
    std::shared_ptr<const Deformation> deformation; ///< null for none
    std::vector<std::uint32_t> sourceVertices; ///< in a mesh that deforms: the file's vertex for each of `vertices`

    std::size_t faceCount() const { return fileFaces.size(); }
    std::size_t indicesPerFace() const { return corners == 4 ? 6 : 3; }
};

struct FaceTree;

/// Holds a value that the first thread to need it makes. A copy holds none.
class LazyFaceTree {
public:
    LazyFaceTree() = default;
    LazyFaceTree(const LazyFaceTree&) {}
    LazyFaceTree& operator=(const LazyFaceTree&) { // NOLINT(bugprone-unhandled-self-assignment): it copies nothing
        _tree = nullptr;
        return *this;
    }

    template <typename Make>
    const FaceTree& get(const Make& make) const {
        const std::scoped_lock lock(_mutex);
        return *(_tree ? _tree : _tree = make());
    }

private:
    mutable std::mutex _mutex;
    mutable std::shared_ptr<const FaceTree> _tree;
};

/// All that tessellation knows of a mesh. It knows nothing of GL or the scene graph. One that nodes share never
/// changes; a node's own copy does, between frames.
struct SurfaceMesh {
    /// For each vertex of each primitive: welded position, unit normal or zero, and in a displaced mesh, direction.
    std::vector<vec4> points;
    std::vector<SurfacePrimitive> primitives;
    bool isDisplaced = false;
    float band = 1; ///< for Rule
    Extent extent{};
    std::vector<std::uint32_t> welded; ///< in a mesh that deforms: the first point that is always where each one is
    std::uint64_t revision = 0;        ///< rises when points and vertices move
    bool hasLiveHeights = false;
    std::uint64_t heightsRevision = 0; ///< rises when they are written
    LazyFaceTree faceTree;

    std::size_t texelsPerPoint() const { return isDisplaced ? 3 : 2; }
};

} // namespace osgTessera::surface
