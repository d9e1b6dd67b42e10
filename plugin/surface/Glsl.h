#pragma once

// The GLSL that defines the surface, compiled as C++. Evaluator.h has the part that reads a mesh.

#include <glm/glm.hpp>

namespace osgTessera::surface {

using namespace glm;

#define PURE inline
#define PRECISE
#include "vector.glsl"

#include "curves.glsl"
#include "rule.glsl"

} // namespace osgTessera::surface
