#include "edit/Edit.h"

#include "document/AddObjects.h"
#include "mesh/Quads.h"

namespace osgTessera::edit {
namespace {

using document::itemsIn;

constexpr const char* dracoExtension = "KHR_draco_mesh_compression";

/// Calls `visit` with each place that holds a primitive's material: its own, which may be missing, and its variants'.
template <typename Primitive, typename Visit>
void forEachMaterialHolder(Primitive& primitive, const Visit& visit) {
    visit(primitive);
    if (at(primitive, "extensions", "KHR_materials_variants", "mappings").is_array()) {
        for (Primitive& mapping : primitive["extensions"]["KHR_materials_variants"]["mappings"])
            visit(mapping);
    }
}

} // namespace

std::set<int> materialsOf(const Tree& mesh) {
    std::set<int> materials;
    for (const Tree& primitive : itemsIn(at(mesh, "primitives")))
        forEachMaterialHolder(primitive,
                              [&](const Tree& holder) { materials.insert(indexIn(at(holder, "material"))); });
    return materials;
}

Nodes lowerLevelsOf(const document::Asset& asset, int node) {
    Nodes levels;
    for (const Tree& level : itemsIn(at(asset.get(Collection::Nodes, node), "extensions", "MSFT_lod", "ids"))) {
        if (indexIn(level) >= 0 && indexIn(level) < asset.count(Collection::Nodes))
            levels.push_back(indexIn(level));
    }
    return levels;
}

std::vector<int> parentsOf(const document::Asset& asset) {
    std::vector<int> parents(asset.count(Collection::Nodes), -1);
    for (int node = 0; node < asset.count(Collection::Nodes); ++node) {
        for (const Tree& child : itemsIn(at(asset.get(Collection::Nodes, node), "children")))
            parents[indexIn(child)] = node;
    }
    // A lower level stands beside the highest, unless a broken file would make that a cycle.
    for (int node = 0; node < asset.count(Collection::Nodes); ++node) {
        for (const int level : lowerLevelsOf(asset, node)) {
            int above = parents[node];
            while (above >= 0 && above != level)
                above = parents[above];
            if (parents[level] < 0 && above < 0)
                parents[level] = parents[node];
        }
    }
    return parents;
}

Edit::Edit(const Model& model, const Task& task, std::string step, bool needsImages)
    : asset(model.asset()), reporter(task, std::move(step)), _original(model), _needsImages(needsImages),
      _meshUsers(asset.count(Collection::Meshes)) {
    for (int node = 0; node < asset.count(Collection::Nodes); ++node) {
        if (const int mesh = indexIn(at(asset.get(Collection::Nodes, node), "mesh")); mesh >= 0)
            ++_meshUsers[mesh];
    }
    reporter.progress(0);
}

Nodes subtreesOf(const document::Asset& asset, const Nodes& nodes) {
    Nodes all;
    std::vector<bool> isListed(asset.count(Collection::Nodes));
    const auto add = [&](int node) {
        if (node < 0 || node >= asset.count(Collection::Nodes))
            throw Error("there is no nodes[{}]; the file has {}", node, isListed.size());
        if (!isListed[node])
            all.push_back(node);
        isListed[node] = true;
    };
    std::ranges::for_each(nodes, add);
    for (std::size_t i = 0; i < all.size(); ++i) { // NOLINT(modernize-loop-convert): it grows
        std::ranges::for_each(lowerLevelsOf(asset, all[i]), add);
        for (const Tree& child : itemsIn(at(asset.get(Collection::Nodes, all[i]), "children")))
            add(indexIn(child));
    }
    return all;
}

std::vector<MeshUse> Edit::meshesOf(const Nodes& nodes) const {
    std::map<int, Nodes> users;
    for (const int node : nodes) {
        if (const int mesh = indexIn(at(asset.get(Collection::Nodes, node), "mesh")); mesh >= 0)
            users[mesh].push_back(node);
    }
    std::vector<MeshUse> uses;
    uses.reserve(users.size());
    for (auto& [mesh, each] : users)
        uses.push_back({mesh, std::move(each)});
    return uses;
}

const document::Document& Edit::source() {
    if (!_source) {
        _source = _original.asset().view(_ofDrawing);
        if (const std::string file = _source->outsideBuffer(); !file.empty())
            throw document::OutsideError(file);
    }
    return *_source;
}

const import::ImportedMesh& Edit::imported(int mesh) {
    if (!_meshes)
        _meshes.emplace(source(), !_needsImages, _ofDrawing);
    return _meshes->mesh(mesh, _pool);
}

std::vector<Part> Edit::partsOf(int mesh) {
    const import::ImportedMesh& read = imported(mesh);
    std::vector<Part> parts;
    for (const scene::Primitive& primitive : read.mesh->primitives()) {
        const std::size_t place = read.placeOf(parts.size());
        parts.push_back({static_cast<int>(place), &primitive, fmt::format("meshes[{}].primitives[{}]", mesh, place)});
    }
    return parts;
}

std::vector<float> Edit::floatsOf(int accessor) {
    const document::AccessorView view(source(), accessor);
    std::vector<float> values(view.count() * static_cast<std::size_t>(view.components()));
    view.readFloats(values.data(), view.components());
    return values;
}

Tree& Edit::primitivesToChange(const MeshUse& use) {
    int mesh = use.mesh;
    if (_meshUsers[mesh] > use.nodes.size()) {
        _meshUsers[mesh] -= use.nodes.size();
        _meshUsers.push_back(use.nodes.size());
        mesh = asset.add(Collection::Meshes, asset.get(Collection::Meshes, mesh));
        for (const int node : use.nodes)
            asset.change(Collection::Nodes, node)["mesh"] = mesh;
    }
    return asset.change(Collection::Meshes, mesh)["primitives"];
}

void Edit::changeMaterials(const Nodes& nodes, const MaterialChange& change) {
    const std::vector<MeshUse> uses = meshesOf(nodes);
    std::vector<std::size_t> otherUsers = _meshUsers;
    std::set<int> chosen;
    for (const MeshUse& use : uses) {
        otherUsers[use.mesh] -= use.nodes.size();
        chosen.merge(materialsOf(asset.get(Collection::Meshes, use.mesh)));
    }
    std::set<int> shared{-1};
    for (int mesh = 0; mesh < asset.count(Collection::Meshes); ++mesh) {
        if (otherUsers[mesh] > 0)
            shared.merge(materialsOf(asset.get(Collection::Meshes, mesh)));
    }

    std::map<int, int> copies;
    for (const int index : chosen) {
        const Tree old = index < 0 ? Tree::object() : asset.get(Collection::Materials, index);
        Tree material = old;
        naming(fmt::format("materials[{}]", index), [&] { change(index, material); });
        if (material != old && shared.contains(index))
            copies[index] = asset.add(Collection::Materials, std::move(material));
        else if (material != old)
            asset.change(Collection::Materials, index) = std::move(material);
    }
    for (const MeshUse& use : uses) {
        if (std::ranges::none_of(materialsOf(asset.get(Collection::Meshes, use.mesh)),
                                 [&](int each) { return copies.contains(each); }))
            continue;
        for (Tree& primitive : primitivesToChange(use)) {
            forEachMaterialHolder(primitive, [&copies](Tree& holder) {
                if (const auto copy = copies.find(indexIn(at(holder, "material"))); copy != copies.end())
                    holder["material"] = copy->second;
            });
        }
    }
}

void Edit::decompress(Tree& primitive) {
    if (!at(primitive, "extensions").contains(dracoExtension))
        return;
    asset.eraseExtension(primitive, dracoExtension);
    for (const auto& attribute : primitive["attributes"].items()) {
        const int index = indexIn(attribute.value());
        if (!source().isInDraco(index))
            continue;
        const tinygltf::Accessor stored = source().accessor(index);
        document::ElementType type{tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(stored.type)),
                                   stored.componentType, stored.normalized};
        if (attribute.key() == "POSITION")
            type = {.components = 3, .hasBounds = true};
        attribute.value() = document::addAttribute(asset, floatsOf(index), type);
    }
}

