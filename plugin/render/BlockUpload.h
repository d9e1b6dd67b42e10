#pragma once

#include "image/Dds.h"

#include <osg/Texture2D>

namespace osgTessera::render {

/// Has a texture upload compressed blocks as they are. osg::Image cannot carry them, since it sizes BC7 as zero.
/// `owner` keeps `blocks` alive.
void setBlockImage(osg::Texture2D& texture, const image::BlockImage& blocks, const osg::Referenced* owner, bool isSrgb);

} // namespace osgTessera::render
