#pragma once

#include "pipeline/Request.h"
#include "scene/Mesh.h"

#include <osgTessera/Settings.h>

namespace osgTessera::scene {

/// Nothing if the mesh is drawn as it is.
std::optional<pipeline::Tessellation> resolveTessellation(const Mesh& mesh, const Settings& settings);

/// How a primitive is drawn under these settings. Settings that do not bear on it are left at zero, so that state sets
/// are shared as widely as they can be.
render::Style resolveStyle(const Mesh& mesh, std::size_t primitive, const Settings& settings, bool isMirrored);

} // namespace osgTessera::scene
