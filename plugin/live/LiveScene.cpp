#include "live/State.h"

#include "edit/Edit.h"
#include "parallel/Loops.h"
#include "scene/NodeSettings.h"
#include "scene/ResolveStyle.h"

#include <osgTessera/Tessellation.h>

#include <unordered_map>

namespace osgTessera {
namespace {

using namespace edit;

NodeFacts factsOf(const document::Asset& asset, int node) {
    const Tree& json = asset.get(Collection::Nodes, node);
    NodeFacts facts;
    facts.name = document::stringIn(at(json, "name"));
    if (const int mesh = indexIn(at(json, "mesh")); mesh >= 0 && facts.name.empty())
        facts.name = document::stringIn(at(asset.get(Collection::Meshes, mesh), "name"));
    return facts;
}

/// Edits never change an object in place that an earlier model has, so the same address means the same content.
bool isSameItem(const document::Asset& a, const document::Asset& b, Collection collection, int index) {
    return index < 0 || (index < a.count(collection) && index < b.count(collection) &&
                         &a.item(collection, index) == &b.item(collection, index));
}

using Imported = import::Imported;

Imported unchanged(Imported parts, const document::Asset& before, const document::Asset& after) {
    const auto differs = [&](Collection collection, int index) {
        return !isSameItem(before, after, collection, index);
    };
    std::erase_if(parts.images, [&](const auto& entry) { return differs(Collection::Images, entry.first); });
    std::erase_if(parts.materials, [&](const auto& entry) { return differs(Collection::Materials, entry.first); });
    std::erase_if(parts.meshes, [&](const auto& entry) {
        return differs(Collection::Meshes, entry.first) ||
               std::ranges::any_of(materialsOf(after.get(Collection::Meshes, entry.first)),
                                   [&](int material) { return !parts.materials.contains(material); });
    });
    return parts;
}

} // namespace

void LiveScene::State::build(const Model& source) {
    model = source;
    document::Warnings warnings;
    ReadOptions options;
    options.animation = "off";
    result = import::importScene(*model.asset().view(warnings), options, warnings, &imported);
    result.warnings = warnings.take();

    facts.reserve(model.nodeCount());
    for (int node = 0; node < model.nodeCount(); ++node) {
        NodeFacts& each = facts.emplace_back(factsOf(model.asset(), node));
        own.push_back(result.nodes[node] ? ownSettings(*result.nodes[node]) : Settings());
        forEachDrawable(node, [&each](const scene::PrimitiveDrawable& drawable, std::size_t) {
            const scene::Primitive& primitive = drawable.primitive();
            each.hasMesh = true;
            each.hasQuads = each.hasQuads || !primitive.quads.empty();
            each.hasOutline = each.hasOutline || primitive.isOutlined();
            each.isPacked = each.isPacked || primitive.material->isPacked();
            each.isDisplaced = each.isDisplaced || primitive.heightMap();
        });
    }
    std::unordered_map<const osg::Node*, int> numbers;
    for (int node = 0; node < model.nodeCount(); ++node)
        numbers[result.nodes[node].get()] = node;
    // The levels of a LOD stand beside each other.
    const std::function<void(const osg::Group&, int)> adopt = [&](const osg::Group& group, int parent) {
        for (unsigned i = 0; i < group.getNumChildren(); ++i) {
            const osg::Group* child = group.getChild(i)->asGroup();
            const auto found = child ? numbers.find(child) : numbers.end();
            if (found != numbers.end()) {
                (parent < 0 ? topNodes : facts[parent].children).push_back(found->second);
                facts[found->second].parent = parent;
            }
            if (child)
                adopt(*child, found == numbers.end() ? parent : found->second);
        }
    };
    adopt(*result.root, -1);
    std::ranges::sort(topNodes);
}

int LiveScene::State::meshOf(int node) const {
    return indexIn(at(model.asset().get(Collection::Nodes, node), "mesh"));
}

Nodes LiveScene::subtrees(const Nodes& nodes) const {
    return subtreesOf(_state->model.asset(), nodes);
}

LiveScene::LiveScene(const Model& model) : _state(std::make_unique<State>()) {
    _state->build(model);
}

LiveScene::LiveScene(const Model& model, const LiveScene& previous) : _state(std::make_unique<State>()) {
    _state->imported = unchanged(previous._state->imported, previous._state->model.asset(), model.asset());
    _state->build(model);
    // What was taken over has not warned again.
    std::vector<std::string>& warnings = _state->result.warnings;
    for (const std::string& warning : previous.warnings()) {
        const auto isAbout = [&warning](const char* collection, const auto& taken) {
            const std::string start = std::string(collection) + "[";
            return warning.starts_with(start) && taken.contains(std::atoi(&warning[start.size()]));
        };
        const bool isKept =
            isAbout("images", _state->imported.images) ||
            (isAbout("meshes", _state->imported.meshes) &&
             isSameItem(previous._state->model.asset(), model.asset(), Collection::Meshes, std::atoi(&warning[7])));
        if (isKept && std::ranges::find(warnings, warning) == warnings.end())
            warnings.push_back(warning);
    }
}

LiveScene::~LiveScene() = default;

bool LiveScene::follow(const Model& model) {
    const document::Asset& was = _state->model.asset();
    const document::Asset& is = model.asset();
    Nodes changed;
    for (std::size_t i = 0; i < document::collectionNames.size(); ++i) {
        const auto collection = static_cast<Collection>(i);
        if (was.count(collection) != is.count(collection))
            return false;
        for (const int index : is.itemsUnlike(was, collection)) {
            if (collection != Collection::Nodes ||
                at(is.get(collection, index), "mesh") != at(was.get(collection, index), "mesh"))
                return false;
            changed.push_back(index);
        }
    }

    const Model old = std::exchange(_state->model, model);
    for (const int index : changed) {
        osg::MatrixTransform* target = node(index);
        if (target && std::exchange(_state->own[index], model.settings(index)) != _state->own[index])
            setOwnSettings(*target, _state->own[index].without(_state->overrides));
        if (const std::optional<Region> region = model.region(index);
            target && facts(index).hasMesh && region != old.region(index))
            setRegion(*target, _state->imported.meshes.at(_state->meshOf(index)).drawnPartOf(region));
    }
    return true;
}

std::function<void()> LiveScene::preparation(const Model& model, const Settings& overrides) const {
    constexpr std::size_t trianglesInABlink = 50'000;
    if (model.nodeCount() != _state->model.nodeCount())
        return {};
    std::map<int, Settings> switched;
    for (const int index : model.asset().itemsUnlike(_state->model.asset(), Collection::Nodes)) {
        if (const Settings next = model.settings(index);
            next.number(Setting::Tessellation) != own(index).number(Setting::Tessellation) ||
            next.has(Setting::Tessellation) != own(index).has(Setting::Tessellation))
            switched[index] = next;
    }
    if (switched.empty() && overrides == _state->overrides)
        return {};

    std::set<osg::ref_ptr<const scene::Mesh>> meshes;
    std::size_t triangles = 0;
    for (int index = 0; index < model.nodeCount(); ++index) {
        Settings settings = overrides;
        for (int above = index; above >= 0 && !settings.has(Setting::Tessellation); above = facts(above).parent)
            settings = settings.over(switched.contains(above) ? switched[above] : own(above));
        _state->forEachDrawable(index, [&](const scene::PrimitiveDrawable& drawable, std::size_t) {
            if (!drawable.mesh()->hasSurface() && scene::resolveTessellation(*drawable.mesh(), settings)) {
                meshes.insert(drawable.mesh());
                triangles += drawable.primitive().triangleCount();
            }
        });
    }
    if (triangles < trianglesInABlink)
        return {};
    return [list = std::vector(meshes.begin(), meshes.end())] {
        parallel::forEach(list.size(), [&list](std::size_t i) { list[i]->surface(scene::logWarning); });
    };
}

void LiveScene::setOverrides(const Settings& overrides) {
    if (std::exchange(_state->overrides, overrides) == overrides)
        return;
    for (int index = 0; index < _state->model.nodeCount(); ++index) {
        if (!_state->own[index].empty())
            scene::storeSettings(*node(index), _state->own[index].without(overrides));
    }
    setOwnSettings(root(), overrides);
}

osg::MatrixTransform& LiveScene::root() const {
    return *_state->result.root;
}

osg::MatrixTransform* LiveScene::node(int index) const {
    return _state->result.nodes.at(index).get();
}

const Nodes& LiveScene::topNodes() const {
    return _state->topNodes;
}

const NodeFacts& LiveScene::facts(int node) const {
    return _state->facts.at(node);
}

const Settings& LiveScene::own(int node) const {
    return _state->own.at(node);
}

Settings LiveScene::effective(int node) const {
    Settings settings;
    for (; node >= 0; node = facts(node).parent) {
        if (!own(node).empty())
            settings = settings.over(own(node));
    }
    return settings;
}

const std::vector<std::string>& LiveScene::warnings() const {
    return _state->result.warnings;
}

} // namespace osgTessera