void Edit::setOutline(Tree& primitive, mesh::Indices pairs) {
    if (at(primitive, "extensions").contains(edgeVisibilityExtension)) {
        asset.eraseExtension(primitive, edgeVisibilityExtension);
        if (!pairs.empty())
            reporter.warnings.add("meshes: the new outline replaces {}, with any silhouettes and colours",
                                  edgeVisibilityExtension);
    }
    if (pairs.empty())
        return asset.eraseExtension(primitive, outlineExtension);
    // The pairs number the vertices that were read, and a Draco stream beside a fallback may have another order.
    if (!source().isInDraco(indexIn(at(primitive, "indices"))))
        decompress(primitive);
    Tree extension = at(primitive, "extensions", outlineExtension);
    extension = extension.is_object() ? extension : Tree::object();
    extension["indices"] = document::addIndices(asset, pairs, false);
    asset.setExtension(primitive, outlineExtension, std::move(extension));
}

void Edit::setFaces(Tree& primitive, mesh::Indices quads, mesh::Indices triangles) {
    decompress(primitive);
    if (primitive.contains("mode"))
        primitive["mode"] = TINYGLTF_MODE_TRIANGLES;
    primitive["indices"] = document::addIndices(asset, quads.empty() ? triangles : mesh::halvesOf(quads));
    asset.eraseExtension(primitive, "ULTRA_triangle_quads");
    if (quads.empty())
        asset.eraseExtension(primitive, quadsExtension);
    else
        asset.setExtension(primitive, quadsExtension, {{"indices", document::addIndices(asset, quads, false)}});
}

void Edit::removeDisplacement(Tree& material) {
    asset.eraseExtension(material, "KHR_materials_displacement");
    asset.eraseExtension(material, "ULTRA_material_displacement");
}

void Edit::commit(Model& model) {
    reporter.progress(1);
    if (!asset.sharesAllWith(model.asset()))
        model = Model(std::move(asset));
    reporter.finish();
}

std::optional<std::string> unknownExtensionOf(const Tree& primitive) {
    // The last two name attributes and textures, which follow their vertices.
    static const std::set<std::string> known{dracoExtension,         quadsExtension,           outlineExtension,
                                             "ULTRA_triangle_quads", "FB_ngon_encoding",       "KHR_materials_variants",
                                             "EXT_mesh_features",    "EXT_structural_metadata"};
    for (const auto& extension : at(primitive, "extensions").items()) {
        if (!known.contains(extension.key()))
            return extension.key();
    }
    return {};
}

} // namespace osgTessera::edit
