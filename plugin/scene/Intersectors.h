#pragma once

#include "scene/PrimitiveDrawable.h"

namespace osgTessera::scene {

/// Answers an IntersectionVisitor with the surface as it is drawn. False for any other visitor.
bool answerQuery(PrimitiveDrawable& drawable, osg::NodeVisitor& any);

} // namespace osgTessera::scene
