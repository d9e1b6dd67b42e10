#include "scene/Rig.h"

#include "render/Surroundings.h"
#include "scene/ForEachPrimitive.h"
#include "scene/Track.h"

#include <unordered_map>

namespace osgTessera::scene {
namespace {

/// From nodes' spaces to the root's, along their first parents. Each is worked out once.
class RootMatrices {
public:
    explicit RootMatrices(const osg::Node& root) : _matrices{{&root, osg::Matrixd()}} {}

    const osg::Matrixd& of(const osg::Node& node) {
        if (const auto found = _matrices.find(&node); found != _matrices.end())
            return found->second;
        osg::Matrixd matrix = node.getNumParents() > 0 ? of(*node.getParent(0)) : osg::Matrixd();
        if (const osg::Transform* transform = node.asTransform())
            transform->computeLocalToWorldMatrix(matrix, nullptr);
        return _matrices[&node] = matrix;
    }

private:
    std::unordered_map<const osg::Node*, osg::Matrixd> _matrices;
};

/// Runs `change` on the pose of a node's mesh, and has the bounds follow if it returns true.
template <typename Change>
void changePose(const osg::Group& node, const Change& change) {
    std::optional<bool> hasChanged;
    forEachOwnPrimitive(node, [&](PrimitiveDrawable& drawable) {
        if (!hasChanged && drawable.pose())
            hasChanged = change(*drawable.pose());
        if (hasChanged == true)
            drawable.dirtyBound();
    });
}

/// A channel of another type refuses the target, and is left as it was.
template <typename Value>
bool attach(osgAnimation::Channel& channel, osg::ref_ptr<Driven<Value>>& target) {
    if (!dynamic_cast<osgAnimation::TemplateTarget<Value>*>(channel.getTarget()))
        return false;
    if (!target)
        target = new Driven<Value>;
    return channel.setTarget(target.get());
}

template <typename Value>
float weightOf(const osg::ref_ptr<Driven<Value>>& target) {
    return target ? target->weight() : 0;
}

bool isDriven(const Mover& mover) {
    const Mover::Targets& from = mover.targets;
    return weightOf(from.translation) + weightOf(from.rotation) + weightOf(from.cubicRotation) + weightOf(from.scale) >
               0 ||
           std::ranges::any_of(from.weights, [](const auto& each) { return weightOf(each) > 0; });
}

Trs drivenPlace(const Mover& mover) {
    const Mover::Targets& from = mover.targets;
    Trs place = mover.rest;
    if (weightOf(from.translation) > 0)
        place.translation = from.translation->getValue();
    if (weightOf(from.scale) > 0)
        place.scale = from.scale->getValue();
    if (weightOf(from.rotation) > 0)
        place.rotation = from.rotation->getValue();
    if (const float weight = weightOf(from.cubicRotation); weight > 0 && from.cubicRotation->getValue().length() > 0) {
        const osg::Vec4f& cubic = from.cubicRotation->getValue();
        place.rotation.slerp(weight / (weight + weightOf(from.rotation)), osg::Quat(place.rotation),
                             osg::Quat(cubic / cubic.length()));
    }
    return place;
}

osg::Matrixd matrixOfStage(const Joint& stage) {
    osg::Vec3d axis(stage.type.starts_with('x'), stage.type.starts_with('y'), stage.type.starts_with('z'));
    if (stage.type.ends_with("Translate"))
        return osg::Matrixd::translate(axis * stage.value);
    if (stage.type.ends_with("Rotate"))
        return osg::Matrixd::rotate(osg::DegreesToRadians(stage.value), axis);
    const osg::Vec3d ones(1, 1, 1);
    return osg::Matrixd::scale(ones + (axis == osg::Vec3d() ? ones : axis) * (stage.value - 1));
}

bool isShownUnder(const osg::Node& node, const osg::Node& root) {
    return &node == &root ||
           (node.getNodeMask() != 0 && node.getNumParents() > 0 && isShownUnder(*node.getParent(0), root));
}

} // namespace

void Rig::forEachNode(const std::function<void(NodeRef&)>& visit) {
    for (Mover& mover : movers)
        visit(mover.node);
    for (Skin& skin : skins) {
        std::ranges::for_each(skin.joints, visit);
        std::ranges::for_each(skin.wearers, visit);
    }
    std::ranges::for_each(attachPoints, visit);
    for (Camera& camera : cameras)
        visit(camera.node);
    for (Lamp& lamp : lamps)
        visit(lamp.node);
}

void Rig::link(const osgAnimation::AnimationList& clips) {
    std::unordered_map<std::string_view, Mover*> byKey;
    for (Mover& mover : movers)
        byKey[mover.key] = &mover;
    for (const osg::ref_ptr<osgAnimation::Animation>& clip : clips) {
        for (const osg::ref_ptr<osgAnimation::Channel>& channel : clip->getChannels()) {
            const auto found = byKey.find(channel->getTargetName());
            if (found == byKey.end())
                continue;
            Mover::Targets& targets = found->second->targets;
            targets.weights.resize(found->second->restWeights.size());
            const std::string& path = channel->getName();
            if (path == "translation" || path == "scale")
                attach(*channel, path == "scale" ? targets.scale : targets.translation);
            else if (path == "rotation" && !attach(*channel, targets.rotation))
                attach(*channel, targets.cubicRotation);
            else if (const std::size_t target = morphTargetOf(path); target < targets.weights.size())
                attach(*channel, targets.weights[target]);
        }
    }
}

void Rig::followClips(bool resets) {
    if (!resets && std::ranges::none_of(movers, isDriven))
        return;
    for (Mover& mover : movers) {
        if (const Trs place = drivenPlace(mover); std::exchange(mover.shown, place) != place)
            show(mover);
        std::vector<float> weights = mover.restWeights;
        for (std::size_t i = 0; i < mover.targets.weights.size(); ++i)
            weights[i] = weightOf(mover.targets.weights[i]) > 0 ? mover.targets.weights[i]->getValue() : weights[i];
        if (weights != mover.shownWeights)
            setWeights(*mover.node, mover.shownWeights = std::move(weights));
    }
}

osg::Matrixd Rig::matrixOf(const Mover& mover) const {
    osg::Matrixd matrix = mover.shown.matrix();
    for (std::size_t i = 0; mover.articulation >= 0 && i < articulations[mover.articulation].stages.size(); ++i)
        matrix.preMult(matrixOfStage(articulations[mover.articulation].stages[i]));
    return matrix;
}

void Rig::show(const Mover& mover) const {
    const osg::Matrixd matrix = matrixOf(mover);
    if (mirrors(matrix) != mirrors(mover.node->getMatrix())) {
        forEachPrimitive(
            *mover.node,
            [](PrimitiveDrawable& drawable) {
                drawable.turnOver();
                drawable.applySettings(effectiveSettings(drawable));
            },
            true);
    }
    mover.node->setMatrix(matrix);
}

void Rig::followJoints(const osg::Node& root) const {
    if (skins.empty())
        return;
    RootMatrices toRoot(root);
    std::vector<glm::vec4> rows;
    for (const Skin& skin : skins) {
        for (const NodeRef& wearer : skin.wearers) {
            changePose(*wearer, [&](Pose& pose) {
                // Only the joints place a skinned mesh, so its own node's transform is taken back out.
                const osg::Matrixd toMesh = osg::Matrixd::inverse(toRoot.of(*wearer));
                rows.clear();
                for (std::size_t i = 0; pose.jointCount() > 0 && i < skin.joints.size(); ++i)
                    std::ranges::copy(rowsOf(osg::Matrixd(skin.inverseBinds[i]) * toRoot.of(*skin.joints[i]) * toMesh),
                                      std::back_inserter(rows));
                return pose.setJoints(rows);
            });
        }
    }
}

osg::ref_ptr<osg::StateSet> Rig::lampState(const osg::Node& root, const osg::Matrixd& rootToEye) const {
    RootMatrices toRoot(root);
    std::vector<osg::Vec4f> vectors;
    for (const Lamp& lamp : lamps) {
        if (!isShownUnder(*lamp.node, root) || vectors.size() == mostLamps * render::vectorsPerLamp)
            continue;
        const osg::Matrixd toEye = toRoot.of(*lamp.node) * rootToEye;
        osg::Vec3f axis = osg::Matrixd::transform3x3(osg::Vec3d(0, 0, -1), toEye);
        axis.normalize();
        const float scale = 1 / std::max(std::cos(lamp.innerAngle) - std::cos(lamp.outerAngle), 0.001f);
        const bool isFar = lamp.type == "directional";
        // The shaders' lobes hold a factor of pi.
        vectors.insert(vectors.end(), {isFar ? osg::Vec4f(-axis, 0) : osg::Vec4f(toEye.getTrans(), 1),
                                       osg::Vec4f(lamp.color * (lamp.intensity / osg::PIf),
                                                  lamp.range > 0 && !isFar ? 1 / lamp.range : 0),
                                       osg::Vec4f(axis, 0),
                                       lamp.type == "spot" ? osg::Vec4f(scale, -std::cos(lamp.outerAngle) * scale, 0, 0)
                                                           : osg::Vec4f(0, 1, 0, 0)});
    }
    if (vectors.empty())
        return nullptr;
    const osg::ref_ptr<osg::Uniform> uniform =
        new osg::Uniform(osg::Uniform::FLOAT_VEC4, render::lampsUniform, static_cast<int>(vectors.size()));
    for (unsigned i = 0; i < vectors.size(); ++i)
        uniform->setElement(i, vectors[i]);
    osg::ref_ptr<osg::StateSet> state = new osg::StateSet;
    state->addUniform(uniform.get());
    return state;
}

bool setWeights(const osg::Group& node, std::span<const float> weights) {
    bool fits = false;
    changePose(node, [&](Pose& pose) {
        fits = pose.weights().size() == weights.size();
        return pose.setWeights(weights);
    });
    return fits;
}

} // namespace osgTessera::scene
