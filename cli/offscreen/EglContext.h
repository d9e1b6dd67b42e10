#pragma once

#include <osg/GraphicsContext>

namespace osgTessera::offscreen {

/// An OpenGL context with a framebuffer of its own, on the first EGL device that gives one. It needs no display.
/// Throws std::runtime_error.
osg::ref_ptr<osg::GraphicsContext> createEglContext(int width, int height, int samples, bool isCore = false);

} // namespace osgTessera::offscreen
