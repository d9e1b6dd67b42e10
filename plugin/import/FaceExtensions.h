#pragma once

#include "import/ArrayImporter.h"
#include "scene/Primitive.h"

#include <functional>

namespace osgTessera::import {

/// Reads the quads and the outline of a primitive whose geometry is in place. What breaks an extension's rules goes
/// to `warn`, and the triangles still draw.
void readFaceExtensions(const document::Json& extensions, ArrayImporter& arrays, scene::Primitive& primitive,
                        const std::function<void(const std::string&)>& warn);

} // namespace osgTessera::import
