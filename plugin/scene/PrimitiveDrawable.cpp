#include "scene/PrimitiveDrawable.h"

#include "render/StateSets.h"
#include "scene/ResolveStyle.h"

#include <osgUtil/Optimizer>

namespace osgTessera::scene {

PrimitiveDrawable::PrimitiveDrawable(const Mesh* mesh, std::size_t primitive, bool isMirrored)
    : _mesh(mesh), _primitive(primitive), _isMirrored(isMirrored) {
    // Settings may change in any update traversal. This also keeps the Optimizer from merging siblings.
    _dataVariance = DYNAMIC;
    _supportsDisplayList = false;
    _useDisplayList = false;
    _useVertexBufferObjects = true;
}

PrimitiveDrawable::PrimitiveDrawable(const PrimitiveDrawable& other, const osg::CopyOp& copyOp)
    : osg::Geometry(other, copyOp), _mesh(other._mesh), _primitive(other._primitive), _isMirrored(other._isMirrored),
      _style(other._style), _plain(other._plain), _patches(other._patches) {}

void PrimitiveDrawable::applySettings(const Settings& effective) {
    applySettings(effective, [](const std::string& message) { OSG_WARN << "osgTessera: " << message << std::endl; });
}

void PrimitiveDrawable::applySettings(const Settings& effective, const ImageSource::Warn& warn) {
    if (!_mesh)
        return;
    const render::Style style = resolveStyle(*_mesh, _primitive, effective, _isMirrored);
    if (_plain && style == _style)
        return;
    const Primitive& primitive = _mesh->primitives()[_primitive];
    _style = style;
    _plain = style.hasOutline() ? &_mesh->outlined(_primitive).geometry : &primitive.geometry;
    _patches = style.isTessellated() ? &_mesh->patches(_primitive) : nullptr;

    takeArrays(*_plain);
    _primitives.assign(1, _patches ? _patches->elements() : _plain->elements.get());
    setStateSet(primitive.material->stateSet(style, warn));
    dirtyGLObjects();
    dirtyBound();
}

void PrimitiveDrawable::takeArrays(const DrawData& geometry) {
    // The arrays come with their buffer objects, so the setters would only repeat work for each of them.
    const VertexArrays& vertices = geometry.vertices;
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
    place(_vertexAttribList, render::tangentAttribute, vertices.tangents.get());
    place(_vertexAttribList, render::edgeAttribute, vertices.edgeCoordinates.get());
    // Vertex array objects record the old set of arrays.
    for (unsigned context = 0; context < _vertexArrayStateList.size(); ++context) {
        if (osg::ref_ptr<osg::VertexArrayState>& recorded = _vertexArrayStateList[context]) {
            recorded->release();
            recorded = nullptr;
        }
    }
}

void PrimitiveDrawable::accept(osg::NodeVisitor& visitor) {
    if (!visitor.validNodeMask(*this))
        return;
    // This pass of the Optimizer gives each drawable its own copy of shared positions and normals, even where it then
    // bakes nothing, so it is shown none.
    ArrayList hidden;
    if (visitor.getVisitorType() == osg::NodeVisitor::NODE_VISITOR &&
        dynamic_cast<osgUtil::Optimizer::FlattenStaticTransformsVisitor*>(&visitor))
        hidden = {std::exchange(_vertexArray, nullptr), std::exchange(_normalArray, nullptr)};
    osg::Geometry::accept(visitor);
    if (!hidden.empty()) {
        _vertexArray = hidden[0];
        _normalArray = hidden[1];
    }
}

template <typename Functor>
void PrimitiveDrawable::acceptFunctor(Functor& functor) const {
    if (!_patches)
        return osg::Geometry::accept(functor);
    const osg::Vec3Array& positions = *_plain->vertices.positions;
    functor.setVertexArray(positions.getNumElements(), &positions.front());
    _plain->elements->accept(functor);
}

void PrimitiveDrawable::accept(osg::PrimitiveFunctor& functor) const {
    acceptFunctor(functor);
}

void PrimitiveDrawable::accept(osg::PrimitiveIndexFunctor& functor) const {
    acceptFunctor(functor);
}

osg::BoundingBox PrimitiveDrawable::computeBoundingBox() const {
    return _patches ? _patches->bounds() : osg::Geometry::computeBoundingBox();
}

void PrimitiveDrawable::drawImplementation(osg::RenderInfo& renderInfo) const {
    if (!_mesh)
        return;
    osg::State& state = *renderInfo.getState();
    // Turning attribute aliasing on makes OSG 3.6 forget the slots past its own, and then index them all the same.
    if (!_vertexAttribList.empty())
        state.getCurrentVertexArrayState()->assignVertexAttribArrayDispatcher(render::edgeAttribute + 1);
    if (!render::drawsBackFacesFirst(state, _mesh->primitives()[_primitive].material->parameters().factors, _style))
        return drawOnce(renderInfo);
    for (const bool backFaces : {true, false}) {
        render::showOnly(state, backFaces);
        drawOnce(renderInfo);
    }
    state.applyMode(GL_CULL_FACE, false);
}

void PrimitiveDrawable::drawOnce(osg::RenderInfo& renderInfo) const {
    if (!_patches)
        return osg::Geometry::drawImplementation(renderInfo);
    osg::State& state = *renderInfo.getState();
    osg::VertexArrayState& arrays = *state.getCurrentVertexArrayState();
    arrays.setVertexBufferObjectSupported(true);
    drawVertexArraysImplementation(renderInfo);
    // A context without tessellation, or a host's overriding program, gets the triangles.
    if (!_patches->draw(state, _style.detail))
        _plain->elements->draw(state, true);
    if (!state.useVertexArrayObject(_useVertexArrayObject)) {
        arrays.unbindVertexBufferObject();
        arrays.unbindElementBufferObject();
    }
}

void PrimitiveDrawable::resizeGLObjectBuffers(unsigned contexts) {
    osg::Geometry::resizeGLObjectBuffers(contexts);
    if (_mesh)
        _mesh->forEachGLObject([contexts](osg::Object& object) { object.resizeGLObjectBuffers(contexts); }, _primitive);
}

void PrimitiveDrawable::releaseGLObjects(osg::State* state) const {
    osg::Geometry::releaseGLObjects(state);
    if (_mesh)
        _mesh->forEachGLObject([state](osg::Object& object) { object.releaseGLObjects(state); }, _primitive);
}

} // namespace osgTessera::scene
