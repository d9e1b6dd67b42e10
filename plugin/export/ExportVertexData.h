#pragma once

#include "export/Export.h"
#include "scene/Primitive.h"

namespace osgTessera::exporting {

/// The `attributes` and `targets` that a primitive needs for it.
Tree exportDeformation(Export& out, const surface::Deformation& deformation);

/// As CESIUM_primitive_outline, unless it has silhouettes or a colour, which need EXT_mesh_primitive_edge_visibility.
void exportOutline(Export& out, const scene::Primitive& primitive, Tree& json);

} // namespace osgTessera::exporting
