#pragma once

#include "scene/PrimitiveDrawable.h"

namespace osgTessera::scene {

/// Stands in a render bin, for one frame, for primitives of one pool that have the same state. Its space is the eye's.
class BatchDrawable : public SharedArrays {
public:
    BatchDrawable(std::shared_ptr<const BatchPool> pool, const osg::StateSet& state);

    /// Goes above the primitives' state set, and makes their program read a batch's table.
    static const osg::StateSet& marker();

    void add(const PrimitiveDrawable& drawable, const osg::Matrixd& modelView);

    using SharedArrays::accept;
    void accept(osg::PrimitiveFunctor& functor) const override;
    osg::BoundingBox computeBoundingBox() const override;
    void drawImplementation(osg::RenderInfo& renderInfo) const override;

private:
    struct Member {
        std::uint32_t slot;
        std::array<glm::vec4, 3> rows;
        osg::ref_ptr<const PrimitiveDrawable> drawable;

        osg::Matrixf matrix() const;
    };

    /// In that member's own units.
    float nearestDistance() const;
    void drawOneByOne(osg::RenderInfo& renderInfo) const;

    std::shared_ptr<const BatchPool> _pool;
    osg::ref_ptr<const osg::StateSet> _state;
    mutable std::vector<Member> _members;
};

} // namespace osgTessera::scene
