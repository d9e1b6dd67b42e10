#pragma once

#include "offscreen/CameraPath.h"

#include <osg/Image>
#include <osgViewer/Viewer>

#include <filesystem>

namespace osgTessera::offscreen {

/// An osgViewer with no window. Its lens, light and background are osgviewer's.
class OffscreenViewer {
public:
    /// Throws std::runtime_error if there is no GL.
    OffscreenViewer(int width, int height, int samples = 0);

    osgViewer::Viewer& viewer() { return *_viewer; }
    osg::Camera& camera() { return *_viewer->getCamera(); }

    /// Shows the scene from the home pose, and returns that pose.
    Pose show(osg::Node* scene);
    void look(const Pose& pose) { camera().setViewMatrix(pose.viewMatrix()); }

    /// The simulation time of what follows. It stands still until it is set again.
    void setTime(double seconds) { _time = seconds; }
    /// Poses the scene for that time, as a frame does.
    void update();
    /// Draws a frame to its end.
    void frame() { _viewer->frame(_time); }

    /// Draws a frame and reads it as RGB, bottom row first.
    osg::ref_ptr<osg::Image> capture();

private:
    osg::ref_ptr<osgViewer::Viewer> _viewer;
    double _time = 0;
};

/// Saves as PNG or TGA, by the file's extension. Throws std::runtime_error.
void saveImage(const osg::Image& image, const std::filesystem::path& file);

} // namespace osgTessera::offscreen
