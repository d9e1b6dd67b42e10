#include "export/ExportRig.h"

#include "document/AddObjects.h"
#include "scene/Track.h"

namespace osgTessera::exporting {
namespace {

int addNumbers(Export& out, std::span<const float> values, std::size_t components, bool hasBounds = false) {
    return document::addAttribute(
        out.asset, values, {.components = static_cast<int>(components), .hasBounds = hasBounds, .isOfVertices = false});
}

/// A list that an extension of the root holds.
Tree& rootList(Export& out, const std::string& extension, const char* name) {
    if (!document::at(out.asset.root(), "extensions").contains(extension))
        out.asset.setExtension(out.asset.changeRoot(), extension, {{name, Tree::array()}});
    return out.asset.changeRoot()["extensions"][extension][name];
}

int placeIn(Tree& list, const Tree& item) {
    const auto place = static_cast<int>(std::find(list.begin(), list.end(), item) - list.begin());
    if (std::cmp_equal(place, list.size()))
        list.push_back(item);
    return place;
}

Tree named(const std::string& name) {
    return name.empty() ? Tree::object() : Tree{{"name", asUtf8(name)}};
}

Tree listOf(std::span<const float> values) {
    Tree list;
    for (const float value : values)
        list.push_back(shortest(value));
    return list;
}

class RigExporter {
public:
    RigExporter(Export& out, const scene::ModelRoot& model, const NodeIndices& indices)
        : _out(out), _model(model), _rig(model.rig), _indices(indices) {}

    void run() {
        for (const scene::Mover& mover : _rig.movers) {
            if (Tree* json = nodeOf(mover.node))
                restore(mover, *json);
        }
        for (const scene::NodeRef& node : _rig.attachPoints) {
            if (Tree* json = nodeOf(node))
                articulationsOf(*json)["isAttachPoint"] = true;
        }
        for (const scene::Skin& skin : _rig.skins)
            addSkin(skin);
        for (const Camera& camera : _rig.cameras)
            addCamera(camera);
        for (const scene::Lamp& lamp : _rig.lamps)
            addLamp(lamp);
        for (std::size_t i = 0; _model.manager() && i < _model.manager()->getAnimationList().size(); ++i)
            addClip(*_model.manager()->getAnimationList()[i]);
    }

private:
    /// -1 if a host has taken it out of the model.
    int indexOf(const scene::NodeRef& node) const {
        const auto found = _indices.find(node.get());
        return found == _indices.end() ? -1 : found->second;
    }

    Tree* nodeOf(const scene::NodeRef& node) {
        return indexOf(node) < 0 ? nullptr : &_out.asset.change(Collection::Nodes, indexOf(node));
    }

    Tree& articulationsOf(Tree& node) {
        if (!document::at(node, "extensions").contains("AGI_articulations"))
            _out.asset.setExtension(node, "AGI_articulations", Tree::object());
        return node["extensions"]["AGI_articulations"];
    }

    /// What clips and articulations have done to a node is not written, but what a host has done is.
    void restore(const scene::Mover& mover, Tree& json) {
        _movers[mover.key] = &mover;
        if (json.contains("weights") && json["weights"] == listOf(mover.shownWeights))
            json["weights"] = listOf(mover.restWeights);
        const osg::Matrixd shown = _rig.matrixOf(mover);
        const auto isNear = [](double a, double b) { return std::abs(a - b) <= 0.01 * std::max(std::abs(a), 1e-2); };
        if (mover.articulation < 0 && !std::equal(shown.ptr(), shown.ptr() + 16, mover.node->getMatrix().ptr(), isNear))
            return;
        const scene::Trs& rest = mover.rest;
        const osg::Quat turn = rest.rotation.length() > 0 ? rest.rotation / rest.rotation.length() : osg::Quat();
        json["translation"] = rest.translation._v;
        json["rotation"] = turn._v;
        json["scale"] = rest.scale._v;
        if (mover.articulation >= 0)
            articulationsOf(json)["articulationName"] = addArticulation(_rig.articulations[mover.articulation]);
    }

