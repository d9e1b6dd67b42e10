#pragma once

#include "scene/Batcher.h"
#include "scene/Rig.h"

#include <osgAnimation/BasicAnimationManager>

namespace osgTessera::scene {

/// The transform at the top of a model. What it does in each traversal needs no callback, so hosts may replace those.
class ModelRoot : public osg::MatrixTransform {
public:
    ModelRoot();
    /// A copy that has nodes of its own gets drawables, poses and a manager of its own too, whatever the flags say.
    ModelRoot(const ModelRoot& other, const osg::CopyOp& copyOp);
    META_Node(osgTessera, ModelRoot);

    Rig rig;

    /// Among the update callbacks; null for none.
    osgAnimation::BasicAnimationManager* manager() const;

    void traverse(osg::NodeVisitor& visitor) override;

private:
    void takeOwnParts(const ModelRoot& other);
    void update(osg::NodeVisitor& visitor);
    void cull(osg::NodeVisitor& visitor);

    Batcher _batcher;
};

/// Visits the subgraph if it is a model, and else the models under it, hidden or not.
void forEachModel(osg::Node& subgraph, const std::function<void(ModelRoot&)>& visit);

} // namespace osgTessera::scene
