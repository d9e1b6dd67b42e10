#pragma once

#include "render/Gl.h"

#include <osg/State>

namespace osgTessera::render {

/// The most work groups that every driver takes in one call.
inline constexpr std::size_t groupsPerDispatch = 65535;

/// What a context can do.
struct Capabilities {
    bool isCoreProfile = false;
    bool hasTessellation = false;
    bool hasCompute = false;
    std::size_t largestStorageBuffer = 0;
    /// Null without GL_EXT_mesh_shader.
    void (*drawMeshTasks)(GLuint x, GLuint y, GLuint z) = nullptr;
    /// Mesa's llvmpipe or softpipe, whose faults the pipelines work around.
    bool isSoftware = false;

    /// The state's context must be current.
    static Capabilities query(osg::State& state);
};

} // namespace osgTessera::render
