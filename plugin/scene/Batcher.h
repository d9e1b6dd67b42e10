#pragma once

#include "scene/VertexShading.h"

#include <osg/Node>

#include <atomic>
#include <mutex>

// Draws many small primitives in a few calls. The cull traversal visits every node as usual, and only then does a
// drawable hand itself and its matrix to a batch, so hosts move, hide and restyle nodes with no thought of this.

namespace osgTessera::scene {

class PrimitiveDrawable;

/// Small primitives' triangles in one set of arrays. Each has a slot, which its vertices carry.
struct BatchPool {
    DrawData geometry;
    std::vector<std::uint32_t> firstIndices{0}; ///< of each slot, and then the end

    const Grain& grain() const {
        std::call_once(_grainOnce, [this] { _grain = Grain::of(geometry); });
        return _grain;
    }

private:
    mutable std::once_flag _grainOnce;
    mutable Grain _grain;
};

struct BatchSlot {
    std::shared_ptr<const BatchPool> pool; ///< null for none
    std::uint32_t index = 0;
};

class Batcher {
public:
    Batcher() = default;
    Batcher(const Batcher& other) : _needsPools(other._needsPools.load()), _leftOut(other._leftOut) {}

    /// Gives the small primitives under the root their slots: at first, and again once many have lost them.
    void update(osg::Node& root);
    /// Has a cull visitor traverse the root's children, and batches what it finds.
    void cull(osg::NodeVisitor& visitor, osg::Group& root);

    /// True if the drawable has been dealt with.
    static bool collect(PrimitiveDrawable& drawable, osg::NodeVisitor& visitor);

private:
    std::atomic<bool> _needsPools = true;
    std::size_t _leftOut = 0; ///< the small primitives that got no slot
};

} // namespace osgTessera::scene
