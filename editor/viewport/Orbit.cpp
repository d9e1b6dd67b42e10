#include "editor/viewport/Orbit.h"

#include <algorithm>

namespace osgTessera::editor {

Orbit Orbit::from(const offscreen::Pose& pose) {
    const osg::Vec3d arm = pose.eye - pose.target;
    return {pose.target, arm.length(), std::atan2(arm.x(), -arm.y()), std::asin(arm.z() / arm.length())};
}

offscreen::Pose Orbit::pose() const {
    // Just short of the pole, where the heading would no longer say which way is up.
    const double angle = std::clamp(elevation, -osg::PI_2 + 1e-4, osg::PI_2 - 1e-4);
    const osg::Vec3d arm(std::sin(heading) * std::cos(angle), -std::cos(heading) * std::cos(angle), std::sin(angle));
    return {target + arm * distance, target};
}

void Orbit::turn(QPointF drag) {
    heading -= drag.x() * osg::PI;
    elevation = std::clamp(elevation + drag.y() * osg::PI, -osg::PI_2, osg::PI_2);
}

void Orbit::pan(QPointF drag, double height) {
    target += osg::Matrixd::transform3x3(pose().viewMatrix(), osg::Vec3d(-drag.x(), drag.y(), 0) * distance * height);
}

void Orbit::zoom(double factor, const osg::Vec3d& anchor) {
    // Any closer, and doubles could not tell the eye from the target.
    if (distance * factor < 1e-9 * (target.length() + 1e-6) || distance * factor > 1e12)
        return;
    distance *= factor;
    target = anchor + (target - anchor) * factor;
}

} // namespace osgTessera::editor
