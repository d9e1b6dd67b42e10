#pragma once

#include "support/Shapes.h"

#include <osg/MatrixTransform>

namespace bench {

/// Another way to tessellate a model of ours, with the same shading.
class Baseline : public osg::MatrixTransform {
public:
    /// Segments for an edge that is as long as it is far away.
    virtual void setDensity(float density) = 0;
    /// Skips drawing, for frames that only let the subdivision settle.
    virtual void setSettling(bool isSettling) = 0;
};

/// `shape` holds all triangles of `model`, whose first primitive lends its material and its height map.
/// Textbook PN triangles on the tessellation stages, with levels from edge length.
osg::ref_ptr<Baseline> textbookPn(const fixtures::Shape& shape, osg::MatrixTransform& model);

/// Khoury, Dupuy and Riccio's scheme: binary keys, a distance rule, and instanced leaves of `leaf` segments a side.
osg::ref_ptr<Baseline> khoury(const fixtures::Shape& shape, osg::MatrixTransform& model, int leaf);

} // namespace bench
