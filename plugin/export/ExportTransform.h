#pragma once

#include "export/Export.h"

#include <osg/Matrixd>

namespace osgTessera::exporting {

/// Gives a node an affine matrix as translation, rotation and scale. glTF has no shear, so a matrix with one needs a
/// second node inside the first, which is returned.
std::optional<Tree> setTransform(Tree& node, const osg::Matrixd& matrix);

} // namespace osgTessera::exporting
