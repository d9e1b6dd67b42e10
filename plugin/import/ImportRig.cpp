#include "import/ImportRig.h"

#include "import/Extras.h"
#include "import/ImportClip.h"
#include "import/ImportNode.h"

#include <osgTessera/Animation.h>

#include <fmt/ranges.h>

#include <unordered_map>

namespace osgTessera::import {
namespace {

using document::Collection;
using document::extensionOf;
using document::itemsOf;
using document::Json;
using document::memberOf;
using document::numberOf;
using document::stringOf;

osg::Vec3d vectorOf(const Json& value, const osg::Vec3d& otherwise) {
    return value.IsArray() ? osg::Vec3d(value[0].GetDouble(), value[1].GetDouble(), value[2].GetDouble()) : otherwise;
}

class RigImporter {
public:
    RigImporter(ArrayImporter& arrays, std::span<const scene::NodeRef> nodes, scene::ModelRoot& root,
                document::Warnings& warnings)
        : _arrays(arrays), _document(arrays.source()), _nodes(nodes), _root(root), _rig(root.rig), _warnings(warnings) {
    }

    void readNodes() {
        readArticulations();
        for (int node = 0; node < std::ssize(_nodes); ++node) {
            const Json& json = _document.all(Collection::Nodes)[node];
            if (!_nodes[node])
                continue;
            if (const Json& skin = memberOf(json, "skin"); skin.IsInt())
                skinOf(skin.GetInt()).wearers.push_back(_nodes[node]);
            if (const Json& camera = memberOf(json, "camera"); camera.IsInt())
                addCamera(node, camera.GetInt());
            if (const Json& extensions = memberOf(json, "extensions"); extensions.IsObject()) {
                addLamp(node, memberOf(memberOf(extensions, "KHR_lights_punctual"), "light"));
                articulate(node, memberOf(extensions, "AGI_articulations"));
            }
        }
        if (_rig.lamps.size() > scene::Rig::mostLamps)
            _warnings.add("KHR_lights_punctual: of the {} lights, only the first {} that are shown shine",
                          _rig.lamps.size(), scene::Rig::mostLamps);
    }

    void readClips(const std::string& chosen) {
        const std::span<const Json> clips = itemsOf(memberOf(_document.root(), "animations"));
        const osg::ref_ptr<osgAnimation::BasicAnimationManager> manager =
            clips.empty() ? nullptr : new osgAnimation::BasicAnimationManager;
        std::vector<std::string> names;
        for (std::size_t i = 0; i < clips.size(); ++i) {
            // One by one, registering would go through all the earlier clips each time.
            manager->getAnimationList().push_back(importClip(
                _arrays, i, [this](int node) { return _nodes[node] ? &moverOf(node) : nullptr; }, _warnings));
            names.push_back(manager->getAnimationList().back()->getName());
        }
        const auto found = chosen.empty() ? names.begin() : std::ranges::find(names, chosen);
        if (found == names.end() && !chosen.empty() && chosen != "off")
            throw document::Error("animation={}: the file has {}", chosen,
                                  names.empty() ? "none" : fmt::format("only {}", fmt::join(names, ", ")));
        if (!manager)
            return;
        manager->dirty();
        if (chosen != "off")
            manager->playAnimation(manager->getAnimationList()[found - names.begin()].get());
        _root.setUpdateCallback(manager.get());
    }

private:
    scene::Mover& moverOf(int node) {
        const auto [entry, isNew] = _movers.try_emplace(node, _rig.movers.size());
        if (!isNew)
            return _rig.movers[entry->second];
        if (_nameCounts.empty()) {
            for (const scene::NodeRef& each : _nodes)
                _nameCounts[each ? std::string_view(each->getName()) : ""] += 1;
        }
        scene::Mover& mover = _rig.movers.emplace_back();
        mover.node = _nodes[node];
        mover.node->setDataVariance(osg::Object::DYNAMIC);
        mover.key = mover.node->getName();
        if (mover.key.empty() || _nameCounts[mover.key] > 1 || mover.key.find('#') != std::string::npos)
            mover.key += fmt::format("#{}", node);
        mover.shown = mover.rest = trsOf(_document.node(node));
        mover.shownWeights = mover.restWeights = morphWeightsOf(*mover.node);
        return mover;
    }

    /// Some files leave a skeleton out of the scene. Its joints are put under the root, where no clip moves them.
    scene::NodeRef nodeOrStandIn(int node) {
        if (_nodes[node])
            return _nodes[node];
        for (int parent = 0; _standIns.empty() && parent < std::ssize(_nodes); ++parent) {
            for (const Json& child : itemsOf(memberOf(_document.all(Collection::Nodes)[parent], "children")))
                _parents[child.GetInt()] = parent;
        }
        scene::NodeRef& standIn = _standIns[node];
        if (!standIn) {
            const tinygltf::Node source = _document.node(node);
            standIn = new osg::MatrixTransform(matrixOf(source));
            standIn->setName(source.name);
            standIn->addDescription(keepDescription);
            (_parents.contains(node) ? nodeOrStandIn(_parents[node]).get() : &_root)->addChild(standIn);
        }
        return standIn;
    }

