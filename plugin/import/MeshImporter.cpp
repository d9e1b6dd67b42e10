#include "import/MeshImporter.h"

#include "import/FaceExtensions.h"
#include "import/ImportDeformation.h"
#include "import/ImportMaterial.h"

#include <set>

namespace osgTessera::import {
namespace {

using document::Collection;
using document::Error;
using document::extensionOf;
using document::itemsOf;
using document::memberOf;

void warnOfMissingUvs(const scene::Primitive& primitive, const std::function<void(const std::string&)>& warn) {
    const scene::MaterialParameters& material = primitive.material->parameters();
    for (const scene::TextureMaps* maps : {&material.maps, &material.packedMaps}) {
        for (const scene::TextureMap& map : *maps) {
            if (map.texture && map.uvSet >= surface::maximumUvSets)
                warn(fmt::format("a texture needs TEXCOORD_{}, and only {} sets are read; it is drawn without it",
                                 map.uvSet, surface::maximumUvSets));
            else if (map.texture && !primitive.geometry.vertices.uvs[map.uvSet])
                warn(fmt::format("a texture needs TEXCOORD_{}, which is missing; it is drawn without it", map.uvSet));
        }
    }
}

} // namespace

std::size_t ImportedMesh::placeOf(std::size_t drawn) const {
    for (const std::size_t each : skipped)
        drawn += each <= drawn ? 1 : 0;
    return drawn;
}

std::optional<Region> ImportedMesh::drawnPartOf(const std::optional<Region>& region) const {
    if (!region)
        return {};
    Region drawn(mesh->primitives().size());
    for (std::size_t i = 0; i < drawn.size() && placeOf(i) < region->size(); ++i)
        drawn[i] = (*region)[placeOf(i)];
    return drawn;
}

MeshImporter::MeshImporter(const document::Document& document, bool skipImages, document::Warnings& warnings)
    : _document(document), _warnings(warnings), _arrays(document),
      _materials(document.all(Collection::Materials).size() + 1), _meshes(document.all(Collection::Meshes).size()) {
    if (!skipImages)
        _textures.emplace(document, warnings);
    std::set<std::string> taken{""};
    for (const document::Json& variant :
         itemsOf(memberOf(extensionOf(document.root(), "KHR_materials_variants"), "variants"))) {
        const std::string name = document::stringOf(memberOf(variant, "name"));
        _variantNames.push_back(taken.insert(name).second ? name : fmt::format("{}#{}", name, _variantNames.size()));
    }
}

const ImportedMesh& MeshImporter::mesh(int index, BufferPool& pool) {
    return _meshes[index].get([&] { return importMesh(index, pool); });
}

void MeshImporter::takeOver(const Imported& parts) {
    setValues(_meshes, parts.meshes);
    setValues(_materials, parts.materials, -1);
    if (_textures)
        _textures->takeOver(parts.images);
}

Imported MeshImporter::made() const {
    return {madeValues(_meshes), madeValues(_materials, -1), _textures ? _textures->made() : ImportedImages()};
}

ImportedMesh MeshImporter::importMesh(int index, BufferPool& pool) {
    tinygltf::Mesh source = _document.mesh(index);
    const auto json = document::itemsOf(memberOf(_document.all(Collection::Meshes)[index], "primitives"));
    ImportedMesh result{nullptr, index, std::move(source.name), {}};
    std::vector<scene::Primitive> primitives;
    primitives.reserve(source.primitives.size());
    std::size_t targetCount = 0;
    for (const tinygltf::Primitive& each : source.primitives)
        targetCount = std::max(targetCount, each.targets.size());
    // Primitives often index one set of vertices.
    std::map<std::pair<std::map<std::string, int>, std::vector<std::map<std::string, int>>>,
             std::shared_ptr<const surface::Deformation>>
        deformations;
    for (std::size_t i = 0; i < source.primitives.size(); ++i) {
        const auto named = [&](std::string_view text) {
            return fmt::format("meshes[{}].primitives[{}]: {}", index, i, text);
        };
        const Warn warn = [&](const std::string& text) { _warnings.add("{}", named(text)); };
        try {
            const tinygltf::Primitive& stated = source.primitives[i];
            std::optional<scene::Primitive> primitive = importPrimitive(stated, json[i], pool, warn);
            if (primitive && (!stated.targets.empty() || stated.attributes.contains("JOINTS_0"))) {
                auto& deformation = deformations[{stated.attributes, stated.targets}];
                deformation =
                    deformation ? deformation : importDeformation(stated, targetCount, *primitive, _arrays, warn);
                primitive->geometry.vertices.deformation = deformation;
            }
            if (primitive)
                primitives.push_back(std::move(*primitive));
            else
                result.skipped.push_back(i);
        } catch (const Error& error) {
            throw Error("{}", named(error.what()));
        }
    }
    result.mesh = new scene::Mesh(std::move(primitives), _document.outsideBuffer());
    return result;
}

std::optional<scene::Primitive> MeshImporter::importPrimitive(const tinygltf::Primitive& source,
                                                              const document::Json& json, BufferPool& pool,
                                                              const Warn& warn) {
    scene::Primitive primitive;
    const scene::VertexArrays& vertices = primitive.geometry.vertices = importVertices(source, pool);
    if (!vertices.positions || vertices.positions->empty()) {
        warn("has no POSITION values, and is skipped");
        return {};
    }
    primitive.geometry.elements = importElements(source, vertices.positions->size(), pool);
    const unsigned count = primitive.elements().getNumIndices();
    const unsigned corners = primitive.hasFaces() ? 3 : source.mode == TINYGLTF_MODE_POINTS ? 1 : 2;
    if (count < corners) {
        warn(fmt::format("{} vertices are too few for mode {}, so it is skipped", count, source.mode));
        return {};
    }
    if ((source.mode == TINYGLTF_MODE_TRIANGLES || source.mode == TINYGLTF_MODE_LINE) && count % corners != 0) {
        warn(fmt::format("{} vertices are not a multiple of {}; the rest are not drawn", count, corners));
        // OSG's functors would read past the end for the missing corners.
        const osg::ref_ptr<osg::DrawElementsUInt> whole = new osg::DrawElementsUInt(primitive.elements().getMode());
        for (unsigned i = 0; i < count - count % corners; ++i)
            whole->push_back(primitive.elements().index(i));
        _arrays.charge(source.attributes.at("POSITION"), count, sizeof(GLuint));
        pool.place(*whole);
        primitive.geometry.elements = whole;
    }

    primitive.hasTranslucentColors = vertices.hasTranslucentColors();
    primitive.material = material(source.material);
    warnOfMissingUvs(primitive, warn);
    if (const document::Json& extensions = memberOf(json, "extensions"); extensions.IsObject()) {
        readFaceExtensions(extensions, _arrays, primitive, warn);
        // Primitives can share their accessors, but each has its own quads and outlined vertices.
        _arrays.charge(source.attributes.at("POSITION"), count,
                       primitive.isOutlined()    ? 32
                       : primitive.quads.empty() ? 0
                                                 : 4);
        readVariants(memberOf(memberOf(extensions, "KHR_materials_variants"), "mappings"), primitive, warn);
    }
    return primitive;
}

const osg::ref_ptr<scene::Material>& MeshImporter::material(int index) {
    return _materials[index + 1].get(
        [&] { return importMaterial(_document, index, _textures ? &*_textures : nullptr); });
}

void MeshImporter::readVariants(const document::Json& mappings, scene::Primitive& primitive, const Warn& warn) {
    for (const document::Json& mapping : itemsOf(mappings)) {
        for (const document::Json& variant : itemsOf(memberOf(mapping, "variants"))) {
            if (variant.GetUint() >= _variantNames.size()) {
                warn(fmt::format("it names variant {}, but the file has {}", variant.GetUint(), _variantNames.size()));
                continue;
            }
            const int index = memberOf(mapping, "material").GetInt();
            _arrays.charge(Collection::Materials, index, _variantNames[variant.GetUint()].size(), 1);
            primitive.variants.emplace_back(_variantNames[variant.GetUint()], material(index));
        }
    }
}

scene::VertexArrays MeshImporter::importVertices(const tinygltf::Primitive& source, BufferPool& pool) {
    scene::VertexArrays vertices;
    const auto read = [&]<typename Array>(const std::string& name, osg::ref_ptr<Array>& array) {
        const auto found = source.attributes.find(name);
        if (found == source.attributes.end())
            return;
        array = _arrays.floats<Array>(found->second, pool, name == "COLOR_0");
        if (vertices.positions && array->size() != vertices.positions->size())
            throw Error("{} (accessors[{}]) has {} elements, but POSITION has {}", name, found->second, array->size(),
                        vertices.positions->size());
    };
    scene::VertexArrays::forEach(vertices, read);
    if (vertices.positions && !_arrays.isFinite(source.attributes.at("POSITION")))
        throw Error("POSITION (accessors[{}]) holds NaN or infinity", source.attributes.at("POSITION"));
    return vertices;
}

osg::ref_ptr<osg::PrimitiveSet> MeshImporter::importElements(const tinygltf::Primitive& source, std::size_t vertexCount,
                                                             BufferPool& pool) {
    // glTF's modes are GL's.
    const auto mode = static_cast<GLenum>(_document.isInDraco(source.indices) ? GL_TRIANGLES : source.mode);
    if (source.indices < 0)
        return new osg::DrawArrays(mode, 0, static_cast<GLsizei>(vertexCount));
    const auto [elements, greatest] = _arrays.elements(source.indices, mode, vertexCount, pool);
    if (greatest >= vertexCount)
        throw Error("index {} in accessors[{}] is past the {} vertices", greatest, source.indices, vertexCount);
    return elements;
}

} // namespace osgTessera::import
