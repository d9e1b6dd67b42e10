#include "scene/ModelRoot.h"

#include "scene/NodeSettings.h"
#include "scene/PrimitiveDrawable.h"

#include <osgUtil/CullVisitor>

#include <unordered_map>

namespace osgTessera::scene {
namespace {

using Copies = std::unordered_map<const osg::Object*, osg::ref_ptr<osg::Object>>;

/// Walks a graph and its copy side by side, and gives the copy drawables and poses of its own.
void matchCopies(const osg::Group& original, osg::Group& copy, Copies& copies) {
    for (unsigned i = 0; i < std::min(original.getNumChildren(), copy.getNumChildren()); ++i) {
        const osg::Node& source = *original.getChild(i);
        if (source.asDrawable() && dynamic_cast<const PrimitiveDrawable*>(&source)) {
            if (copy.getChild(i) == &source)
                copy.setChild(i, osg::clone(&source, osg::CopyOp::SHALLOW_COPY));
            auto& drawable = static_cast<PrimitiveDrawable&>(*copy.getChild(i));
            if (const Pose* pose = drawable.pose()) {
                osg::ref_ptr<osg::Object>& own = copies[pose];
                own = own ? own.get() : new Pose(*pose, osg::CopyOp::SHALLOW_COPY);
                drawable.setPose(static_cast<Pose*>(own.get()));
            }
        } else if (source.asGroup() && copy.getChild(i) != &source) {
            copies[&source] = copy.getChild(i);
            // A model within a model has seen to itself.
            if (!dynamic_cast<const ModelRoot*>(&source))
                matchCopies(*source.asGroup(), *copy.getChild(i)->asGroup(), copies);
        }
    }
}

} // namespace

ModelRoot::ModelRoot() {
    // It counts itself, so that the update traversal always comes here.
    setNumChildrenRequiringUpdateTraversal(1);
}

ModelRoot::ModelRoot(const ModelRoot& other, const osg::CopyOp& copyOp)
    : osg::MatrixTransform(other, copyOp), rig(other.rig), _batcher(other._batcher) {
    setNumChildrenRequiringUpdateTraversal(getNumChildrenRequiringUpdateTraversal() + 1);
    if ((copyOp.getCopyFlags() & osg::CopyOp::DEEP_COPY_NODES) != 0)
        takeOwnParts(other);
}

void ModelRoot::takeOwnParts(const ModelRoot& other) {
    Copies copies;
    matchCopies(other, *this, copies);
    rig.forEachNode([&copies](NodeRef& node) {
        if (const auto found = copies.find(node.get()); found != copies.end())
            node = static_cast<osg::MatrixTransform*>(found->second.get());
    });
    for (Mover& mover : rig.movers)
        mover.targets = {};

    osgAnimation::BasicAnimationManager* theirs = other.manager();
    if (!theirs)
        return;
    if (manager() == theirs)
        setUpdateCallback(osg::CopyOp(osg::CopyOp::DEEP_COPY_CALLBACKS)(other.getUpdateCallback()));
    for (unsigned i = 0; i < theirs->getNumRegisteredAnimations(); ++i) {
        if (osgAnimation::Animation* clip = theirs->getRegisteredAnimation(i); theirs->isPlaying(clip))
            manager()->playAnimation(manager()->getRegisteredAnimation(i), 0, clip->getWeight());
    }
}

osgAnimation::BasicAnimationManager* ModelRoot::manager() const {
    for (const osg::Callback* each = getUpdateCallback(); each; each = each->getNestedCallback()) {
        if (const auto* found = dynamic_cast<const osgAnimation::BasicAnimationManager*>(each))
            return const_cast<osgAnimation::BasicAnimationManager*>(found);
    }
    return nullptr;
}

void ModelRoot::traverse(osg::NodeVisitor& visitor) {
    if (visitor.getVisitorType() == osg::NodeVisitor::UPDATE_VISITOR)
        return update(visitor);
    if (visitor.asCullVisitor())
        return cull(visitor);
    if (auto* linker = visitor.getVisitorType() == osg::NodeVisitor::NODE_VISITOR
                           ? dynamic_cast<osgAnimation::LinkVisitor*>(&visitor)
                           : nullptr)
        rig.link(linker->getAnimationList());
    osg::MatrixTransform::traverse(visitor);
}

/// A host's callbacks come between the clips and the skins, so that they can move a joint last.
void ModelRoot::update(osg::NodeVisitor& visitor) {
    followParents(*this);
    rig.followClips();
    if (getNumChildrenRequiringUpdateTraversal() > 1)
        osg::MatrixTransform::traverse(visitor);
    rig.followJoints(*this);
    _batcher.update(*this);
}

void ModelRoot::cull(osg::NodeVisitor& visitor) {
    osgUtil::CullVisitor& culler = *visitor.asCullVisitor();
    const osg::ref_ptr<osg::StateSet> lamps =
        rig.lamps.empty() ? nullptr : rig.lampState(*this, *culler.getModelViewMatrix());
    if (lamps)
        culler.pushStateSet(lamps.get());
    _batcher.cull(visitor, *this);
    if (lamps)
        culler.popStateSet();
}

void forEachModel(osg::Node& subgraph, const std::function<void(ModelRoot&)>& visit) {
    if (auto* model = dynamic_cast<ModelRoot*>(&subgraph))
        return visit(*model);
    for (unsigned i = 0; subgraph.asGroup() && i < subgraph.asGroup()->getNumChildren(); ++i)
        forEachModel(*subgraph.asGroup()->getChild(i), visit);
}

} // namespace osgTessera::scene
