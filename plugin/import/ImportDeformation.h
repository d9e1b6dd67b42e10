#pragma once

#include "import/ArrayImporter.h"
#include "scene/Primitive.h"

namespace osgTessera::import {

/// A primitive's joints, weights and morph targets; null if it has none. `targetCount` is the most that a primitive of
/// its mesh has. Throws document::Error.
std::shared_ptr<const surface::Deformation> importDeformation(const tinygltf::Primitive& source,
                                                              std::size_t targetCount,
                                                              const scene::Primitive& primitive, ArrayImporter& arrays,
                                                              const std::function<void(const std::string&)>& warn);

} // namespace osgTessera::import
