#include "surface/VertexTable.h"

#include "mesh/Outline.h"

#include <cstring>
#include <optional>

namespace osgTessera::surface {
namespace {

VertexLayout layoutOf(const PrimitiveInput& input) {
    VertexLayout layout;
    int freeUv = 3;
    for (std::size_t set = 0; set < maximumUvSets; ++set) {
        if (input.uvs[set].empty())
            continue;
        layout.uvs[set] = freeUv != 0 ? freeUv : layout.addSlot();
        freeUv = layout.uvs[set] % 4 == 0 ? layout.uvs[set] + 2 : 0;
    }
    layout.tangent = input.tangents.empty() ? 0 : layout.addSlot();
    layout.color = input.colors.empty() ? 0 : layout.addSlot();
    layout.edges = input.isOutlined ? layout.addSlot() : 0;
    layout.marks = layout.edges != 0 && input.corners() == 4 ? layout.addSlot() : 0;
    return layout;
}

template <typename Value>
void put(vec4* vertex, int offset, const Value& value) {
    std::memcpy(reinterpret_cast<float*>(vertex) + offset, &value, sizeof value);
}

/// Writes the edge coordinates of one face, whose vertices are its own.
void putOutline(const mesh::Outline& outline, mesh::Indices face, const VertexLayout& layout, vec4* vertices) {
    if (face.size() == 3) {
        for (const mesh::EdgeCoordinates& each : outline.coordinates(face.first<3>())) {
            put(vertices, layout.edges, vec4(each[0], each[1], each[2], each[3]) / 255.0f);
            vertices += layout.slots;
        }
        return;
    }
    const auto has = [&](std::size_t from, std::size_t to) { return outline.hasEdge(face[from], face[to]); };
    for (const vec2 at : {vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 1)}) {
        put(vertices, layout.edges,
            vec4(has(0, 1), has(1, 2), has(2, 3), has(3, 0)) * vec4(at.y, 1 - at.x, 1 - at.y, at.x));
        put(vertices, layout.marks, vec2(has(0, 2), has(1, 3)) * vec2(at.x - at.y, at.x + at.y - 1));
        vertices += layout.slots;
    }
}

} // namespace

void fillVertexTable(const PrimitiveInput& input, mesh::Positions weldedPositions, SurfacePrimitive& primitive) {
    const VertexLayout& layout = primitive.layout = layoutOf(input);
    const auto slots = static_cast<std::size_t>(layout.slots);
    const auto addVertex = [&](std::uint32_t source) {
        primitive.vertices.resize(primitive.vertices.size() + slots);
        vec4* vertex = &primitive.vertices[primitive.vertices.size() - slots];
        primitive.sourceVertices.push_back(source);
        put(vertex, 0, weldedPositions[source]);
        if (!input.normals.empty())
            put(vertex, VertexLayout::normal, unitOrZero(input.normals[source]));
        if (layout.tangent != 0)
            put(vertex, layout.tangent, input.tangents[source]);
        if (layout.color != 0)
            put(vertex, layout.color, input.colors[source]);
        for (std::size_t set = 0; set < maximumUvSets; ++set) {
            if (layout.uvs[set] != 0)
                put(vertex, layout.uvs[set], input.uvs[set][source]);
        }
        return static_cast<std::uint32_t>(primitive.vertices.size() / slots - 1);
    };

    // Vertices come in the order of first use. With an outline, no face shares any.
    std::optional<mesh::Outline> outline;
    if (layout.edges != 0)
        outline.emplace(input.positions, input.triangles, input.outlinePairs);
    std::vector<std::uint32_t> numbers(input.positions.size(), mesh::noIndex);
    const auto corners = static_cast<std::size_t>(primitive.corners);
    const std::size_t mostVertices = outline ? input.faces().size() : std::min(input.faces().size(), numbers.size());
    primitive.vertices.reserve(mostVertices * slots);
    primitive.cornerVertices.reserve(input.faces().size());
    primitive.wholeIndices.reserve(primitive.faceCount() * primitive.indicesPerFace());
    for (const std::uint32_t number : primitive.fileFaces) {
        const mesh::Indices face = input.faces().subspan(number * corners, corners);
        for (const std::uint32_t source : face) {
            if (outline || numbers[source] == mesh::noIndex)
                numbers[source] = addVertex(source);
            primitive.cornerVertices.push_back(numbers[source]);
        }
        const std::uint32_t* corner = &primitive.cornerVertices[primitive.cornerVertices.size() - corners];
        if (outline)
            putOutline(*outline, face, layout, &primitive.vertices[corner[0] * slots]);
        for (std::size_t last = 2; last < corners; ++last) {
            for (const std::uint32_t index : {corner[0], corner[last - 1], corner[last]})
                primitive.wholeIndices.push_back(index);
        }
    }
}

} // namespace osgTessera::surface
