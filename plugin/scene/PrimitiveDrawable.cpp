#include "scene/PrimitiveDrawable.h"

#include "scene/Intersectors.h"
#include "scene/ResolveStyle.h"

#include <osg/KdTree>
#include <osgUtil/Optimizer>

namespace osgTessera::scene {

PrimitiveDrawable::Tessellated::~Tessellated() {
    for (auto& promise : promises)
        promise.set_value(nullptr);
}

PrimitiveDrawable::PrimitiveDrawable(const Mesh* mesh, std::size_t primitive, bool isMirrored, bool spansNodes)
    : _fileMesh(mesh), _mesh(mesh), _primitive(primitive), _isMirrored(isMirrored), _spansNodes(spansNodes) {}

// Arrays and textures belong to the mesh, which never changes, so even a deep copy shares them.
PrimitiveDrawable::PrimitiveDrawable(const PrimitiveDrawable& other, const osg::CopyOp& copyOp)
    : SharedArrays(other, copyOp.getCopyFlags() & (osg::CopyOp::DEEP_COPY_USERDATA | osg::CopyOp::DEEP_COPY_CALLBACKS |
                                                   osg::CopyOp::DEEP_COPY_STATESETS)),
      slot(other.slot), _fileMesh(other._fileMesh), _mesh(other._mesh), _primitive(other._primitive),
      _isMirrored(other._isMirrored), _spansNodes(other._spansNodes), _style(other._style), _plain(other._plain),
      _region(other._region), _pose(other._pose), _instances(other._instances) {
    if (other._tessellated) {
        _tessellated = std::make_shared<Tessellated>();
        _tessellated->surface = other._tessellated->surface;
        _tessellated->settings = other._tessellated->settings;
    }
}

void PrimitiveDrawable::setMesh(const Mesh* mesh) {
    _fileMesh = _mesh = mesh;
    _plain = nullptr;
}

void PrimitiveDrawable::setVariant(std::string_view name) {
    if (const Mesh* mesh = &_fileMesh->variant(name); std::exchange(_mesh, mesh) != mesh)
        _plain = nullptr;
}

void PrimitiveDrawable::applySettings(const Settings& effective) {
    applySettings(effective, logWarning);
}

void PrimitiveDrawable::applySettings(const Settings& effective, const ImageSource::Warn& warn) {
    if (!_mesh)
        return;
    const Primitive& source = primitive();
    render::Style style = resolveStyle(*_mesh, _primitive, effective, _isMirrored);
    if (const auto tessellation = source.hasFaces() ? resolveTessellation(*_mesh, effective) : std::nullopt) {
        if (!_tessellated)
            _tessellated = std::make_shared<Tessellated>();
        _tessellated->surface = _mesh->surface(warn);
        _tessellated->settings = *tessellation;
    } else {
        _tessellated = nullptr;
        style.isInstanced = _instances.valid();
        if (const auto& deformation = source.geometry.vertices.deformation; deformation && _pose) {
            style.influenceSets = _pose->jointCount() > 0 ? deformation->influenceSets : 0;
            style.targetParts = deformation->targetParts;
        }
    }
    dirtyBound();
    if (_plain && style == _style)
        return;

    _style = style;
    // Tessellation has vertices of its own, outlines included.
    const DrawData* data =
        style.hasOutline() && !_tessellated ? &_mesh->outlined(_primitive).geometry : &source.geometry;
    if (std::exchange(_plain, data) != data)
        slot = {};
    takeArrays(*_plain);
    if (style.showsPatches)
        _primitives.assign(1, makePatches());
    setStateSet(source.material->stateSet(style, warn));
    dirtyGLObjects();
}

osg::ref_ptr<osg::PrimitiveSet> PrimitiveDrawable::makePatches() const {
    const std::vector<std::uint32_t> indices = primitive().quads.empty() ? primitive().triangles() : primitive().quads;
    return new osg::DrawElementsUInt(GL_PATCHES, indices.begin(), indices.end());
}

const pipeline::Tessellation* PrimitiveDrawable::tessellation() const {
    return _tessellated ? &_tessellated->settings : nullptr;
}

pipeline::Request PrimitiveDrawable::request() const {
    const std::shared_ptr<const surface::SurfaceMesh>& rest = _tessellated->surface;
    return {_pose ? _pose->posed(rest) : rest, _region ? _region->mask(*rest) : nullptr, _primitive,
            _spansNodes || getNumParents() == 0 ? nullptr : getParent(0), _tessellated->settings};
}

const DrawData& PrimitiveDrawable::posedGeometry() const {
    return _pose ? _pose->posed(primitive().geometry) : primitive().geometry;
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

bool PrimitiveDrawable::mayJoinBatch() const {
    return _plain && !_tessellated && !_pose && !_instances && !_plain->vertices.marks && _style.hasFaces &&
           _vertexArray == _plain->vertices.positions && !getCullCallback() && !getDrawCallback() && _stateset &&
           _stateset->getRenderBinMode() == osg::StateSet::INHERIT_RENDERBIN_DETAILS;
}

void PrimitiveDrawable::accept(osg::NodeVisitor& visitor) {
    if (!visitor.validNodeMask(*this))
        return;
    if (visitor.getVisitorType() == osg::NodeVisitor::CULL_VISITOR) {
        if (!Batcher::collect(*this, visitor))
            osg::Geometry::accept(visitor);
        return;
    }
    const bool hasMoved = _plain && (isDeformed() || _instances);
    if (((hasMoved || _tessellated) && answerQuery(*this, visitor)) ||
        (hasMoved && dynamic_cast<osg::KdTreeBuilder*>(&visitor)))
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
    if (!_plain || !(_style.showsPatches || isDeformed() || _instances))
        return osg::Geometry::accept(functor);
    const DrawData& data = _pose ? _pose->posed(*_plain) : *_plain;
    const std::vector<osg::Vec3f>& positions = data.vertices.positions->asVector();
    std::vector<osg::Vec3f> placed(_instances ? positions.size() : 0);
    for (std::size_t copy = 0; copy < copyCount(); ++copy) {
        if (_instances)
            std::ranges::transform(
                positions, placed.begin(),
                [matrix = _instances->places()[copy].matrix()](const osg::Vec3f& each) { return each * matrix; });
        functor.setVertexArray(static_cast<unsigned>(positions.size()), (_instances ? placed : positions).data());
        data.elements->accept(functor);
    }
}

void PrimitiveDrawable::accept(osg::PrimitiveFunctor& functor) const {
    acceptFunctor(functor);
}

void PrimitiveDrawable::accept(osg::PrimitiveIndexFunctor& functor) const {
    acceptFunctor(functor);
}

surface::Box PrimitiveDrawable::ownBox() const {
    if (_tessellated)
        return request().surface->primitives[_primitive].extent.at(_tessellated->settings.detail.displacementScale);
    if (isDeformed())
        return primitive().geometry.vertices.deformation->boundsIn(_pose->table());
    const mesh::Positions positions = primitive().positions();
    surface::Box box = surface::boxOf(positions.front());
    for (const glm::vec3& position : positions)
        box = surface::grow(box, position);
    return box;
}

osg::BoundingBox PrimitiveDrawable::computeBoundingBox() const {
    if (!_plain || !(_tessellated || isDeformed() || _instances))
        return osg::Geometry::computeBoundingBox();
    const surface::Box own = ownBox();
    osg::BoundingBox bounds;
    for (std::size_t copy = 0; copy < copyCount(); ++copy) {
        const surface::Box box = _instances ? surface::placed(&(*_instances->rows())[3 * copy], own) : own;
        bounds.expandBy(toOsg(box));
    }
    return bounds;
}

void PrimitiveDrawable::compileGLObjects(osg::RenderInfo& renderInfo) const {
    if (!_tessellated)
        osg::Geometry::compileGLObjects(renderInfo);
}

void PrimitiveDrawable::forEachGLObject(const render::ObjectVisitor& visit) const {
    if (_fileMesh)
        _fileMesh->forEachGLObject(visit, _primitive);
    if (_pose)
        _pose->forEachGLObject(visit);
    if (slot.pool)
        slot.pool->geometry.forEachGLObject(visit);
}

void PrimitiveDrawable::resizeGLObjectBuffers(unsigned contexts) {
    osg::Geometry::resizeGLObjectBuffers(contexts);
    forEachGLObject([contexts](osg::Object& object) { object.resizeGLObjectBuffers(contexts); });
}

void PrimitiveDrawable::releaseGLObjects(osg::State* state) const {
    osg::Geometry::releaseGLObjects(state);
    forEachGLObject([state](osg::Object& object) { object.releaseGLObjects(state); });
}

} // namespace osgTessera::scene
