#pragma once

// OSG's headers declare only the GL enums that OSG uses.
#include <osg/GL>
#include <osg/Object>

#include <GL/glext.h>

#include <functional>

namespace osgTessera::render {

/// Is shown each object that may hold per-context GL objects, to release or resize them.
using ObjectVisitor = std::function<void(osg::Object&)>;

} // namespace osgTessera::render
