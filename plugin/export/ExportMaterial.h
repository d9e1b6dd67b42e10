#pragma once

#include "export/TextureExporter.h"
#include "scene/Material.h"

namespace osgTessera::exporting {

/// One of our own materials, as it was read; -1 for the default one.
int exportMaterial(Export& out, TextureExporter& textures, const scene::MaterialParameters& material);

} // namespace osgTessera::exporting
