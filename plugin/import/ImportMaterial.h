#pragma once

#include "import/TextureImporter.h"
#include "scene/Material.h"

namespace osgTessera::import {

/// An index of -1 gives glTF's default material. Without `textures`, a material has only its factors.
osg::ref_ptr<scene::Material> importMaterial(const document::Document& document, int index, TextureImporter* textures);

} // namespace osgTessera::import
