#include "scene/OutlinedGeometry.h"

#include "mesh/OutlineVertices.h"
#include "mesh/Silhouettes.h"

#include <numeric>

namespace osgTessera::scene {
namespace {

VertexArrays gathered(VertexArrays vertices, mesh::Indices sources, osg::BufferObject* buffer) {
    VertexArrays::forEach(vertices, [&]<typename Array>(std::string_view, osg::ref_ptr<Array>& array) {
        if (!array)
            return;
        const osg::ref_ptr<Array> copies = new Array(osg::Array::BIND_PER_VERTEX);
        copies->reserve(sources.size());
        for (const std::uint32_t source : sources)
            copies->push_back((*array)[source]);
        copies->setBufferObject(buffer);
        array = copies;
    });
    if (vertices.deformation)
        vertices.deformation = std::make_shared<const surface::Deformation>(vertices.deformation->gathered(sources));
    return vertices;
}

std::vector<std::uint32_t> countingTo(std::size_t count) {
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

} // namespace

OutlinedGeometry buildOutlinedGeometry(const Primitive& primitive) {
    const std::vector<std::uint32_t> triangles = primitive.triangles();
    const mesh::Outline outline(primitive.positions(), triangles, primitive.outlinePairs);
    const osg::ref_ptr<osg::VertexBufferObject> buffer = new osg::VertexBufferObject;
    VertexArrays vertices = primitive.geometry.vertices;
    mesh::OutlineVertices split;
    if (primitive.silhouettePairs.empty()) {
        split = mesh::assignEdgeCoordinates(outline, triangles, primitive.positions().size());
        if (split.sources.size() != primitive.positions().size() || split.sources != countingTo(split.sources.size()))
            vertices = gathered(vertices, split.sources, buffer.get());
    } else {
        split.triangles = countingTo(triangles.size());
        for (std::size_t first = 0; first < triangles.size(); first += 3)
            std::ranges::copy(outline.coordinates(mesh::Indices(triangles).subspan(first).first<3>()),
                              std::back_inserter(split.coordinates));
        vertices = gathered(vertices, triangles, buffer.get());
        vertices.marks = new osg::Vec4Array(osg::Array::BIND_PER_VERTEX);
        for (const glm::vec4& plane : mesh::planesBeyond(primitive.positions(), triangles, primitive.silhouettePairs))
            vertices.marks->push_back({plane.x, plane.y, plane.z, plane.w});
        vertices.marks->setBufferObject(buffer.get());
    }
    vertices.edgeCoordinates = new osg::Vec4ubArray(osg::Array::BIND_PER_VERTEX);
    vertices.edgeCoordinates->reserve(split.coordinates.size());
    for (const mesh::EdgeCoordinates& each : split.coordinates)
        vertices.edgeCoordinates->push_back({each[0], each[1], each[2], each[3]});
    vertices.edgeCoordinates->setNormalize(true);
    vertices.edgeCoordinates->setBufferObject(buffer.get());

    const osg::ref_ptr<osg::DrawElementsUInt> elements =
        new osg::DrawElementsUInt(GL_TRIANGLES, split.triangles.begin(), split.triangles.end());
    elements->setElementBufferObject(new osg::ElementBufferObject);
    return {{std::move(vertices), elements}, outline.drawnPairs()};
}

} // namespace osgTessera::scene