    /// Returns its name, which another model's may have taken.
    std::string addArticulation(const scene::Articulation& articulation) {
        Tree json = named(articulation.name);
        for (const Joint& stage : articulation.stages)
            json["stages"].push_back({{"name", asUtf8(stage.stage)},
                                      {"type", stage.type},
                                      {"minimumValue", stage.minimum},
                                      {"maximumValue", stage.maximum},
                                      {"initialValue", stage.value}});
        if (articulation.pointingVector != osg::Vec3d())
            json["pointingVector"] = articulation.pointingVector._v;
        Tree& list = rootList(_out, "AGI_articulations", "articulations");
        const auto clashes = [&json](const Tree& other) {
            return document::at(other, "name") == document::at(json, "name") && other != json;
        };
        for (int copy = 2; std::any_of(list.begin(), list.end(), clashes); ++copy)
            json["name"] = fmt::format("{}_{}", asUtf8(articulation.name), copy);
        placeIn(list, json);
        return std::string(document::stringIn(document::at(json, "name")));
    }

    void addSkin(const scene::Skin& skin) {
        Tree json = named(skin.name);
        for (const scene::NodeRef& joint : skin.joints) {
            if (indexOf(joint) < 0)
                return _out.lose("a joint of its skin is not in the scene, so the skin is left out", _model);
            json["joints"].push_back(indexOf(joint));
        }
        int index = -1;
        for (const scene::NodeRef& wearer : skin.wearers) {
            bool isSkinned = false;
            scene::forEachOwnPrimitive(*wearer, [&isSkinned](const scene::PrimitiveDrawable& each) {
                isSkinned = each.pose() && each.pose()->jointCount() > 0;
            });
            if (!isSkinned || indexOf(wearer) < 0)
                continue;
            if (index < 0) {
                json["inverseBindMatrices"] =
                    addNumbers(_out, {skin.inverseBinds.front().ptr(), 16 * skin.inverseBinds.size()}, 16);
                index = _out.asset.add(Collection::Skins, json);
            }
            (*nodeOf(wearer))["skin"] = index;
        }
    }

    void addCamera(const Camera& camera) {
        const char* type = camera.isOrthographic ? "orthographic" : "perspective";
        Tree lens{{camera.isOrthographic ? "ymag" : "yfov", camera.height}, {"znear", camera.zNear}};
        if (camera.zFar > 0)
            lens["zfar"] = camera.zFar;
        if (camera.isOrthographic || camera.aspectRatio > 0)
            lens[camera.isOrthographic ? "xmag" : "aspectRatio"] =
                camera.aspectRatio * (camera.isOrthographic ? camera.height : 1);
        Tree json = named(camera.name);
        json["type"] = type;
        json[type] = std::move(lens);
        if (Tree* node = nodeOf(camera.node))
            (*node)["camera"] = _out.addOnce(Collection::Cameras, std::move(json));
    }

    void addLamp(const scene::Lamp& lamp) {
        Tree json = named(lamp.name);
        json.update({{"type", lamp.type}, {"color", listOf(lamp.color._v)}, {"intensity", shortest(lamp.intensity)}});
        if (lamp.range > 0)
            json["range"] = shortest(lamp.range);
        if (lamp.type == "spot")
            json["spot"] = {{"innerConeAngle", shortest(lamp.innerAngle)},
                            {"outerConeAngle", std::min(shortest(lamp.outerAngle), osg::PI_2)}};
        if (Tree* node = nodeOf(lamp.node))
            _out.asset.setExtension(*node, "KHR_lights_punctual",
                                    {{"light", placeIn(rootList(_out, "KHR_lights_punctual", "lights"), json)}});
    }

