#pragma once

// The GLSL that defines the surface, compiled as C++.

#include <glm/glm.hpp>

namespace osgTessera::render::surface {

using namespace glm; // NOLINT(google-build-using-namespace)

#define PURE inline
#define PRECISE
#include "vector.glsl"

#include "surface.glsl"
#undef PRECISE
#undef PURE

} // namespace osgTessera::render::surface
