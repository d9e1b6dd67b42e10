#pragma once

#include "import/ArrayImporter.h"
#include "scene/ModelRoot.h"

#include <osgTessera/Read.h>

namespace osgTessera::import {

/// Gives the root its skins, clips, articulations, cameras and lamps, once its nodes have their drawables. `nodes` are
/// by glTF index. Throws document::Error.
void importRig(ArrayImporter& arrays, std::span<const scene::NodeRef> nodes, const ReadOptions& options,
               scene::ModelRoot& root, document::Warnings& warnings);

} // namespace osgTessera::import
