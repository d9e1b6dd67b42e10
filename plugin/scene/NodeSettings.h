#pragma once

#include <osgTessera/Settings.h>

#include <osg/Callback>

namespace osgTessera::scene {

/// Settings as an item in a node's user data.
class SettingsObject : public osg::Object {
public:
    SettingsObject() = default;
    SettingsObject(const SettingsObject& other, const osg::CopyOp& copyOp)
        : osg::Object(other, copyOp), own(other.own), inherited(other.inherited) {}
    META_Object(osgTessera, SettingsObject);

    Settings own;
    Settings inherited; ///< what the node's parents gave when its primitives were last restyled
};

/// Stores a node's own settings, and leaves its primitives as they are.
void storeSettings(osg::Node& node, const Settings& settings);

/// Restyles what is under the node, if a host has moved it under nodes with other settings.
void followParents(osg::Node& node);

/// Calls that for a converted subgraph, in each update traversal.
class InheritanceWatcher : public osg::NodeCallback {
public:
    InheritanceWatcher() = default;
    InheritanceWatcher(const InheritanceWatcher& other, const osg::CopyOp& copyOp)
        : osg::Object(other, copyOp), osg::Callback(other, copyOp), osg::NodeCallback(other, copyOp) {}
    META_Object(osgTessera, InheritanceWatcher);

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override;
};

} // namespace osgTessera::scene
