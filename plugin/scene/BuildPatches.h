#pragma once

#include "render/Patches.h"
#include "scene/Primitive.h"

#include <memory>

namespace osgTessera::scene {

/// The patches of each primitive of one mesh; null for points and lines.
std::vector<std::unique_ptr<render::Patches>> buildPatches(std::span<const Primitive> primitives);

} // namespace osgTessera::scene
