#include "render/Capabilities.h"

#include "render/Gl.h"

#include <osg/GLExtensions>

#include <limits>
#include <string_view>

#include <GL/glx.h>

namespace osgTessera::render {

Capabilities Capabilities::query(osg::State& state) {
    const float version = state.get<osg::GLExtensions>()->glVersion;
    GLint profile = 0;
    if (version > 3.15f)
        glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    const std::string_view renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    Capabilities has{.isCoreProfile = (profile & GL_CONTEXT_CORE_PROFILE_BIT) != 0,
                     .hasTessellation = version > 3.95f,
                     .hasCompute = version > 4.25f,
                     .isSoftware = renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe")};
    GLint64 largest = std::numeric_limits<GLint>::max();
    if (has.hasCompute)
        glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
    has.largestStorageBuffer = static_cast<std::size_t>(largest);
    // OSG finds only the functions that libGL exports. GLVND's answer here serves EGL contexts too.
    if (osg::isGLExtensionSupported(state.getContextID(), "GL_EXT_mesh_shader"))
        has.drawMeshTasks = reinterpret_cast<decltype(has.drawMeshTasks)>(
            glXGetProcAddress(reinterpret_cast<const GLubyte*>("glDrawMeshTasksEXT")));
    return has;
}

} // namespace osgTessera::render
