#pragma once

#include "offscreen/CameraPath.h"

#include <osg/Node>

#include <array>
#include <filesystem>
#include <functional>
#include <optional>

namespace osgTessera::offscreen {

/// A picture, or a sequence of them.
struct Shot {
    std::filesystem::path output;
    std::array<int, 2> size{1280, 720};
    int samples = 0;
    std::optional<osg::Vec3d> eye;
    std::optional<osg::Vec3d> target;
    std::optional<osg::Vec4f> background;
    std::string camera; ///< one of the model's, in place of the eye and the motion
    double time = 0;
    int frames = 1;
    Motion motion = Motion::Rotate;
};

/// The frames of a sequence are numbered: OUT_0000.png and on. `onFrame` gets the share done, and may throw.
/// Throws std::runtime_error.
void takeShot(osg::Node& scene, const Shot& shot, const std::function<void(double)>& onFrame = {});

} // namespace osgTessera::offscreen
