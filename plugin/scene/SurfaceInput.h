#pragma once

#include "scene/Primitive.h"
#include "surface/BuildSurface.h"

namespace osgTessera::scene {

/// A view of a primitive's arrays, with its height map decoded.
surface::PrimitiveInput surfaceInputOf(const Primitive& primitive, const ImageSource::Warn& warn);

} // namespace osgTessera::scene
