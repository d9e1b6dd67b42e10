#pragma once

#include "scene/Material.h"

#include <osg/Geometry>

namespace osgTessera::convert {

/// A material that draws as fixed function does under `inForce`, which is all state down to the geometry's own.
/// Throws std::invalid_argument, with the cause, if there is none.
osg::ref_ptr<scene::Material> materialLike(const osg::Geometry& geometry, osg::StateSet& inForce);

} // namespace osgTessera::convert
