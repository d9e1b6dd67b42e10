#pragma once

#include "scene/PrimitiveDrawable.h"

#include <osg/NodeVisitor>

namespace osgTessera::scene {

/// Calls `visit(PrimitiveDrawable&)` for each of ours that a visitor reaches, once for each path to it.
template <typename Visit>
void forEachPrimitive(osg::Node& subgraph, const Visit& visit, bool includesHidden = false) {
    struct Visitor : osg::NodeVisitor {
        explicit Visitor(const Visit& given) : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN), call(given) {}

        using osg::NodeVisitor::apply;
        void apply(osg::Drawable& any) override {
            if (auto* drawable = dynamic_cast<PrimitiveDrawable*>(&any); drawable && drawable->mesh())
                call(*drawable);
        }

        const Visit& call;
    };
    Visitor visitor(visit);
    visitor.setNodeMaskOverride(includesHidden ? ~0U : 0U);
    subgraph.accept(visitor);
}

} // namespace osgTessera::scene
