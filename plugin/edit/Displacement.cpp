#include <osgTessera/Authoring.h>

#include "document/AddObjects.h"
#include "edit/Edit.h"
#include "image/Pixels.h"

namespace osgTessera {
namespace {

using namespace edit;

/// The nodes whose meshes a height map can be laid on.
Nodes withUvs(Edit& edit, const Nodes& nodes, double height) {
    Nodes kept;
    for (const MeshUse& use : edit.meshesOf(nodes)) {
        bool hasUvs = false;
        osg::BoundingBox bounds;
        for (const Part& part : edit.partsOf(use.mesh)) {
            const scene::VertexArrays& vertices = part.primitive->geometry.vertices;
            if (part.primitive->hasFaces() && !vertices.uvs[0])
                edit.reporter.warnings.add("{}: has no TEXCOORD_0, so it is not displaced", part.name);
            hasUvs = hasUvs || (part.primitive->hasFaces() && vertices.uvs[0]);
            for (const osg::Vec3f& position : *vertices.positions)
                bounds.expandBy(position);
        }
        if (hasUvs)
            kept.insert(kept.end(), use.nodes.begin(), use.nodes.end());
        if (hasUvs && std::abs(height) > bounds.radius() / 2)
            edit.reporter.warnings.add("meshes[{}]: a height of {} is a lot for a mesh {:.3g} across", use.mesh, height,
                                       2 * bounds.radius());
    }
    if (kept.empty())
        throw Error("meshes: none has texture coordinates (TEXCOORD_0), which a height map needs");
    return kept;
}

} // namespace

void addDisplacement(Model& model, const Nodes& nodes, const std::filesystem::path& image, double height,
                     const Task& task) {
    if (!(std::abs(height) <= FLT_MAX))
        throw Error("the height must be a number, not {}", height);
    Edit edit(model, task, "Attaching a height map");
    const int source = naming(image, [&] {
        const document::Bytes file = document::copyOf(document::mapFile(image));
        if (image::isDds(file.data))
            throw Error("a height map must be PNG or JPEG, not DDS");
        image::decodePixels(file.data);
        return document::addImage(edit.asset, file);
    });
    // Materials that wrap their colours alike share a texture, which wraps the heights in the same way.
    std::map<int, int> textures;
    edit.changeMaterials(withUvs(edit, edit.subtrees(nodes), height), [&](int, Tree& material) {
        const int color = indexIn(at(material, "pbrMetallicRoughness", "baseColorTexture", "index"));
        const int sampler = color < 0 ? -1 : indexIn(at(edit.asset.get(Collection::Textures, color), "sampler"));
        if (!textures.contains(sampler))
            textures[sampler] = document::addTexture(edit.asset, {&source, 1}, sampler);
        edit.asset.eraseExtension(material, "ULTRA_material_displacement");
        edit.asset.setExtension(material, "KHR_materials_displacement",
                                {{"displacementGeometryTexture", {{"index", textures[sampler]}}},
                                 {"displacementGeometryFactor", height},
                                 {"displacementGeometryOffset", 0.0}});
    });
    edit.commit(model);
}

void removeDisplacement(Model& model, const Nodes& nodes, const Task& task) {
    Edit edit(model, task, "Removing height maps");
    edit.changeMaterials(edit.subtrees(nodes), [&edit](int, Tree& material) { edit.removeDisplacement(material); });
    edit.commit(model);
}

} // namespace osgTessera
