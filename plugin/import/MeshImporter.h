#pragma once

#include "import/ArrayImporter.h"
#include "import/TextureImporter.h"
#include "scene/Mesh.h"

#include <osgTessera/Region.h>

namespace osgTessera::import {

struct ImportedMesh {
    osg::ref_ptr<const scene::Mesh> mesh;
    int index = 0;
    std::string name;
    std::vector<std::size_t> skipped; ///< the file's primitives that have nothing to draw, and so are not in `mesh`

    /// Where one of `mesh`'s primitives is among the file's.
    std::size_t placeOf(std::size_t drawn) const;
    /// From a list for each of the file's primitives, to one for each of `mesh`'s.
    std::optional<Region> drawnPartOf(const std::optional<Region>& region) const;
};

/// What an import made, by glTF index, for a later one to take over.
struct Imported {
    std::map<int, ImportedMesh> meshes;
    std::map<int, osg::ref_ptr<scene::Material>> materials; ///< -1 is the default one
    ImportedImages images;
};

/// Makes each mesh, and each material that one names, once. Safe on any thread.
class MeshImporter {
public:
    MeshImporter(const document::Document& document, bool skipImages, document::Warnings& warnings);

    const ImportedMesh& mesh(int index, BufferPool& pool);

    ArrayImporter& arrays() { return _arrays; }
    /// Those of KHR_materials_variants.
    const std::vector<std::string>& variantNames() const { return _variantNames; }

    /// Before anything is asked for.
    const std::optional<TextureImporter>& textures() const { return _textures; }

    void takeOver(const Imported& parts);
    Imported made() const;

private:
    using Warn = std::function<void(const std::string&)>;

    ImportedMesh importMesh(int index, BufferPool& pool);
    std::optional<scene::Primitive> importPrimitive(const tinygltf::Primitive& source, const document::Json& json,
                                                    BufferPool& pool, const Warn& warn);
    const osg::ref_ptr<scene::Material>& material(int index);
    void readVariants(const document::Json& mappings, scene::Primitive& primitive, const Warn& warn);
    scene::VertexArrays importVertices(const tinygltf::Primitive& source, BufferPool& pool);
    osg::ref_ptr<osg::PrimitiveSet> importElements(const tinygltf::Primitive& source, std::size_t vertexCount,
                                                   BufferPool& pool);

    const document::Document& _document;
    document::Warnings& _warnings;
    ArrayImporter _arrays;
    std::optional<TextureImporter> _textures;
    std::vector<std::string> _variantNames;
    std::vector<document::Lazy<osg::ref_ptr<scene::Material>>> _materials; ///< the default material, then the file's
    std::vector<document::Lazy<ImportedMesh>> _meshes;
};

} // namespace osgTessera::import