    /// By node and path. A mesh's weights, which have a channel each, become one track.
    std::map<std::pair<int, std::string>, scene::Track> tracksOf(const osgAnimation::Animation& clip) {
        std::map<std::pair<int, std::string>, scene::Track> tracks;
        for (const osg::ref_ptr<osgAnimation::Channel>& channel : clip.getChannels()) {
            const auto mover = _movers.find(channel->getTargetName());
            const std::optional<scene::Track> track = scene::trackOf(*channel);
            const std::string& path = channel->getName();
            const std::size_t components = path == "rotation" ? 4 : path == "translation" || path == "scale" ? 3 : 1;
            bool fits = mover != _movers.end() && track && track->components == components;
            if (fits && components > 1) {
                tracks[{indexOf(mover->second->node), path}] = *track;
            } else if (fits) {
                const std::size_t width = mover->second->restWeights.size();
                const std::size_t target = scene::morphTargetOf(path);
                fits = target < width &&
                       mergeWeight(*track, target,
                                   tracks
                                       .try_emplace({indexOf(mover->second->node), "weights"},
                                                    scene::Track{track->interpolation, width, track->times,
                                                                 std::vector<float>(width * track->values.size())})
                                       .first->second);
            }
            if (!fits)
                _out.lose("some of its channels have no form in glTF, or no node, and are left out", clip);
        }
        return tracks;
    }

    static bool mergeWeight(const scene::Track& one, std::size_t target, scene::Track& all) {
        const bool fits = one.times == all.times && one.interpolation == all.interpolation;
        for (std::size_t i = 0; fits && i < one.values.size(); ++i)
            all.values[i * all.components + target] = one.values[i];
        return fits;
    }

    void addClip(const osgAnimation::Animation& clip) {
        Tree json = Tree::object();
        _out.describe(clip, json);
        for (const auto& [target, track] : tracksOf(clip)) {
            const auto [times, isNew] = _times.try_emplace(track.times);
            if (isNew)
                times->second = addNumbers(_out, track.times, 1, true);
            json["channels"].push_back({{"sampler", document::at(json, "samplers").size()},
                                        {"target", {{"node", target.first}, {"path", target.second}}}});
            json["samplers"].push_back(
                {{"input", times->second},
                 {"interpolation", scene::interpolationNames[static_cast<std::size_t>(track.interpolation)]},
                 {"output", addNumbers(_out, track.values, target.second == "weights" ? 1 : track.components)}});
        }
        if (json.contains("channels"))
            _out.asset.changeRoot()["animations"].push_back(std::move(json));
    }

    Export& _out;
    const scene::ModelRoot& _model;
    const scene::Rig& _rig;
    const NodeIndices& _indices;
    std::map<std::string, const scene::Mover*> _movers;
    std::map<std::vector<float>, int> _times;
};

} // namespace

void exportRig(Export& out, const scene::ModelRoot& model, const NodeIndices& indices) {
    RigExporter(out, model, indices).run();
}

void exportUse(Export& out, const scene::PrimitiveDrawable& drawable, int node) {
    if (drawable.pose() && !drawable.pose()->weights().empty())
        out.asset.change(Collection::Nodes, node)["weights"] = listOf(drawable.pose()->weights());
    if (!drawable.instances())
        return;
    std::array<std::vector<float>, 3> values;
    for (const scene::Trs& place : drawable.instances()->places()) {
        std::ranges::copy(place.translation._v, std::back_inserter(values[0]));
        std::ranges::copy(place.rotation._v, std::back_inserter(values[1]));
        std::ranges::copy(place.scale._v, std::back_inserter(values[2]));
    }
    const Tree attributes{{"TRANSLATION", addNumbers(out, values[0], 3)},
                          {"ROTATION", addNumbers(out, values[1], 4)},
                          {"SCALE", addNumbers(out, values[2], 3)}};
    out.asset.setExtension(out.asset.change(Collection::Nodes, node), "EXT_mesh_gpu_instancing",
                           {{"attributes", attributes}});
}

int variantIndex(Export& out, const std::string& name) {
    return placeIn(rootList(out, "KHR_materials_variants", "variants"), named(name));
}

} // namespace osgTessera::exporting
