#include "offscreen/CameraPath.h"

#include <osg/Quat>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace osgTessera::offscreen {

osg::Matrixd Pose::viewMatrix() const {
    const osg::Vec3d look = target - eye;
    const bool isVertical = std::hypot(look.x(), look.y()) <= 1e-9 * std::abs(look.z());
    return osg::Matrixd::lookAt(eye, target, osg::Vec3d(isVertical ? osg::Y_AXIS : osg::Z_AXIS));
}

Pose homePose(const osg::BoundingSphere& bounds, const osg::Matrixd& projection) {
    const double halfAngle = std::atan(1 / std::max(projection(0, 0), projection(1, 1)));
    const double radius = bounds.radius() > 0 ? bounds.radius() : 1;
    return {osg::Vec3d(bounds.center()) - osg::Vec3d(0, radius / std::sin(halfAngle), 0), bounds.center()};
}

void lookThrough(const Camera& source, double aspectRatio, osg::Camera& camera) {
    camera.setViewMatrix(source.viewMatrix());
    camera.setProjectionMatrix(source.projection(aspectRatio));
    if (source.zFar > 0)
        camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
}

Pose poseAlong(const Pose& start, Motion motion, double progress) {
    constexpr double zoomRange = 4;
    const double phase = 2 * std::numbers::pi * progress;
    osg::Vec3d arm = start.eye - start.target;
    switch (motion) {
    case Motion::Rotate:
        arm = osg::Quat(phase, osg::Z_AXIS) * arm;
        break;
    case Motion::ZoomIn:
        arm *= std::pow(zoomRange, -progress);
        break;
    case Motion::ZoomOut:
        arm *= std::pow(zoomRange, progress);
        break;
    case Motion::Random:
        // Waves of unrelated frequencies, so that the path is smooth and does not repeat.
        arm = osg::Quat(0.7 * std::sin(1.7 * phase), arm ^ osg::Vec3d(osg::Z_AXIS)) * arm;
        arm = osg::Quat(2.2 * std::sin(0.6 * phase) + 0.6 * std::sin(2.3 * phase), osg::Z_AXIS) * arm;
        arm *= std::pow(2.0, -0.7 * std::sin(1.3 * phase));
        break;
    }
    return {start.target + arm, start.target};
}

} // namespace osgTessera::offscreen
