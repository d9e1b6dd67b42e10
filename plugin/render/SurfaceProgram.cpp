#include "render/SurfaceProgram.h"

#include "render/ContextResources.h"

namespace osgTessera::render {

int SurfaceProgram::compare(const osg::StateAttribute& other) const {
    COMPARE_StateAttribute_Types(SurfaceProgram, other);
    COMPARE_StateAttribute_Parameter(_key);
    return 0;
}

void SurfaceProgram::apply(osg::State& state) const {
    ContextResources::of(state).program(_key).apply(state);
}

void SurfaceProgram::compileGLObjects(osg::State& state) const {
    ContextResources::of(state).program(_key).compileGLObjects(state);
}

} // namespace osgTessera::render
