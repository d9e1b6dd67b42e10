#pragma once

#include "import/ArrayImporter.h"
#include "scene/Rig.h"

namespace osgTessera::import {

/// One of the file's animations. `moverOf` gives null for a node outside the scene. A channel that cannot be read
/// warns, and is left out.
osg::ref_ptr<osgAnimation::Animation> importClip(ArrayImporter& arrays, std::size_t index,
                                                 const std::function<const scene::Mover*(int node)>& moverOf,
                                                 document::Warnings& warnings);

} // namespace osgTessera::import
