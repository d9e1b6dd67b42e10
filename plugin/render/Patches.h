#pragma once

#include "mesh/Adjacency.h"
#include "render/Gl.h"
#include "render/Style.h"

#include <osg/BoundingBox>
#include <osg/PrimitiveSet>
#include <osg/TextureBuffer>

namespace osgTessera::render {

/// The positions and normals of a whole mesh, from which every edge's curve is derived. Welded vertices have the very
/// same position. Normals are of unit length, or zero where there is none.
class SurfaceVertices : public osg::Referenced {
public:
    SurfaceVertices(mesh::Positions positions, mesh::Positions normals, mesh::Indices welded);

    glm::vec3 position(std::uint32_t vertex) const { return texel(2 * std::size_t{vertex}); }
    glm::vec3 normal(std::uint32_t vertex) const { return texel(2 * std::size_t{vertex} + 1); }
    osg::TextureBuffer& texture() const { return *_texture; }

private:
    glm::vec3 texel(std::size_t index) const;

    osg::ref_ptr<osg::Vec4Array> _texels;
    osg::ref_ptr<osg::TextureBuffer> _texture;
};

/// A triangle's edge coordinates at each corner; or a quad's outlined sides, then its diagonals, a byte each.
using PatchOutline = std::array<std::uint32_t, 4>;

/// One primitive's faces, ready for the tessellation stages.
class Patches {
public:
    /// `outlines` has one record a face, or none.
    Patches(const osg::ref_ptr<const SurfaceVertices>& vertices, const mesh::FaceList& faces,
            std::span<const mesh::EdgeSides> sides, std::span<const PatchOutline> outlines);

    /// GL_PATCHES, with three or four indices each.
    osg::PrimitiveSet* elements() const { return _elements.get(); }

    /// Covers the surface at any curvature.
    const osg::BoundingBox& bounds() const { return _bounds; }

    /// Draws from the vertex arrays that are set. Does nothing, and says so, unless the current program tessellates.
    bool draw(osg::State& state, const Detail& detail) const;

    void forEachGLObject(const ObjectVisitor& visit) const;

private:
    /// Consecutive patches: few enough for one draw at the highest level on any driver.
    struct Cluster {
        osg::BoundingBox bounds;
        float bend = 0; ///< the greatest of its patches, at full curvature
    };

    void findClusters(std::span<const mesh::EdgeSides> sides);
    void drawInParts(osg::State& state, const Detail& detail, const osg::Vec2f& pixelScale, GLint firstPatch) const;
    void drawRange(osg::State& state, GLint firstPatch, std::size_t first, std::size_t end) const;

    osg::ref_ptr<const SurfaceVertices> _vertices;
    std::size_t _corners;
    std::size_t _count;
    std::size_t _texelsPerPatch;
    osg::ref_ptr<osg::DrawElementsUInt> _elements;
    osg::ref_ptr<osg::TextureBuffer> _records;
    std::vector<Cluster> _clusters;
    osg::BoundingBox _bounds;
};

} // namespace osgTessera::render
