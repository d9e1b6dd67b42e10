#include "document/Compact.h"

namespace osgTessera::document {
namespace {

using enum Collection;

/// Where an object holds an index. "*" is every member or item.
struct Reference {
    Collection target;
    std::optional<Collection> holder; ///< none for the root
    std::vector<std::string_view> path;
};

/// Holders are compacted before their targets.
const std::vector<Reference>& references() {
    static const std::vector<Reference> all{
        {Meshes, Nodes, {"mesh"}},
        {Materials, Meshes, {"primitives", "*", "material"}},
        {Materials, Meshes, {"primitives", "*", "extensions", "KHR_materials_variants", "mappings", "*", "material"}},
        {Materials, Meshes, {"primitives", "*", "extensions", "EXT_mesh_primitive_edge_visibility", "material"}},
        {Textures, Materials, {"*", "index"}},
        {Textures, Materials, {"pbrMetallicRoughness", "*", "index"}},
        {Textures, Materials, {"extensions", "*", "*", "index"}},
        {Samplers, Textures, {"sampler"}},
        {Images, Textures, {"source"}},
        {Images, Textures, {"extensions", "*", "source"}},
        {Accessors, Meshes, {"primitives", "*", "indices"}},
        {Accessors, Meshes, {"primitives", "*", "attributes", "*"}},
        {Accessors, Meshes, {"primitives", "*", "targets", "*", "*"}},
        {Accessors, Meshes, {"primitives", "*", "extensions", "*", "indices"}},
        {Accessors, Meshes, {"primitives", "*", "extensions", "EXT_mesh_primitive_edge_visibility", "visibility"}},
        {Accessors, Nodes, {"extensions", "EXT_mesh_gpu_instancing", "attributes", "*"}},
        {Accessors, Skins, {"inverseBindMatrices"}},
        {Accessors, {}, {"animations", "*", "samplers", "*", "input"}},
        {Accessors, {}, {"animations", "*", "samplers", "*", "output"}},
        {BufferViews, Images, {"bufferView"}},
        {BufferViews, Accessors, {"bufferView"}},
        {BufferViews, Accessors, {"sparse", "*", "bufferView"}},
        {Buffers, BufferViews, {"buffer"}},
        {Buffers, BufferViews, {"extensions", "*", "buffer"}},
    };
    return all;
}

template <typename Value, typename Visit>
void follow(Value& value, std::span<const std::string_view> path, const Visit& visit) {
    if (path.empty()) {
        if (value.is_number())
            visit(value);
    } else if (path.front() != "*") {
        if (const auto found = value.find(path.front()); found != value.end())
            follow(*found, path.subspan(1), visit);
    } else if (value.is_structured()) {
        for (Value& each : value)
            follow(each, path.subspan(1), visit);
    }
}

/// Replaces each index into `target`, from `first` on, with what `change` makes of it.
template <typename Change>
void changeIndices(Asset& asset, Collection target, int first, const Change& change) {
    const auto isInRange = [&](const Tree& index) {
        return indexIn(index) >= first && indexIn(index) < asset.count(target);
    };
    const auto changeIn = [&](const Reference& reference, int i) {
        const std::optional<Collection> holder = reference.holder;
        bool changes = false;
        follow(holder ? asset.get(*holder, i) : asset.root(), reference.path, [&](const Tree& index) {
            changes = (isInRange(index) && change(indexIn(index)) != indexIn(index)) || changes;
        });
        if (changes)
            follow(holder ? asset.change(*holder, i) : asset.changeRoot(), reference.path, [&](Tree& index) {
                if (isInRange(index))
                    index = change(indexIn(index));
            });
    };
    std::map<std::optional<Collection>, std::vector<const Reference*>> byHolder;
    for (const Reference& reference : references()) {
        if (reference.target == target)
            byHolder[reference.holder].push_back(&reference);
    }
    // An object is searched for all of them while it is in the cache.
    for (const auto& [holder, all] : byHolder) {
        for (int i = 0; i < (holder ? asset.count(*holder) : 1); ++i) {
            for (const Reference* reference : all)
                changeIn(*reference, i);
        }
    }
}

void dropUnused(Asset& asset, Collection target) {
    int first = asset.count(target);
    while (first > 0 && asset.item(target, first - 1).isOurs)
        --first;
    if (first == asset.count(target))
        return;
    std::vector<bool> isUnused(first, false);
    isUnused.resize(asset.count(target), true);
    changeIndices(asset, target, first, [&isUnused](int index) {
        isUnused[index] = false;
        return index;
    });

    std::vector<int> numbers;
    numbers.reserve(isUnused.size());
    for (int next = 0; const bool each : isUnused)
        numbers.push_back(each ? -1 : next++);
    if (numbers.back() + 1 == asset.count(target))
        return;
    changeIndices(asset, target, first, [&numbers](int index) { return numbers[index]; });
    asset.remove(target, isUnused);
}

bool usesExtension(const Tree& value, const std::string& name) {
    return value.is_structured() &&
           (at(value, "extensions").contains(name) ||
            std::any_of(value.begin(), value.end(), [&name](const Tree& each) { return usesExtension(each, name); }));
}

void updateExtensionLists(Asset& asset) {
    for (const std::string& name : asset.touchedExtensions) {
        bool isUsed = at(asset.root(), "extensions").contains(name);
        for (const Collection holder : {Textures, Materials, Meshes, Nodes}) {
            for (int i = 0; i < asset.count(holder) && !isUsed; ++i)
                isUsed = usesExtension(asset.get(holder, i), name);
        }
        for (const std::string list : {"extensionsUsed", "extensionsRequired"}) {
            const std::span<const Tree> names = itemsIn(at(asset.root(), list));
            const auto place = static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
            if (place == names.size() && isUsed && list == "extensionsUsed")
                asset.changeRoot()[list].push_back(name);
            else if (place < names.size() && !isUsed && names.size() == 1)
                asset.changeRoot().erase(list);
            else if (place < names.size() && !isUsed)
                asset.changeRoot()[list].erase(place);
        }
    }
}

} // namespace

void compact(Asset& asset) {
    for (const Collection target : {Meshes, Materials, Textures, Samplers, Images, Accessors, BufferViews, Buffers})
        dropUnused(asset, target);
    updateExtensionLists(asset);
}

} // namespace osgTessera::document
