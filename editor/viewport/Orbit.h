#pragma once

#include "offscreen/CameraPath.h"

#include <QPointF>

namespace osgTessera::editor {

/// A camera that turns about a point, with Z up. Drags are in heights of the view.
struct Orbit {
    osg::Vec3d target;
    double distance = 1;
    double heading = 0;   ///< radians; 0 looks along +Y
    double elevation = 0; ///< radians above the target

    static Orbit from(const offscreen::Pose& pose);
    offscreen::Pose pose() const;

    void turn(QPointF drag);
    /// `height` is the view's, one unit in front of the eye.
    void pan(QPointF drag, double height);
    /// Keeps `anchor` where it is on the screen.
    void zoom(double factor, const osg::Vec3d& anchor);
};

} // namespace osgTessera::editor
