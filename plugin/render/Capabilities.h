#pragma once

#include <osg/State>

namespace osgTessera::render {

/// What a context can do.
struct Capabilities {
    bool isCoreProfile = false;
    bool hasTessellation = false;
    /// Mesa's software drivers count a patch draw's vertices in 16 bits, and garble a draw that yields more. They also
    /// start gl_PrimitiveID again at every 1,024 indices.
    bool limitsPatchDraws = false;

    /// The state's context must be current.
    static Capabilities query(osg::State& state);
};

} // namespace osgTessera::render
