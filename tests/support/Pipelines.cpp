#include "support/Pipelines.h"

#include <osgTessera/Tessellation.h>

#include <osg/GLExtensions>

namespace fixtures {

void PipelineTest::SetUp() {
    if (GetParam() != "mesh")
        return;
    Studio studio(8);
    osg::GraphicsContext& context = *studio.viewer().getCamera()->getGraphicsContext();
    context.makeCurrent();
    if (osg::isGLExtensionSupported(context.getState()->getContextID(), "GL_EXT_mesh_shader"))
        return;
    ASSERT_FALSE(std::getenv("TESSERA_NEEDS_MESH_SHADERS")) << "this GL lacks GL_EXT_mesh_shader";
    GTEST_SKIP() << "this GL lacks GL_EXT_mesh_shader";
}

std::size_t PipelineTest::trianglesDrawn(Studio& studio, const ReadResult& model) {
    return GetParam() == "mesh" ? osgTessera::collectDrawCounts(*model.root).triangles : studio.trianglesDrawn();
}

} // namespace fixtures
