#pragma once

#include "mesh/Types.h"
#include "render/Gl.h"
#include "scene/Material.h"
#include "surface/Deformation.h"

#include <osg/Array>
#include <osg/PrimitiveSet>

namespace osgTessera::scene {

/// A primitive's vertices. All but the positions may be null.
struct VertexArrays {
    osg::ref_ptr<osg::Vec3Array> positions;
    osg::ref_ptr<osg::Vec3Array> normals;
    osg::ref_ptr<osg::Vec4Array> tangents;
    osg::ref_ptr<osg::Vec4Array> colors;
    std::array<osg::ref_ptr<osg::Vec2Array>, surface::maximumUvSets> uvs;
    osg::ref_ptr<osg::Vec4ubArray> edgeCoordinates;
    osg::ref_ptr<osg::Vec4Array> marks; ///< for silhouettes, mesh::planesBeyond(); in a batch, the vertex's slot
    std::shared_ptr<const surface::Deformation> deformation;

    bool hasTranslucentColors() const;
    /// A bit for each kind.
    unsigned arraysPresent() const;

    /// Calls `visit(name, array)` for each array that a file can have, null ones included.
    template <typename Self, typename Visit>
    static void forEach(Self& vertices, const Visit& visit) {
        visit("POSITION", vertices.positions);
        visit("NORMAL", vertices.normals);
        visit("TANGENT", vertices.tangents);
        visit("COLOR_0", vertices.colors);
        for (std::string name = "TEXCOORD_0"; auto& uvs : vertices.uvs) {
            visit(name, uvs);
            ++name.back();
        }
    }
};

/// What one draw call needs.
struct DrawData {
    VertexArrays vertices;
    osg::ref_ptr<osg::PrimitiveSet> elements;

    /// Three indices a triangle, whether the elements are a list, a strip or a fan.
    std::vector<std::uint32_t> triangles() const;
    void forEachGLObject(const render::ObjectVisitor& visit) const;
};

/// One primitive as its file has it. Indices are in range, and positions are finite.
struct Primitive {
    DrawData geometry;
    osg::ref_ptr<Material> material;
    bool hasTranslucentColors = false;
    std::vector<std::uint32_t> quads;           ///< four indices each; they cover the same surface as the triangles
    std::vector<std::uint32_t> outlinePairs;    ///< two indices each
    std::vector<std::uint32_t> silhouettePairs; ///< likewise; each shows only where one of its faces looks away
    std::optional<std::uint32_t> outlineColor;  ///< as in render::Style, for when no setting gives one
    std::vector<std::pair<std::string, osg::ref_ptr<Material>>> variants;

    bool isOutlined() const { return !outlinePairs.empty() || !silhouettePairs.empty(); }
    bool hasFaces() const { return elements().getMode() >= GL_TRIANGLES; }
    const osg::PrimitiveSet& elements() const { return *geometry.elements; }
    mesh::Positions positions() const;
    /// The material's height map, if the vertices have its UV set.
    const TextureMap* heightMap() const;

    /// As the file has them; none if it draws the vertices in order.
    std::vector<std::uint32_t> indices() const;
    std::vector<std::uint32_t> triangles() const { return geometry.triangles(); }
    std::size_t triangleCount() const;
    /// As triangles() would give them.
    std::array<std::uint32_t, 3> triangle(std::size_t index) const;
    /// The ends of a side, as glTF numbers them: three for each triangle.
    std::array<std::uint32_t, 2> side(std::size_t index) const;
};

} // namespace osgTessera::scene
