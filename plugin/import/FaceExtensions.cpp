#include "import/FaceExtensions.h"

#include "mesh/Quads.h"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace osgTessera::import {
namespace {

using document::Error;
using document::Json;
using document::memberOf;

std::vector<std::uint32_t> explicitQuads(int accessor, ArrayImporter& arrays, std::size_t vertexCount) {
    std::vector<std::uint32_t> quads = arrays.indices(accessor);
    if (quads.empty() || quads.size() % 4 != 0)
        throw Error("{} quad indices are not a positive multiple of 4", quads.size());
    if (const std::uint32_t greatest = std::ranges::max(quads); greatest >= vertexCount)
        throw Error("quad index {} is past the {} vertices", greatest, vertexCount);
    return quads;
}

std::vector<std::uint32_t> pairedQuads(const scene::Primitive& primitive) {
    const osg::PrimitiveSet& elements = primitive.elements();
    if (elements.getNumIndices() % 6 != 0)
        throw Error("quads need a multiple of 6 {}, not {}", elements.getDrawElements() ? "indices" : "vertices",
                    elements.getNumIndices());
    const std::vector<std::uint32_t> triangles = primitive.triangles();
    std::vector<std::uint32_t> quads;
    quads.reserve(triangles.size() / 6 * 4);
    for (std::size_t first = 0; first < triangles.size(); first += 6) {
        const auto quad = mesh::quadOf(mesh::Indices(triangles).subspan(first).first<6>(), primitive.positions());
        if (!quad)
            throw Error("triangles {} and {} share no edge, so they are no quad", first / 3, first / 3 + 1);
        quads.insert(quads.end(), quad->begin(), quad->end());
    }
    return quads;
}

std::vector<std::uint32_t> readQuads(const Json& extension, ArrayImporter& arrays, const scene::Primitive& primitive) {
    if (primitive.elements().getMode() != GL_TRIANGLES)
        throw Error("quads need mode 4 (TRIANGLES), not {}", primitive.elements().getMode());
    const Json& accessor = memberOf(extension, "indices");
    return accessor.IsInt() ? explicitQuads(accessor.GetInt(), arrays, primitive.positions().size())
                            : pairedQuads(primitive);
}

std::vector<std::uint32_t> readOutline(const Json& extension, ArrayImporter& arrays, const scene::Primitive& primitive,
                                       const std::function<void(const std::string&)>& warn) {
    if (!primitive.hasFaces())
        throw Error("an outline needs triangles, not mode {}", primitive.elements().getMode());
    std::vector<std::uint32_t> pairs = arrays.indices(memberOf(extension, "indices").GetInt());
    if (pairs.size() % 2 != 0)
        warn(fmt::format("the outline has an odd count of {} indices; the last is skipped", pairs.size()));

    const std::size_t vertexCount = primitive.positions().size();
    std::size_t kept = 0;
    std::uint32_t greatest = 0;
    for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
        greatest = std::max({greatest, pairs[i], pairs[i + 1]});
        if (pairs[i] < vertexCount && pairs[i + 1] < vertexCount) {
            pairs[kept++] = pairs[i];
            pairs[kept++] = pairs[i + 1];
        }
    }
    if (const std::size_t skipped = pairs.size() / 2 - kept / 2; skipped > 0)
        warn(fmt::format("outline index {} is past the {} vertices; {} skipped", greatest, vertexCount,
                         skipped == 1 ? "its pair is" : fmt::format("{} such pairs are", skipped)));
    pairs.resize(kept);
    return pairs;
}

void readVisibility(int accessor, ArrayImporter& arrays, scene::Primitive& primitive) {
    const std::vector<std::uint32_t> bytes = arrays.indices(accessor);
    const std::size_t edges = 3 * primitive.triangleCount();
    if (bytes.size() < (edges + 3) / 4)
        throw Error("{} bytes of edge visibility are too few for {} triangles", bytes.size(), edges / 3);
    for (std::size_t edge = 0; edge < edges; ++edge) {
        // A hard edge's other faces repeat it with a 3, and the outline reaches those by itself.
        if (const unsigned visibility = bytes[edge / 4] >> 2 * (edge % 4) & 3; visibility == 1 || visibility == 2)
            std::ranges::copy(primitive.side(edge),
                              std::back_inserter(visibility == 1 ? primitive.silhouettePairs : primitive.outlinePairs));
    }
}

void readEdges(const Json& extension, ArrayImporter& arrays, scene::Primitive& primitive) {
    if (!primitive.hasFaces())
        throw Error("edge visibility needs triangles, not mode {}", primitive.elements().getMode());
    if (const Json& accessor = memberOf(extension, "visibility"); accessor.IsInt())
        readVisibility(accessor.GetInt(), arrays, primitive);
    const Json* material = &memberOf(extension, "material");
    for (const Json& line : document::itemsOf(memberOf(extension, "lineStrings"))) {
        // The value that restarts a line is past any vertex.
        const int accessor = memberOf(line, "indices").GetInt();
        const int size = tinygltf::GetComponentSizeInBytes(arrays.source().accessor(accessor).componentType);
        const std::size_t end = std::min(primitive.positions().size(), (std::size_t{1} << 8 * size) - 1);
        const std::vector<std::uint32_t> indices = arrays.indices(accessor);
        for (std::size_t i = 1; i < indices.size(); ++i) {
            if (indices[i - 1] < end && indices[i] < end)
                primitive.outlinePairs.insert(primitive.outlinePairs.end(), {indices[i - 1], indices[i]});
        }
        material = material->IsInt() ? material : &memberOf(line, "material");
    }
    if (material->IsInt()) {
        const std::vector<double> color =
            arrays.source().material(material->GetInt()).pbrMetallicRoughness.baseColorFactor;
        const glm::uvec4 bytes = round(255.0 * convertLinearToSRGB(clamp(glm::make_vec4(color.data()), 0.0, 1.0)));
        primitive.outlineColor = bytes.r << 24 | bytes.g << 16 | bytes.b << 8 | bytes.a;
    }
}

} // namespace

void readFaceExtensions(const Json& extensions, ArrayImporter& arrays, scene::Primitive& primitive,
                        const std::function<void(const std::string&)>& warn) {
    const Json& quads = memberOf(extensions, "ULTRA_primitive_quads");
    const bool hasQuads = quads.IsObject() || memberOf(memberOf(extensions, "ULTRA_triangle_quads"), "quads").IsTrue();
    try {
        if (hasQuads)
            primitive.quads = readQuads(quads, arrays, primitive);
    } catch (const Error& error) {
        warn(fmt::format("{}; it is drawn without quads", error.what()));
    }
    try {
        if (const Json& outline = memberOf(extensions, "CESIUM_primitive_outline"); outline.IsObject())
            primitive.outlinePairs = readOutline(outline, arrays, primitive, warn);
        if (const Json& edges = memberOf(extensions, "EXT_mesh_primitive_edge_visibility"); edges.IsObject())
            readEdges(edges, arrays, primitive);
    } catch (const Error& error) {
        warn(fmt::format("{}; it is drawn without its outline", error.what()));
    }
}

} // namespace osgTessera::import
