#include <osgTessera/Authoring.h>

#include "edit/Edit.h"
#include "mesh/Creases.h"
#include "mesh/Weld.h"

namespace osgTessera {
namespace {

using namespace edit;

/// A mesh's faces, with edges matched by place across its primitives.
struct WeldedMesh {
    std::vector<Part> parts;
    std::vector<std::vector<std::uint32_t>> triangles;
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> firstVertices;
    std::vector<std::uint32_t> welded;

    explicit WeldedMesh(std::vector<Part> given) : parts(std::move(given)) {
        std::map<const void*, std::uint32_t> placed;
        for (const Part& part : parts) {
            const mesh::Positions own = part.primitive->positions();
            const auto [entry, isNew] = placed.try_emplace(own.data(), positions.size());
            if (isNew)
                positions.insert(positions.end(), own.begin(), own.end());
            firstVertices.push_back(entry->second);
            triangles.push_back(part.primitive->triangles());
        }
        welded = mesh::weld(positions);
    }

    mesh::FaceList trianglesOf(std::size_t part) const { return {triangles[part], 3, firstVertices[part]}; }

    /// Quads where there are any, so that their diagonals are no edges.
    mesh::FaceList facesOf(std::size_t part) const {
        const std::vector<std::uint32_t>& quads = parts[part].primitive->quads;
        return quads.empty() ? trianglesOf(part) : mesh::FaceList{quads, 4, firstVertices[part]};
    }
};

void storeOutline(Edit& edit, Tree& primitive, const WeldedMesh& faces, std::size_t part, mesh::Indices pairs) {
    // The extension is defined for indexed lists of triangles.
    const osg::PrimitiveSet& elements = faces.parts[part].primitive->elements();
    if (!pairs.empty() && (elements.getMode() != GL_TRIANGLES || !elements.getDrawElements()))
        edit.setFaces(primitive, faces.parts[part].primitive->quads, faces.triangles[part]);
    edit.setOutline(primitive, pairs);
}

/// One edge, in all the primitives that have it.
class PlacedEdge {
public:
    PlacedEdge(Edit& edit, const Edge& edge) : use(useOf(edit, edge.node)), faces(edit.partsOf(use.mesh)) {
        const auto part = static_cast<std::size_t>(std::ranges::find(faces.parts, edge.primitive, &Part::place) -
                                                   faces.parts.begin());
        if (part < faces.parts.size() && std::max(edge.from, edge.to) < faces.parts[part].primitive->positions().size())
            _edge.add(faces.welded[faces.firstVertices[part] + edge.from],
                      faces.welded[faces.firstVertices[part] + edge.to]);
        if (_edge.edges().empty() || sidesIn(part).empty())
            throw Error("meshes[{}].primitives[{}]: has no edge from vertex {} to {}", use.mesh, edge.primitive,
                        edge.from, edge.to);
    }

    std::vector<std::uint32_t> sidesIn(std::size_t part) const {
        return mesh::pairsOn(_edge, faces.trianglesOf(part), faces.welded);
    }

    /// A primitive's outline, without this edge.
    std::vector<std::uint32_t> othersIn(std::size_t part) const {
        const std::vector<std::uint32_t>& pairs = faces.parts[part].primitive->outlinePairs;
        const std::uint32_t* welded = &faces.welded[faces.firstVertices[part]];
        std::vector<std::uint32_t> others;
        for (std::size_t i = 0; i < pairs.size(); i += 2) {
            if (_edge.find(welded[pairs[i]], welded[pairs[i + 1]]) == mesh::noIndex)
                others.insert(others.end(), {pairs[i], pairs[i + 1]});
        }
        return others;
    }

    const MeshUse use;
    const WeldedMesh faces;

private:
    static MeshUse useOf(const Edit& edit, int node) {
        const std::vector<MeshUse> uses = edit.meshesOf({edit.subtrees({node}).front()});
        if (uses.empty())
            throw Error("nodes[{}]: has no mesh", node);
        return uses.front();
    }

    mesh::EdgeTable _edge{1};
};

} // namespace

void addOutlines(Model& model, const Nodes& nodes, double degrees, const Task& task) {
    if (!(degrees >= 0 && degrees <= 180))
        throw Error("the crease angle must be from 0 to 180 degrees, not {}", degrees);
    Edit edit(model, task, "Finding outlines");
    const std::vector<MeshUse> uses = edit.meshesOf(edit.subtrees(nodes));
    for (std::size_t i = 0; i < uses.size(); ++i) {
        const WeldedMesh faces(edit.partsOf(uses[i].mesh));
        edit.reporter.progress(3 * i + 1, 3 * uses.size());
        std::vector<mesh::FaceList> lists;
        lists.reserve(faces.parts.size());
        for (std::size_t part = 0; part < faces.parts.size(); ++part)
            lists.push_back(faces.facesOf(part));
        const mesh::EdgeTable creases =
            mesh::findCreases(lists, faces.positions, faces.welded, static_cast<float>(degrees));
        edit.reporter.progress(3 * i + 2, 3 * uses.size());

        Tree* primitives = nullptr;
        for (std::size_t part = 0; part < faces.parts.size(); ++part) {
            const std::vector<std::uint32_t> pairs = mesh::pairsOn(creases, faces.trianglesOf(part), faces.welded);
            if (pairs == faces.parts[part].primitive->outlinePairs)
                continue;
            primitives = primitives ? primitives : &edit.primitivesToChange(uses[i]);
            storeOutline(edit, (*primitives)[faces.parts[part].place], faces, part, pairs);
        }
    }
    edit.commit(model);
}

void removeOutlines(Model& model, const Nodes& nodes, const Task& task) {
    Edit edit(model, task, "Removing outlines");
    for (const MeshUse& use : edit.meshesOf(edit.subtrees(nodes))) {
        if (std::ranges::none_of(document::itemsIn(at(edit.asset.get(Collection::Meshes, use.mesh), "primitives")),
                                 [](const Tree& each) {
                                     return at(each, "extensions").contains(outlineExtension) ||
                                            at(each, "extensions").contains(edgeVisibilityExtension);
                                 }))
            continue;
        for (Tree& primitive : edit.primitivesToChange(use))
            edit.setOutline(primitive, {});
    }
    edit.commit(model);
}

bool hasOutline(const Model& model, const Edge& edge) {
    const Task task;
    Edit edit(model, task, {});
    const PlacedEdge placed(edit, edge);
    for (std::size_t part = 0; part < placed.faces.parts.size(); ++part) {
        if (placed.othersIn(part) != placed.faces.parts[part].primitive->outlinePairs)
            return true;
    }
    return false;
}

void setOutline(Model& model, const Edge& edge, bool isOutlined, const Task& task) {
    Edit edit(model, task, "Changing an outline");
    const PlacedEdge placed(edit, edge);
    Tree* primitives = nullptr;
    for (std::size_t part = 0; part < placed.faces.parts.size(); ++part) {
        std::vector<std::uint32_t> pairs = placed.othersIn(part);
        const std::vector<std::uint32_t> added = isOutlined ? placed.sidesIn(part) : std::vector<std::uint32_t>();
        pairs.insert(pairs.end(), added.begin(), added.end());
        if (pairs.size() == placed.faces.parts[part].primitive->outlinePairs.size())
            continue;
        primitives = primitives ? primitives : &edit.primitivesToChange(placed.use);
        storeOutline(edit, (*primitives)[placed.faces.parts[part].place], placed.faces, part, pairs);
    }
    edit.commit(model);
}

} // namespace osgTessera
