#pragma once

#include "render/Capabilities.h"
#include "render/ProgramKey.h"

#include <osg/Program>

namespace osgTessera::render {

/// GLSL that may include the files in shaders/, with those in place and the material's defines in front.
std::string assembleSource(std::string_view source, int version, const ProgramKey& key,
                           const Capabilities& capabilities);

/// Builds a program's stages from the files in shaders/.
osg::ref_ptr<osg::Program> assembleProgram(const ProgramKey& key, Stages stages, const std::string& defines,
                                           const Capabilities& capabilities);

} // namespace osgTessera::render