    scene::Skin& skinOf(int index) {
        const auto [entry, isNew] = _skins.try_emplace(index, _rig.skins.size());
        if (!isNew)
            return _rig.skins[entry->second];
        const Json& json = _document.all(Collection::Skins)[index];
        scene::Skin& skin = _rig.skins.emplace_back();
        skin.name = stringOf(memberOf(json, "name"));
        for (const Json& joint : itemsOf(memberOf(json, "joints")))
            skin.joints.push_back(nodeOrStandIn(joint.GetInt()));
        skin.inverseBinds.resize(skin.joints.size());
        if (const Json& accessor = memberOf(json, "inverseBindMatrices"); accessor.IsInt()) {
            const std::vector<float> values = _arrays.numbers(accessor.GetInt(), 16);
            if (values.size() < 16 * skin.joints.size())
                throw document::Error("skins[{}]: has {} joints, but {} inverse bind matrices", index,
                                      skin.joints.size(), values.size() / 16);
            for (std::size_t i = 0; i < skin.joints.size(); ++i)
                skin.inverseBinds[i].set(&values[16 * i]);
        }
        return skin;
    }

    void addCamera(int node, int index) {
        const Json& json = _document.all(Collection::Cameras)[index];
        Camera camera{_nodes[node], stringOf(memberOf(json, "name")),
                      stringOf(memberOf(json, "type")) == "orthographic"};
        const Json& lens = memberOf(json, camera.isOrthographic ? "orthographic" : "perspective");
        const auto number = [&lens](const char* name) { return std::abs(numberOf(memberOf(lens, name))); };
        camera.height = number(camera.isOrthographic ? "ymag" : "yfov");
        camera.aspectRatio = camera.isOrthographic ? number("xmag") / camera.height : number("aspectRatio");
        camera.zNear = number("znear");
        camera.zFar = number("zfar");
        const bool hasDepth = camera.zFar > camera.zNear || (camera.zFar == 0 && !camera.isOrthographic);
        if (camera.height > 0 && hasDepth && (camera.isOrthographic || (camera.height < osg::PI && camera.zNear > 0)))
            _rig.cameras.push_back(std::move(camera));
        else
            _warnings.add("cameras[{}]: its lens sees nothing, and it is left out", index);
    }

    void addLamp(int node, const Json& index) {
        const std::span<const Json> lights =
            itemsOf(memberOf(extensionOf(_document.root(), "KHR_lights_punctual"), "lights"));
        if (!index.IsUint())
            return;
        if (index.GetUint() >= lights.size())
            return _warnings.add("nodes[{}]: names light {}, but the file has {}", node, index.GetUint(),
                                 lights.size());
        const Json& json = lights[index.GetUint()];
        scene::Lamp& lamp = _rig.lamps.emplace_back(
            scene::Lamp{_nodes[node], stringOf(memberOf(json, "name")), stringOf(memberOf(json, "type"))});
        const auto read = [](const Json& value, float& target) {
            target = static_cast<float>(numberOf(value, target));
        };
        lamp.color = vectorOf(memberOf(json, "color"), lamp.color);
        read(memberOf(json, "intensity"), lamp.intensity);
        read(memberOf(json, "range"), lamp.range);
        read(memberOf(memberOf(json, "spot"), "innerConeAngle"), lamp.innerAngle);
        read(memberOf(memberOf(json, "spot"), "outerConeAngle"), lamp.outerAngle);
    }

    void readArticulations() {
        for (const Json& json :
             itemsOf(memberOf(extensionOf(_document.root(), "AGI_articulations"), "articulations"))) {
            scene::Articulation& articulation = _rig.articulations.emplace_back();
            articulation.name = stringOf(memberOf(json, "name"));
            articulation.pointingVector = vectorOf(memberOf(json, "pointingVector"), {});
            _arrays.charge("articulations", static_cast<int>(_rig.articulations.size()) - 1,
                           itemsOf(memberOf(json, "stages")).size(), articulation.name.size());
            for (const Json& stage : itemsOf(memberOf(json, "stages")))
                articulation.stages.push_back(
                    {articulation.name, stringOf(memberOf(stage, "name")), stringOf(memberOf(stage, "type")),
                     numberOf(memberOf(stage, "minimumValue")), numberOf(memberOf(stage, "maximumValue")),
                     numberOf(memberOf(stage, "initialValue"))});
        }
    }

    void articulate(int node, const Json& extension) {
        if (memberOf(extension, "isAttachPoint").IsTrue())
            _rig.attachPoints.push_back(_nodes[node]);
        const Json& name = memberOf(extension, "articulationName");
        if (!name.IsString())
            return;
        const auto found = std::ranges::find(_rig.articulations, document::textOf(name), &scene::Articulation::name);
        if (found == _rig.articulations.end())
            return _warnings.add("nodes[{}]: the file has no articulation \"{}\"", node, document::textOf(name));
        moverOf(node).articulation = static_cast<int>(found - _rig.articulations.begin());
        _rig.show(moverOf(node));
    }

    ArrayImporter& _arrays;
    const document::Document& _document;
    std::span<const scene::NodeRef> _nodes;
    scene::ModelRoot& _root;
    scene::Rig& _rig;
    std::map<int, scene::NodeRef> _standIns;
    std::map<int, int> _parents; ///< once a stand-in is needed
    document::Warnings& _warnings;
    std::unordered_map<int, std::size_t> _movers;
    std::unordered_map<int, std::size_t> _skins;
    std::unordered_map<std::string_view, int> _nameCounts;
};

} // namespace

void importRig(ArrayImporter& arrays, std::span<const scene::NodeRef> nodes, const ReadOptions& options,
               scene::ModelRoot& root, document::Warnings& warnings) {
    RigImporter importer(arrays, nodes, root, warnings);
    importer.readNodes();
    importer.readClips(options.animation);
    root.rig.followJoints(root);
}

} // namespace osgTessera::import
