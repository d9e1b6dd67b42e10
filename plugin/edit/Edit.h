#pragma once

#include "document/Asset.h"
#include "edit/Reporter.h"
#include "import/MeshImporter.h"

#include <osgTessera/Model.h>

namespace osgTessera::edit {

using document::at;
using document::Collection;
using document::Error;
using document::indexIn;
using document::Tree;

inline constexpr const char* quadsExtension = "ULTRA_primitive_quads";
inline constexpr const char* outlineExtension = "CESIUM_primitive_outline";
inline constexpr const char* edgeVisibilityExtension = "EXT_mesh_primitive_edge_visibility";

/// For each node, its parent or -1.
std::vector<int> parentsOf(const document::Asset& asset);

/// Those that its MSFT_lod names.
Nodes lowerLevelsOf(const document::Asset& asset, int node);

/// The nodes and all below them, each once.
Nodes subtreesOf(const document::Asset& asset, const Nodes& nodes);

/// Those of its variants too; -1 is the default one.
std::set<int> materialsOf(const Tree& mesh);

/// A mesh, and those of the nodes that draw it which an edit is for.
struct MeshUse {
    int mesh;
    Nodes nodes;
};

/// One of a mesh's primitives that has something to draw.
struct Part {
    int place; ///< among the file's primitives
    const scene::Primitive* primitive;
    std::string name; ///< for messages
};

/// One change to a model, which takes effect only on commit(). Data is read from the model as it was.
class Edit {
public:
    Edit(const Model& model, const Task& task, std::string step, bool needsImages = false);

    Nodes subtrees(const Nodes& nodes) const { return subtreesOf(asset, nodes); }
    std::vector<MeshUse> meshesOf(const Nodes& nodes) const;

    const document::Document& source();
    const import::ImportedMesh& imported(int mesh);
    std::vector<Part> partsOf(int mesh);
    /// An attribute's elements, as floats.
    std::vector<float> floatsOf(int accessor);

    /// The primitives to change: the mesh's own, or a copy's if other nodes draw it too. Call it once for each use.
    Tree& primitivesToChange(const MeshUse& use);

    /// Is given a material's index, or -1 for the default one, and a copy of its JSON to change.
    using MaterialChange = std::function<void(int index, Tree& material)>;
    /// Changes the materials that the nodes draw with, or copies of those that other nodes use too.
    void changeMaterials(const Nodes& nodes, const MaterialChange& change);

    /// Gives a Draco primitive's vertices plain accessors. It then needs setFaces(), unless it has a fallback.
    void decompress(Tree& primitive);
    /// With no pairs, it removes the extension.
    void setOutline(Tree& primitive, mesh::Indices pairs);
    /// Makes a primitive a list of these quads, or else of these triangles.
    void setFaces(Tree& primitive, mesh::Indices quads, mesh::Indices triangles);
    void removeDisplacement(Tree& material);

    void commit(Model& model);

    document::Asset asset;
    Reporter reporter;

private:
    Model _original;
    bool _needsImages;
    document::Warnings _ofDrawing;
    std::unique_ptr<const document::Document> _source;
    std::optional<import::MeshImporter> _meshes;
    import::BufferPool _pool;
    std::vector<std::size_t> _meshUsers;
};

/// The first of a primitive's extensions that may number its faces or vertices in a way that we do not know.
std::optional<std::string> unknownExtensionOf(const Tree& primitive);

} // namespace osgTessera::edit
