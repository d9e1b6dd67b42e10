#include "scene/PrimitiveDrawable.h"

#include "pipeline/Tessellator.h"
#include "render/StateSets.h"
#include "scene/ResolveStyle.h"

#include <osgUtil/Optimizer>

namespace osgTessera::scene {

struct PrimitiveDrawable::Tessellated {
    pipeline::Request request;
    std::mutex mutex; ///< for the rest
    pipeline::Drawn lastDrawn;
    std::vector<pipeline::MeshPromise> promises;

    ~Tessellated() {
        for (pipeline::MeshPromise& promise : promises)
            promise.set_value(nullptr);
    }
};

PrimitiveDrawable::PrimitiveDrawable(const Mesh* mesh, std::size_t primitive, bool isMirrored, bool spansNodes)
    : _mesh(mesh), _primitive(primitive), _isMirrored(isMirrored), _spansNodes(spansNodes) {
    // Settings may change in any update traversal. This also keeps the Optimizer from merging siblings.
    _dataVariance = DYNAMIC;
    _supportsDisplayList = false;
    _useDisplayList = false;
    _useVertexBufferObjects = true;
}

PrimitiveDrawable::PrimitiveDrawable(const PrimitiveDrawable& other, const osg::CopyOp& copyOp)
    : osg::Geometry(other, copyOp), _mesh(other._mesh), _primitive(other._primitive), _isMirrored(other._isMirrored),
      _style(other._style), _spansNodes(other._spansNodes), _plain(other._plain), _region(other._region) {
    if (other._tessellated) {
        _tessellated = std::make_shared<Tessellated>();
        _tessellated->request = other._tessellated->request;
    }
}

void PrimitiveDrawable::applySettings(const Settings& effective) {
    applySettings(effective, logWarning);
}

void PrimitiveDrawable::applySettings(const Settings& effective, const ImageSource::Warn& warn) {
    if (!_mesh)
        return;
    const Primitive& primitive = _mesh->primitives()[_primitive];
    if (const auto tessellation = primitive.hasFaces() ? resolveTessellation(*_mesh, effective) : std::nullopt) {
        if (!_tessellated)
            _tessellated = std::make_shared<Tessellated>();
        _tessellated->request = {_mesh->surface(warn), nullptr, _primitive, nullptr, *tessellation};
    } else {
        _tessellated = nullptr;
    }
    dirtyBound();

    const render::Style style = resolveStyle(*_mesh, _primitive, effective, _isMirrored);
    if (_plain && style == _style)
        return;
    _style = style;
    // Tessellation has vertices of its own, outlines included.
    _plain = style.hasOutline() && !_tessellated ? &_mesh->outlined(_primitive).geometry : &primitive.geometry;
    takeArrays(*_plain);
    _primitives.assign(1, style.showsPatches ? makePatches() : _plain->elements);
    setStateSet(primitive.material->stateSet(style, warn));
    dirtyGLObjects();
}

osg::ref_ptr<osg::PrimitiveSet> PrimitiveDrawable::makePatches() const {
    const Primitive& primitive = _mesh->primitives()[_primitive];
    const std::vector<std::uint32_t> indices = primitive.quads.empty() ? primitive.triangles() : primitive.quads;
    return new osg::DrawElementsUInt(GL_PATCHES, indices.begin(), indices.end());
}

const pipeline::Request* PrimitiveDrawable::tessellation() const {
    return _tessellated ? &_tessellated->request : nullptr;
}

pipeline::Drawn PrimitiveDrawable::lastDrawn() const {
    if (!_tessellated)
        return {};
    const std::scoped_lock lock(_tessellated->mutex);
    return _tessellated->lastDrawn;
}

std::future<osg::ref_ptr<osg::Geometry>> PrimitiveDrawable::requestRefinedMesh() {
    // With no tessellation to keep it, the promise is kept at once, with null.
    const std::shared_ptr<Tessellated> keeper = _tessellated ? _tessellated : std::make_shared<Tessellated>();
    const std::scoped_lock lock(keeper->mutex);
    return keeper->promises.emplace_back().get_future();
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
    if (!_style.showsPatches)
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
    if (!_tessellated)
        return osg::Geometry::computeBoundingBox();
    const pipeline::Request& request = _tessellated->request;
    const surface::Box box =
        request.surface->primitives[_primitive].extent.at(request.settings.detail.displacementScale);
    return {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z};
}

void PrimitiveDrawable::compileGLObjects(osg::RenderInfo& renderInfo) const {
    if (!_tessellated)
        osg::Geometry::compileGLObjects(renderInfo);
}

void PrimitiveDrawable::drawImplementation(osg::RenderInfo& renderInfo) const {
    if (!_mesh)
        return;
    osg::State& state = *renderInfo.getState();
    if (!render::drawsBackFacesFirst(state, _mesh->primitives()[_primitive].material->parameters().factors, _style))
        return drawOnce(renderInfo);
    for (const bool backFaces : {true, false}) {
        render::showOnly(state, backFaces);
        drawOnce(renderInfo);
    }
    state.applyMode(GL_CULL_FACE, false);
}

void PrimitiveDrawable::drawOnce(osg::RenderInfo& renderInfo) const {
    if (!_tessellated || !drawTessellated(renderInfo))
        drawWhole(renderInfo);
}

bool PrimitiveDrawable::drawTessellated(osg::RenderInfo& renderInfo) const {
    pipeline::Request request = _tessellated->request;
    if (!_spansNodes && getNumParents() > 0)
        request.group = getParent(0);
    if (_region)
        request.region = _region->mask(*request.surface);
    pipeline::Tessellator& tessellator = pipeline::Tessellator::of(*renderInfo.getState());
    const pipeline::Drawn drawn = tessellator.draw(renderInfo, request, getStateSet());

    const std::scoped_lock lock(_tessellated->mutex);
    _tessellated->lastDrawn = drawn;
    for (pipeline::MeshPromise& promise : std::exchange(_tessellated->promises, {}))
        tessellator.readBack(*renderInfo.getState(), request, std::move(promise));
    return drawn.plan != nullptr;
}

void PrimitiveDrawable::drawWhole(osg::RenderInfo& renderInfo) const {
    osg::State& state = *renderInfo.getState();
    osg::VertexArrayState& arrays = *state.getCurrentVertexArrayState();
    // Turning attribute aliasing on makes OSG 3.6 forget the slots past its own, and then index them all the same.
    if (!_vertexAttribList.empty() || _tessellated)
        arrays.assignVertexAttribArrayDispatcher(render::edgeAttribute + 1);
    if (!_tessellated)
        return osg::Geometry::drawImplementation(renderInfo);

    // The context cannot tessellate, so the triangles are drawn, with their outline.
    const osg::ref_ptr<PrimitiveDrawable> whole = new PrimitiveDrawable(_mesh.get(), _primitive, _isMirrored);
    const DrawData& data = _style.hasOutline() ? _mesh->outlined(_primitive).geometry : *_plain;
    whole->takeArrays(data);
    whole->_primitives.assign(1, data.elements);
    arrays.setRequiresSetArrays(true);
    whole->osg::Geometry::drawImplementation(renderInfo);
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
