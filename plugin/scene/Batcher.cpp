#include "scene/Batcher.h"

#include "scene/BatchDrawable.h"
#include "scene/ForEachPrimitive.h"

#include <osgUtil/CullVisitor>

#include <unordered_map>

namespace osgTessera::scene {
namespace {

/// A larger primitive costs more in vertices than in its draw call, so a second copy of it would buy nothing.
constexpr unsigned mostVerticesInSlot = 1024;
constexpr unsigned mostVerticesInPool = 0xFFFF;
/// Fewer draw calls than this are not worth another program.
constexpr std::size_t fewestInModel = 128;
constexpr std::size_t fewestInPool = 4;

bool isSmall(const PrimitiveDrawable& drawable) {
    return drawable.mayJoinBatch() && drawable.plain().vertices.positions->size() <= mostVerticesInSlot &&
           drawable.primitive().triangleCount() <= std::size_t{4} * mostVerticesInSlot;
}

template <typename Array>
void append(const osg::ref_ptr<Array>& source, osg::ref_ptr<Array>& target, osg::BufferObject* buffer) {
    if (source && !target) {
        target = new Array(osg::Array::BIND_PER_VERTEX);
        target->setNormalize(source->getNormalize());
        target->setBufferObject(buffer);
    }
    if (source)
        target->asVector().insert(target->end(), source->begin(), source->end());
}

class PoolBuilder {
public:
    PoolBuilder() {
        _pool->geometry.elements = _indices;
        _indices->setElementBufferObject(new osg::ElementBufferObject);
        _pool->geometry.vertices.marks = new osg::Vec4Array(osg::Array::BIND_PER_VERTEX);
        _pool->geometry.vertices.marks->setBufferObject(_buffer.get());
    }

    bool hasRoom() const { return _pool->geometry.vertices.marks->size() + mostVerticesInSlot <= mostVerticesInPool; }

    BatchSlot add(const DrawData& data) {
        const VertexArrays& from = data.vertices;
        VertexArrays& to = _pool->geometry.vertices;
        const auto first = static_cast<unsigned>(to.marks->size());
        const auto slot = static_cast<std::uint32_t>(_pool->firstIndices.size() - 1);
        append(from.positions, to.positions, _buffer.get());
        append(from.normals, to.normals, _buffer.get());
        append(from.tangents, to.tangents, _buffer.get());
        append(from.colors, to.colors, _buffer.get());
        append(from.edgeCoordinates, to.edgeCoordinates, _buffer.get());
        for (std::size_t set = 0; set < from.uvs.size(); ++set)
            append(from.uvs[set], to.uvs[set], _buffer.get());
        to.marks->resize(to.positions->size(), osg::Vec4f(static_cast<float>(slot), 0, 0, 0));
        for (const std::uint32_t index : data.triangles())
            _indices->push_back(static_cast<GLushort>(first + index));
        _pool->firstIndices.push_back(static_cast<std::uint32_t>(_indices->size()));
        return {_pool, slot};
    }

private:
    std::shared_ptr<BatchPool> _pool = std::make_shared<BatchPool>();
    osg::ref_ptr<osg::VertexBufferObject> _buffer = new osg::VertexBufferObject;
    osg::ref_ptr<osg::DrawElementsUShort> _indices = new osg::DrawElementsUShort(GL_TRIANGLES);
};

/// One cull traversal of one model.
struct Collector {
    osgUtil::CullVisitor& visitor;
    std::size_t strays = 0; ///< small primitives with no slot
    /// By all that a batch's members must share.
    std::map<std::array<const void*, 5>, osg::ref_ptr<BatchDrawable>> batches = {};

    BatchDrawable* batchFor(PrimitiveDrawable& drawable) {
        osg::ref_ptr<BatchDrawable>& batch =
            batches[{drawable.slot.pool.get(), drawable.getStateSet(), visitor.getCurrentStateGraph(),
                     visitor.getCurrentRenderBin(), visitor.getProjectionMatrix()}];
        if (!batch) {
            batch = new BatchDrawable(drawable.slot.pool, *drawable.getStateSet());
            visitor.pushStateSet(&BatchDrawable::marker());
            visitor.pushStateSet(drawable.getStateSet());
            visitor.addDrawableAndDepth(batch.get(), new osg::RefMatrix, 0);
            visitor.popStateSet();
            visitor.popStateSet();
        }
        return batch.get();
    }
};

thread_local Collector* currentCollector = nullptr;

} // namespace

void Batcher::update(osg::Node& root) {
    if (!_needsPools.exchange(false))
        return;
    std::unordered_map<const osg::StateSet*, std::vector<PrimitiveDrawable*>> byState;
    _leftOut = 0;
    forEachPrimitive(
        root,
        [&](PrimitiveDrawable& drawable) {
            drawable.slot = {};
            if (isSmall(drawable)) {
                byState[drawable.getStateSet()].push_back(&drawable);
                ++_leftOut;
            }
        },
        true);
    if (_leftOut < fewestInModel)
        return;
    for (const auto& [state, drawables] : byState) {
        if (drawables.size() < fewestInPool)
            continue;
        std::unordered_map<const DrawData*, BatchSlot> slots;
        std::map<unsigned, PoolBuilder> pools;
        for (PrimitiveDrawable* drawable : drawables) {
            BatchSlot& slot = slots[&drawable->plain()];
            if (!slot.pool) {
                PoolBuilder& pool = pools[drawable->plain().vertices.arraysPresent()];
                if (!pool.hasRoom())
                    pool = {};
                slot = pool.add(drawable->plain());
            }
            drawable->slot = slot;
        }
        _leftOut -= drawables.size();
    }
}

void Batcher::cull(osg::NodeVisitor& visitor, osg::Group& root) {
    Collector collector{*visitor.asCullVisitor()};
    Collector* outer = std::exchange(currentCollector, &collector);
    root.osg::Group::traverse(visitor);
    currentCollector = outer;
    if (collector.strays >= _leftOut + fewestInModel)
        _needsPools = true;
}

bool Batcher::collect(PrimitiveDrawable& drawable, osg::NodeVisitor& visitor) {
    Collector* collector = currentCollector;
    if (!collector || &collector->visitor != &visitor)
        return false;
    if (!drawable.slot.pool) {
        collector->strays += isSmall(drawable) ? 1 : 0;
        return false;
    }
    osgUtil::CullVisitor& cull = collector->visitor;
    const osg::Matrixd& modelView = *cull.getModelViewMatrix();
    const bool isAffine = modelView(0, 3) == 0 && modelView(1, 3) == 0 && modelView(2, 3) == 0;
    if (!drawable.mayJoinBatch() || !isAffine ||
        cull.getCurrentRenderBin()->getSortMode() != osgUtil::RenderBin::SORT_BY_STATE)
        return false;
    if (!(drawable.isCullingActive() && cull.isCulled(drawable.getBoundingBox())) &&
        (cull.getComputeNearFarMode() == osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR ||
         cull.updateCalculatedNearFar(modelView, drawable)))
        collector->batchFor(drawable)->add(drawable, modelView);
    return true;
}

} // namespace osgTessera::scene
