#pragma once

#include "scene/Primitive.h"

#include <osg/Geometry>

namespace osgTessera::scene {

inline osg::BoundingBox toOsg(const surface::Box& box) {
    return {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z};
}

inline surface::Box toBox(const osg::BoundingBox& box) {
    return {{box.xMin(), box.yMin(), box.zMin()}, {box.xMax(), box.yMax(), box.zMax()}};
}

/// A geometry whose arrays, and their buffer objects, belong to something else.
class SharedArrays : public osg::Geometry {
public:
    SharedArrays();
    SharedArrays(const SharedArrays& other, const osg::CopyOp& copyOp) : osg::Geometry(other, copyOp) {}

    void takeArrays(const DrawData& data);

    /// Sets the arrays up, and then calls `draw` with the offset of the bound indices.
    void drawWith(osg::RenderInfo& renderInfo, const std::function<void(std::size_t)>& draw) const;
    void drawImplementation(osg::RenderInfo& renderInfo) const override;

    /// Draws data that no drawable has, from within another's drawImplementation().
    static void drawLoose(osg::RenderInfo& renderInfo, const DrawData& data);

private:
    void assignDispatchers(osg::State& state) const;
};

} // namespace osgTessera::scene
