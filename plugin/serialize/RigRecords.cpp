#include "serialize/Record.h"

namespace osgTessera::scene {
namespace {

template <typename Record, typename AnyRig>
void transferRig(Record& record, AnyRig& rig) {
    const auto transferNode = [&record](auto& node) { record.reference("Node", node); };
    record.list("Articulations", rig.articulations, [&](auto& articulation) {
        record.line("Articulation", articulation.name, articulation.pointingVector);
        record.list("Stages", articulation.stages, [&](auto& stage) {
            record.line("Stage", stage.articulation, stage.stage, stage.type, stage.minimum, stage.maximum,
                        stage.value);
        });
    });
    record.list("Movers", rig.movers, [&](auto& mover) {
        transferNode(mover.node);
        record.line("Key", mover.key, mover.articulation);
        for (auto* place : {&mover.rest, &mover.shown})
            record.line("Place", place->translation, place->rotation, place->scale);
        record.elements("RestWeights", mover.restWeights);
        record.elements("ShownWeights", mover.shownWeights);
    });
    record.list("Skins", rig.skins, [&](auto& skin) {
        record.line("Skin", skin.name);
        record.list("Joints", skin.joints, transferNode);
        record.elements("InverseBinds", skin.inverseBinds);
        record.list("Wearers", skin.wearers, transferNode);
    });
    record.list("AttachPoints", rig.attachPoints, transferNode);
    record.list("Cameras", rig.cameras, [&](auto& camera) {
        transferNode(camera.node);
        record.line("Lens", camera.name, camera.isOrthographic, camera.height, camera.aspectRatio, camera.zNear,
                    camera.zFar);
    });
    record.list("Lamps", rig.lamps, [&](auto& lamp) {
        transferNode(lamp.node);
        record.line("Lamp", lamp.name, lamp.type, lamp.color, lamp.intensity, lamp.range, lamp.innerAngle,
                    lamp.outerAngle);
    });
    record.list("Variants", rig.variants, [&](auto& name) { record.line("Variant", name); });
}

} // namespace

void Serializer::write(RecordWriter& out, const Pose& pose) {
    out.elements("Weights", pose._weights);
    out.elements("Joints", pose._jointRows);
}

void Serializer::read(RecordReader& in, Pose& pose) {
    in.elements("Weights", pose._weights);
    in.elements("Joints", pose._jointRows);
    RecordReader::expect(pose._jointRows.size() % 3 == 0, "Joints");
    pose.fillTable();
}

void Serializer::write(RecordWriter& out, const Instances& instances) {
    out.elements("Places", instances._places);
}

void Serializer::read(RecordReader& in, Instances& instances) {
    std::vector<Trs> places;
    in.elements("Places", places);
    RecordReader::expect(!places.empty(), "Places");
    instances.setPlaces(std::move(places));
}

/// OSG stores the manager and its clips, but not which of them are playing.
void Serializer::write(RecordWriter& out, const ModelRoot& root) {
    transferRig(out, root.rig);
    std::vector<std::uint32_t> playing;
    osgAnimation::BasicAnimationManager* manager = root.manager();
    for (unsigned i = 0; manager && i < manager->getNumRegisteredAnimations(); ++i) {
        if (manager->isPlaying(manager->getRegisteredAnimation(i)))
            playing.push_back(i);
    }
    out.elements("Playing", playing);
}

void Serializer::read(RecordReader& in, ModelRoot& root) {
    transferRig(in, root.rig);
    for (const Mover& mover : root.rig.movers)
        RecordReader::expect(mover.articulation < std::ssize(root.rig.articulations), "Movers");
    for (const Skin& skin : root.rig.skins)
        RecordReader::expect(skin.inverseBinds.size() == skin.joints.size(), "Skins");
    std::vector<std::uint32_t> playing;
    in.elements("Playing", playing);
    for (const std::uint32_t clip : playing) {
        osgAnimation::BasicAnimationManager* manager = root.manager();
        RecordReader::expect(manager && clip < manager->getNumRegisteredAnimations(), "Playing");
        osgAnimation::Animation* animation = manager->getRegisteredAnimation(clip);
        manager->playAnimation(animation, 0, animation->getWeight());
    }
}

} // namespace osgTessera::scene
