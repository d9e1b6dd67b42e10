#pragma once

#include "image/HeightMap.h"

#include <osg/Texture2D>

#include <memory>

namespace osgTessera::render {

/// Has a texture hold a live map's slopes, and upload only those that each write changes.
void setLiveSlopes(osg::Texture2D& texture, std::shared_ptr<const image::HeightMap> map);

} // namespace osgTessera::render
