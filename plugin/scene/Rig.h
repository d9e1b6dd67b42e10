#pragma once

#include "scene/Axes.h"

#include <osgTessera/Parts.h>

#include <osgAnimation/Animation>

#include <functional>
#include <optional>
#include <span>

namespace osgTessera::scene {

using NodeRef = osg::ref_ptr<osg::MatrixTransform>;

/// An osgAnimation target that tells whether a clip has set it in this frame.
template <typename Value>
struct Driven : osgAnimation::TemplateTarget<Value> {
    float weight() const { return this->_weight + this->_priorityWeight * (1 - this->_weight); }
};

/// A node that clips or an articulation move.
struct Mover {
    NodeRef node;
    std::string key; ///< the target name of its channels; unlike a glTF name, it is unique
    Trs rest;
    std::vector<float> restWeights;
    int articulation = -1;

    // What it was last given. A host's own matrix or weights hold until these change.
    Trs shown;
    std::vector<float> shownWeights;

    /// Each is null until a channel is linked to it.
    struct Targets {
        osg::ref_ptr<Driven<osg::Vec3f>> translation;
        osg::ref_ptr<Driven<osg::Quat>> rotation;
        osg::ref_ptr<Driven<osg::Vec4f>> cubicRotation;
        osg::ref_ptr<Driven<osg::Vec3f>> scale;
        std::vector<osg::ref_ptr<Driven<float>>> weights;
    } targets;
};

struct Skin {
    std::string name;
    std::vector<NodeRef> joints;
    std::vector<osg::Matrixf> inverseBinds; ///< one for each joint
    std::vector<NodeRef> wearers;           ///< the nodes whose meshes it moves
};

struct Articulation {
    std::string name;
    std::vector<Joint> stages;
    osg::Vec3d pointingVector; ///< zero for none
};

/// A light of KHR_lights_punctual.
struct Lamp {
    NodeRef node;
    std::string name;
    std::string type; ///< "directional", "point" or "spot"
    osg::Vec3f color{1, 1, 1};
    float intensity = 1;
    float range = 0; ///< 0 for no limit
    float innerAngle = 0;
    float outerAngle = osg::PI_4f;
};

/// All that ties a model's nodes to each other, and to its clips.
struct Rig {
    /// The uniforms of any driver have room for this many.
    static constexpr std::size_t mostLamps = 48;

    std::vector<Mover> movers;
    std::vector<Skin> skins;
    std::vector<Articulation> articulations;
    std::vector<NodeRef> attachPoints;
    std::vector<Camera> cameras;
    std::vector<Lamp> lamps;
    std::vector<std::string> variants;

    void forEachNode(const std::function<void(NodeRef&)>& visit);

    /// Points those of the clips' channels that name one of the movers at it.
    void link(const osgAnimation::AnimationList& clips);
    /// Moves the movers as their targets say, and those that nothing drives to rest. If no clip is playing at all they
    /// stay, unless `resets`.
    void followClips(bool resets = false);
    osg::Matrixd matrixOf(const Mover& mover) const;
    void show(const Mover& mover) const;
    void followJoints(const osg::Node& root) const;

    /// The uniform of the lamps that are on, as shaders/lighting.glsl reads it; null for none.
    osg::ref_ptr<osg::StateSet> lampState(const osg::Node& root, const osg::Matrixd& rootToEye) const;
};

/// Sets the weights of a node's mesh. False if it has another number of them.
bool setWeights(const osg::Group& node, std::span<const float> weights);

} // namespace osgTessera::scene
