#include "render/Capabilities.h"

#include "render/Gl.h"

#include <osg/GLExtensions>

#include <string_view>

namespace osgTessera::render {

Capabilities Capabilities::query(osg::State& state) {
    const float version = state.get<osg::GLExtensions>()->glVersion;
    GLint profile = 0;
    if (version > 3.15f)
        glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    const std::string_view renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return {.isCoreProfile = (profile & GL_CONTEXT_CORE_PROFILE_BIT) != 0,
            .hasTessellation = version > 3.95f,
            .limitsPatchDraws = renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe")};
}

} // namespace osgTessera::render
