#include <osgTessera/Animation.h>

#include "scene/ModelRoot.h"
#include "scene/PrimitiveDrawable.h"

#include <fmt/core.h>

namespace osgTessera {
namespace {

scene::ModelRoot* firstWithClips(osg::Node& subgraph) {
    scene::ModelRoot* first = nullptr;
    scene::forEachModel(subgraph,
                        [&first](scene::ModelRoot& model) { first = !first && model.manager() ? &model : first; });
    return first;
}

} // namespace

osgAnimation::BasicAnimationManager* animationManagerOf(osg::Node& subgraph) {
    const scene::ModelRoot* model = firstWithClips(subgraph);
    return model ? model->manager() : nullptr;
}

void holdPose(osg::Node& subgraph, osgAnimation::Animation* clip, double seconds) {
    scene::ModelRoot* model = firstWithClips(subgraph);
    if (!model)
        return;
    osgAnimation::BasicAnimationManager& manager = *model->manager();
    manager.stopAll();
    if (manager.needToLink())
        manager.link(model);
    manager.clearTargets();
    for (std::size_t i = 0; clip && i < clip->getChannels().size(); ++i)
        clip->getChannels()[i]->update(seconds, 1, 0);
    model->rig.followClips(true);
    model->rig.followJoints(*model);
    manager.clearTargets();
}

void updateSkins(osg::Node& subgraph) {
    scene::forEachModel(subgraph, [](const scene::ModelRoot& model) { model.rig.followJoints(model); });
}

std::vector<float> morphWeightsOf(const osg::Group& node) {
    std::vector<float> weights;
    scene::forEachOwnPrimitive(node, [&weights](const scene::PrimitiveDrawable& drawable) {
        if (drawable.pose())
            weights = drawable.pose()->weights();
    });
    return weights;
}

void setMorphWeights(osg::Group& node, std::span<const float> weights) {
    if (!scene::setWeights(node, weights))
        throw std::invalid_argument(fmt::format("\"{}\" has {} morph targets, not {}", node.getName(),
                                                morphWeightsOf(node).size(), weights.size()));
}

} // namespace osgTessera
