#include "export/ExportVertexData.h"

#include "document/AddObjects.h"
#include "export/ClassicLook.h"
#include "mesh/EdgeTable.h"

namespace osgTessera::exporting {
namespace {

/// Two bits for each side of each triangle. An edge that faces share is given in full by the first of them.
std::vector<float> visibilityOf(const scene::Primitive& primitive) {
    mesh::EdgeTable edges((primitive.outlinePairs.size() + primitive.silhouettePairs.size()) / 2);
    std::vector<unsigned> codes;
    for (const auto& [pairs, code] :
         {std::pair(&primitive.outlinePairs, 2U), std::pair(&primitive.silhouettePairs, 1U)}) {
        for (std::size_t i = 0; i < pairs->size(); i += 2)
            edges.add((*pairs)[i], (*pairs)[i + 1]);
        codes.resize(edges.edges().size(), code);
    }
    std::vector<float> bytes((3 * primitive.triangleCount() + 3) / 4);
    for (std::size_t side = 0; side < 3 * primitive.triangleCount(); ++side) {
        const auto [from, to] = primitive.side(side);
        if (const std::uint32_t edge = edges.find(from, to); edge != mesh::noIndex) {
            bytes[side / 4] += static_cast<float>(codes[edge] << 2 * (side % 4));
            codes[edge] = codes[edge] >= 2 ? 3 : 0;
        }
    }
    return bytes;
}

} // namespace

Tree exportDeformation(Export& out, const surface::Deformation& deformation) {
    const auto add = [&](const document::ElementType& type, const auto& texelOf) {
        std::vector<float> values;
        for (int vertex = 0; vertex < deformation.vertexCount; ++vertex)
            values.insert(values.end(), &texelOf(vertex).x, &texelOf(vertex).x + type.components);
        return document::addAttribute(out.asset, values, type);
    };
    Tree json = Tree::object();
    for (std::size_t texel = 0; std::cmp_less(texel, 2 * deformation.influenceSets); ++texel) {
        const bool isJoints = texel % 2 == 0;
        json["attributes"][fmt::format("{}_{}", isJoints ? "JOINTS" : "WEIGHTS", texel / 2)] =
            add({4, isJoints ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT : TINYGLTF_COMPONENT_TYPE_FLOAT},
                [&](int vertex) -> const glm::vec4& { return deformation.influencesOf(vertex)[texel]; });
    }
    for (std::size_t target = 0; target < deformation.targetBoxes.size(); ++target) {
        for (int part = 0; part < deformation.targetParts; ++part)
            json["targets"][target][std::array{"POSITION", "NORMAL", "TANGENT"}[part]] =
                add({.components = 3, .hasBounds = part == 0},
                    [&](int vertex) -> const glm::vec4& { return deformation.offsetOf(target, vertex, part); });
    }
    return json;
}

void exportOutline(Export& out, const scene::Primitive& primitive, Tree& json) {
    if (!primitive.isOutlined())
        return;
    if (primitive.silhouettePairs.empty() && !primitive.outlineColor)
        return out.asset.setExtension(json, "CESIUM_primitive_outline",
                                      {{"indices", document::addIndices(out.asset, primitive.outlinePairs, false)}});
    Tree extension{{"visibility", document::addAttribute(out.asset, visibilityOf(primitive),
                                                         {.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE,
                                                          .isOfVertices = false})}};
    if (const std::optional<std::uint32_t> color = primitive.outlineColor) {
        const osg::Vec4f linear =
            linearColor(osg::Vec4f(*color >> 24, *color >> 16 & 255, *color >> 8 & 255, *color & 255) / 255);
        extension["material"] =
            out.addOnce(Collection::Materials, {{"pbrMetallicRoughness", {{"baseColorFactor", linear._v}}}});
    }
    out.asset.setExtension(json, "EXT_mesh_primitive_edge_visibility", std::move(extension));
}

} // namespace osgTessera::exporting
