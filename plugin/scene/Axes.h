#pragma once

#include <osg/Matrixd>

namespace osgTessera::scene {

inline osg::Matrixd yUpToZUp() {
    return {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1};
}

/// Whether it turns the winding of faces over.
inline bool mirrors(const osg::Matrixd& matrix) {
    const auto row = [&matrix](int i) { return osg::Vec3d(matrix(i, 0), matrix(i, 1), matrix(i, 2)); };
    return (row(0) ^ row(1)) * row(2) < 0;
}

} // namespace osgTessera::scene
