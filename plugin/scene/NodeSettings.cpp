#include "scene/NodeSettings.h"

#include "scene/ModelRoot.h"
#include "scene/PrimitiveDrawable.h"

#include <osg/UserDataContainer>

namespace osgTessera {
namespace {

using scene::SettingsObject;

constexpr const char* objectName = "osgTessera";

const SettingsObject& settingsObjectOf(const osg::Node& node) {
    static const osg::ref_ptr<SettingsObject> none = new SettingsObject;
    const osg::UserDataContainer* container = node.getUserDataContainer();
    const auto* object =
        container ? dynamic_cast<const SettingsObject*>(container->getUserObject(objectName)) : nullptr;
    return object ? *object : *none;
}

void store(osg::Node& node, const Settings& own, const Settings& inherited) {
    // A clone shares its original's user data until one of them changes it.
    if (const osg::UserDataContainer* shared = node.getUserDataContainer(); shared && shared->referenceCount() > 1)
        node.setUserDataContainer(osg::clone(shared, osg::CopyOp::SHALLOW_COPY));
    osg::UserDataContainer& container = *node.getOrCreateUserDataContainer();
    container.removeUserObject(container.getUserObjectIndex(objectName));

    const osg::ref_ptr<SettingsObject> object = new SettingsObject;
    object->setName(objectName);
    object->own = own;
    object->inherited = inherited;
    container.addUserObject(object.get());
}

Settings inheritedSettings(const osg::Node& node) {
    return node.getNumParents() == 0 ? Settings() : effectiveSettings(*node.getParent(0));
}

/// Restyles what inherits from `node`, hidden children included.
void restyle(osg::Node& node, const Settings& inherited) {
    const Settings own = ownSettings(node);
    const Settings effective = own.over(inherited);
    // For followParents(), which a model's root calls, and an InheritanceWatcher among any other node's callbacks.
    if ((node.getUpdateCallback() || typeid(node) == typeid(scene::ModelRoot)) &&
        inherited != settingsObjectOf(node).inherited)
        store(node, own, inherited);
    if (auto* drawable = dynamic_cast<scene::PrimitiveDrawable*>(&node)) {
        drawable->applySettings(effective);
    } else if (osg::Group* group = node.asGroup()) {
        for (unsigned i = 0; i < group->getNumChildren(); ++i) {
            if (osg::Node& child = *group->getChild(i); child.getParent(0) == group)
                restyle(child, effective);
        }
    }
}

} // namespace

Settings ownSettings(const osg::Node& node) {
    return settingsObjectOf(node).own;
}

Settings effectiveSettings(const osg::Node& node) {
    return settingsObjectOf(node).own.over(inheritedSettings(node));
}

void setOwnSettings(osg::Node& node, const Settings& settings) {
    scene::storeSettings(node, settings);
    restyle(node, inheritedSettings(node));
}

void setSetting(osg::Node& node, std::string_view name, std::string_view value) {
    setOwnSettings(node, ownSettings(node).set(name, value));
}

void scene::storeSettings(osg::Node& node, const Settings& settings) {
    store(node, settings, Settings(settingsObjectOf(node).inherited));
}

void scene::followParents(osg::Node& node) {
    if (const Settings inherited = inheritedSettings(node); inherited != settingsObjectOf(node).inherited)
        restyle(node, inherited);
}

void scene::InheritanceWatcher::operator()(osg::Node* node, osg::NodeVisitor* visitor) {
    followParents(*node);
    traverse(node, visitor);
}

} // namespace osgTessera
