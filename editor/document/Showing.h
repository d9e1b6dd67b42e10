#pragma once

#include <osgTessera/Animation.h>
#include <osgTessera/Appearance.h>
#include <osgTessera/LiveScene.h>

namespace osgTessera::editor {

/// How the model is posed, dressed, lit and looked at. None of it is saved.
struct Showing {
    int clip = -1; ///< -1 for the file's own pose
    double time = 0;
    std::string variant;
    int camera = -1; ///< -1 for the free one
    std::shared_ptr<const Environment> environment;

    /// To a scene that shows `before`.
    void apply(const LiveScene& scene, const Showing& before) const {
        if (osgAnimation::BasicAnimationManager* manager = animationManagerOf(scene.root()))
            holdPose(scene.root(), clip < 0 ? nullptr : manager->getRegisteredAnimation(static_cast<unsigned>(clip)),
                     time);
        if (variant != before.variant)
            setVariant(scene.root(), variant);
        if (environment && environment != before.environment)
            environment->applyTo(scene.root());
        else if (environment != before.environment)
            Environment::removeFrom(scene.root());
    }
};

} // namespace osgTessera::editor
