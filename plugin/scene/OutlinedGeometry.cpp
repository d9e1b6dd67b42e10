#include "scene/OutlinedGeometry.h"

#include "mesh/OutlineVertices.h"

namespace osgTessera::scene {
namespace {

template <typename Array>
void appendCopies(osg::ref_ptr<Array>& array, mesh::Indices copied, osg::BufferObject* buffer) {
    if (!array || copied.empty())
        return;
    const osg::ref_ptr<Array> longer = new Array(osg::Array::BIND_PER_VERTEX);
    longer->reserve(array->size() + copied.size());
    longer->assign(array->begin(), array->end());
    for (const std::uint32_t original : copied)
        longer->push_back((*array)[original]);
    longer->setBufferObject(buffer);
    array = longer;
}

} // namespace

OutlinedGeometry buildOutlinedGeometry(const Primitive& primitive) {
    const std::vector<std::uint32_t> triangles = primitive.triangles();
    const mesh::Outline outline(primitive.positions(), triangles, primitive.outlinePairs);
    const mesh::OutlineVertices split = mesh::assignEdgeCoordinates(outline, triangles, primitive.positions().size());

    const osg::ref_ptr<osg::VertexBufferObject> buffer = new osg::VertexBufferObject;
    VertexArrays vertices = primitive.geometry.vertices;
    VertexArrays::forEach(vertices,
                          [&](std::string_view, auto& array) { appendCopies(array, split.copied, buffer.get()); });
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
