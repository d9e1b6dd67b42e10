#include <osgTessera/Parts.h>

#include "scene/ForEachPrimitive.h"
#include "scene/ModelRoot.h"

#include <osgTessera/Appearance.h>

#include <fmt/core.h>

namespace osgTessera {

using scene::forEachModel;
using scene::ModelRoot;

osg::MatrixTransform* findNode(osg::Node& subgraph, std::string_view name) {
    osg::MatrixTransform* found = nullptr;
    for (unsigned i = 0; subgraph.asGroup() && !found && i < subgraph.asGroup()->getNumChildren(); ++i) {
        osg::Node& child = *subgraph.asGroup()->getChild(i);
        found = child.getName() == name && child.asTransform() && !dynamic_cast<ModelRoot*>(&child)
                    ? child.asTransform()->asMatrixTransform()
                    : nullptr;
        found = found ? found : findNode(child, name);
    }
    return found;
}

std::vector<Joint> jointsOf(osg::Node& subgraph) {
    std::vector<Joint> joints;
    forEachModel(subgraph, [&joints](const ModelRoot& model) {
        for (const scene::Articulation& articulation : model.rig.articulations)
            joints.insert(joints.end(), articulation.stages.begin(), articulation.stages.end());
    });
    return joints;
}

double setJoint(osg::Node& subgraph, std::string_view articulation, std::string_view stage, double value) {
    if (std::isnan(value))
        throw std::invalid_argument("a joint's value cannot be NaN");
    std::optional<double> taken;
    forEachModel(subgraph, [&](ModelRoot& model) {
        std::vector<scene::Articulation>& all = model.rig.articulations;
        const auto found = std::ranges::find(all, articulation, &scene::Articulation::name);
        if (found == all.end())
            return;
        for (Joint& joint : found->stages) {
            if (joint.stage == stage)
                taken = joint.value = std::max(std::min(value, joint.maximum), joint.minimum);
        }
        for (const scene::Mover& mover : model.rig.movers) {
            if (mover.articulation == found - all.begin())
                model.rig.show(mover);
        }
    });
    if (!taken)
        throw std::invalid_argument(fmt::format("no articulation \"{}\" has a stage \"{}\"", articulation, stage));
    return *taken;
}

osg::Matrixd Camera::viewMatrix() const {
    // glTF's cameras ignore their scale.
    const osg::Matrixd toWorld = node->getWorldMatrices().front();
    const osg::Vec3d eye = toWorld.getTrans();
    osg::Vec3d ahead = osg::Matrixd::transform3x3(osg::Vec3d(0, 0, -1), toWorld);
    ahead.normalize();
    return osg::Matrixd::lookAt(eye, eye + ahead, osg::Matrixd::transform3x3(osg::Vec3d(0, 1, 0), toWorld));
}

osg::Matrixd Camera::projection(double viewAspectRatio) const {
    if (isOrthographic)
        return osg::Matrixd::ortho(-height * viewAspectRatio, height * viewAspectRatio, -height, height, zNear, zFar);
    return osg::Matrixd::perspective(osg::RadiansToDegrees(height), viewAspectRatio, zNear,
                                     zFar > 0 ? zFar : 1e6 * zNear);
}

std::vector<Camera> camerasOf(osg::Node& subgraph) {
    std::vector<Camera> cameras;
    forEachModel(subgraph, [&cameras](const ModelRoot& model) {
        cameras.insert(cameras.end(), model.rig.cameras.begin(), model.rig.cameras.end());
    });
    return cameras;
}

std::vector<std::string> variantsOf(osg::Node& subgraph) {
    std::vector<std::string> names;
    forEachModel(subgraph, [&names](const ModelRoot& model) {
        for (const std::string& name : model.rig.variants) {
            if (std::ranges::count(names, name) == 0)
                names.push_back(name);
        }
    });
    return names;
}

void setVariant(osg::Node& subgraph, std::string_view name) {
    scene::forEachPrimitive(
        subgraph,
        [name](scene::PrimitiveDrawable& drawable) {
            drawable.setVariant(name);
            drawable.applySettings(effectiveSettings(drawable));
        },
        true);
}

} // namespace osgTessera
