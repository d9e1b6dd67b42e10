#pragma once

#include "scene/Material.h"

#include <osg/Geometry>

namespace osgTessera::convert {

/// All state that is in force under a state set, which may be null.
osg::ref_ptr<osg::StateSet> stateBelow(const osg::StateSet& inherited, const osg::StateSet* own);
osg::Texture* enabledTexture(osg::StateSet& state, unsigned unit);
render::UvTransform uvTransformOf(const osg::Matrixf& matrix);

/// A material that draws as fixed function does under `inForce`, which is all state down to the geometry's own.
/// Throws std::invalid_argument, with the cause, if there is none.
osg::ref_ptr<scene::Material> materialLike(const osg::Geometry& geometry, osg::StateSet& inForce);

} // namespace osgTessera::convert
