#pragma once

#include "export/Export.h"
#include "scene/ModelRoot.h"
#include "scene/PrimitiveDrawable.h"

#include <unordered_map>

namespace osgTessera::exporting {

/// The glTF node that each was last written as.
using NodeIndices = std::unordered_map<const osg::Node*, int>;

/// Writes a model's skins, clips, articulations, cameras and lamps, once its nodes have been written.
void exportRig(Export& out, const scene::ModelRoot& model, const NodeIndices& indices);

/// Gives a node the morph weights and the instances of the drawable that is its mesh.
void exportUse(Export& out, const scene::PrimitiveDrawable& drawable, int node);

/// The place of a variant in the file's list, to which it is added if it is new.
int variantIndex(Export& out, const std::string& name);

} // namespace osgTessera::exporting
