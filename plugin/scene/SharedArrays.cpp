#include "scene/SharedArrays.h"

namespace osgTessera::scene {

SharedArrays::SharedArrays() {
    // Settings and poses may change in any update traversal. This also keeps the Optimizer from merging siblings.
    _dataVariance = DYNAMIC;
    _supportsDisplayList = false;
    _useDisplayList = false;
    _useVertexBufferObjects = true;
}

void SharedArrays::takeArrays(const DrawData& data) {
    // The arrays come with their buffer objects, so the setters would only repeat work for each of them.
    const VertexArrays& vertices = data.vertices;
    _vertexArray = vertices.positions;
    _normalArray = vertices.normals;
    _colorArray = vertices.colors;
    const auto place = [](ArrayList& list, std::size_t slot, osg::Array* array) {
        if (array && list.size() <= slot)
            list.resize(slot + 1);
        if (slot < list.size())
            list[slot] = array;
    };
    for (std::size_t set = 0; set < vertices.uvs.size(); ++set)
        place(_texCoordList, set, vertices.uvs[set].get());
    place(_vertexAttribList, render::marksAttribute, vertices.marks.get());
    place(_vertexAttribList, render::tangentAttribute, vertices.tangents.get());
    place(_vertexAttribList, render::edgeAttribute, vertices.edgeCoordinates.get());
    _primitives.assign(1, data.elements);
    // Vertex array objects record the old set of arrays.
    for (unsigned context = 0; context < _vertexArrayStateList.size(); ++context) {
        if (osg::ref_ptr<osg::VertexArrayState>& recorded = _vertexArrayStateList[context]) {
            recorded->release();
            recorded = nullptr;
        }
    }
}

void SharedArrays::assignDispatchers(osg::State& state) const {
    // Turning attribute aliasing on makes OSG 3.6 forget the slots past its own, and then index them all the same.
    if (!_vertexAttribList.empty())
        state.getCurrentVertexArrayState()->assignVertexAttribArrayDispatcher(render::edgeAttribute + 1);
}

void SharedArrays::drawImplementation(osg::RenderInfo& renderInfo) const {
    assignDispatchers(*renderInfo.getState());
    osg::Geometry::drawImplementation(renderInfo);
}

void SharedArrays::drawWith(osg::RenderInfo& renderInfo, const std::function<void(std::size_t)>& draw) const {
    osg::State& state = *renderInfo.getState();
    osg::VertexArrayState& arrays = *state.getCurrentVertexArrayState();
    assignDispatchers(state);
    arrays.setVertexBufferObjectSupported(true);
    drawVertexArraysImplementation(renderInfo);
    const osg::PrimitiveSet& elements = *_primitives.front();
    osg::GLBufferObject* indices = elements.getOrCreateGLBufferObject(state.getContextID());
    if (indices)
        arrays.bindElementBufferObject(indices);
    draw(indices ? static_cast<std::size_t>(indices->getOffset(elements.getBufferIndex())) : 0);
    if (!state.useVertexArrayObject(_useVertexArrayObject)) {
        arrays.unbindVertexBufferObject();
        arrays.unbindElementBufferObject();
    }
}

void SharedArrays::drawLoose(osg::RenderInfo& renderInfo, const DrawData& data) {
    const osg::ref_ptr<SharedArrays> geometry = new SharedArrays;
    geometry->takeArrays(data);
    geometry->draw(renderInfo);
}

} // namespace osgTessera::scene
