#pragma once

#include <osgTessera/Parts.h>

#include <osg/BoundingSphere>
#include <osg/Camera>
#include <osg/Matrixd>

#include <cstdint>

namespace osgTessera::offscreen {

/// Where a camera is and what it looks at, with Z up.
struct Pose {
    osg::Vec3d eye;
    osg::Vec3d target;

    osg::Matrixd viewMatrix() const;
};

/// Along +Y, as osgviewer opens, with all of the bounds in sight.
Pose homePose(const osg::BoundingSphere& bounds, const osg::Matrixd& projection);

/// Takes the view and the lens of a model's camera. Only one with no far plane leaves its planes to OSG.
void lookThrough(const Camera& source, double aspectRatio, osg::Camera& camera);

enum class Motion : std::uint8_t { Rotate, ZoomIn, ZoomOut, Random };

/// The pose at `progress` (0 to 1) through a motion that begins at `start`. `Random` wanders the same way each time.
Pose poseAlong(const Pose& start, Motion motion, double progress);

} // namespace osgTessera::offscreen
