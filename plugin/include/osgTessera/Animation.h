#pragma once

#include <osg/Group>
#include <osgAnimation/BasicAnimationManager>

#include <span>
#include <vector>

// A model's clips are in an ordinary osgAnimation manager, which is its root's update callback. Call these where the
// scene graph may change: between frames, or in the update traversal.

namespace osgTessera {

/// That of the first model in the subgraph that has clips; null if none has.
osgAnimation::BasicAnimationManager* animationManagerOf(osg::Node& subgraph);

/// Stops that manager's clips, and puts the model at once in the pose that one of them has at that time. A null clip
/// gives the pose that the file has.
void holdPose(osg::Node& subgraph, osgAnimation::Animation* clip, double seconds);

/// Skins follow their joints in each update traversal. This makes them follow now, for a query that cannot wait.
void updateSkins(osg::Node& subgraph);

/// Of the mesh of a glTF node; none if it has no morph targets.
std::vector<float> morphWeightsOf(const osg::Group& node);
/// They hold until a clip changes them. Throws std::invalid_argument unless there is one for each target.
void setMorphWeights(osg::Group& node, std::span<const float> weights);

} // namespace osgTessera
