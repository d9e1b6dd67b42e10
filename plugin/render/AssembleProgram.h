#pragma once

#include "render/Capabilities.h"
#include "render/ProgramKey.h"

#include <osg/Program>

namespace osgTessera::render {

/// Builds a program's stages from the files in shaders/.
osg::ref_ptr<osg::Program> assembleProgram(const ProgramKey& key, const Capabilities& capabilities);

} // namespace osgTessera::render
