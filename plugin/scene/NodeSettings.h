#pragma once

#include <osgTessera/Settings.h>

#include <osg/Callback>

namespace osgTessera::scene {

/// Stores a node's own settings, and leaves its primitives as they are.
void storeSettings(osg::Node& node, const Settings& settings);

/// On a model's root: restyles the model when a host moves it under nodes with other settings.
class InheritanceWatcher : public osg::NodeCallback {
public:
    InheritanceWatcher() = default;
    InheritanceWatcher(const InheritanceWatcher& other, const osg::CopyOp& copyOp)
        : osg::Object(other, copyOp), osg::Callback(other, copyOp), osg::NodeCallback(other, copyOp) {}
    META_Object(osgTessera, InheritanceWatcher);

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override;
};

} // namespace osgTessera::scene
