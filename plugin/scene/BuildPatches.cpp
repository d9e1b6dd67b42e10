#include "scene/BuildPatches.h"

#include "mesh/Outline.h"
#include "mesh/Weld.h"

namespace osgTessera::scene {
namespace {

/// The layout that shaders/patch.tesc reads.
std::vector<render::PatchOutline> outlinesOf(const Primitive& primitive, const mesh::FaceList& faces) {
    if (primitive.outlinePairs.empty())
        return {};
    const mesh::Outline outline(primitive.positions(), primitive.triangles(), primitive.outlinePairs);
    std::vector<render::PatchOutline> records(faces.indices.size() / faces.corners);
    for (std::size_t face = 0; face < records.size(); ++face) {
        const mesh::Indices corner = faces.indices.subspan(face * faces.corners, faces.corners);
        if (faces.corners == 3) {
            const std::array<mesh::EdgeCoordinates, 3> coordinates = outline.coordinates(corner.first<3>());
            for (std::size_t i = 0; i < 3; ++i)
                records[face][i] = std::bit_cast<std::uint32_t>(coordinates[i]);
        } else {
            const auto flag = [&](std::size_t from, std::size_t to) -> std::uint8_t {
                return outline.hasEdge(corner[from], corner[to]) ? 255 : 0;
            };
            const mesh::EdgeCoordinates sides{flag(0, 1), flag(1, 2), flag(2, 3), flag(3, 0)};
            const mesh::EdgeCoordinates diagonals{flag(0, 2), flag(1, 3)};
            records[face] = {std::bit_cast<std::uint32_t>(sides), std::bit_cast<std::uint32_t>(diagonals)};
        }
    }
    return records;
}

} // namespace

std::vector<std::unique_ptr<render::Patches>> buildPatches(std::span<const Primitive> primitives) {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<std::vector<std::uint32_t>> indices(primitives.size());
    std::vector<mesh::FaceList> lists(primitives.size());
    // Primitives often index one shared set of vertices, which is then numbered once.
    std::map<std::pair<const osg::Array*, const osg::Array*>, std::uint32_t> firstVertices;

    for (std::size_t i = 0; i < primitives.size(); ++i) {
        const Primitive& primitive = primitives[i];
        if (!primitive.hasFaces())
            continue;
        const VertexArrays& arrays = primitive.geometry.vertices;
        const auto [entry, isNew] =
            firstVertices.try_emplace({arrays.positions.get(), arrays.normals.get()}, positions.size());
        if (isNew) {
            positions.insert(positions.end(), primitive.positions().begin(), primitive.positions().end());
            normals.resize(positions.size());
            for (std::size_t vertex = 0; arrays.normals && vertex < arrays.normals->size(); ++vertex) {
                const osg::Vec3f& normal = (*arrays.normals)[vertex];
                normals[entry->second + vertex] = {normal.x(), normal.y(), normal.z()};
            }
        }
        indices[i] = primitive.quads.empty() ? primitive.triangles() : primitive.quads;
        lists[i] = {indices[i], primitive.quads.empty() ? 3U : 4U, entry->second};
    }

    const std::vector<std::uint32_t> welded = mesh::weld(positions);
    const std::vector<std::vector<mesh::EdgeSides>> sides = mesh::findEdgeSides(lists, welded);
    const osg::ref_ptr<render::SurfaceVertices> vertices = new render::SurfaceVertices(positions, normals, welded);

    std::vector<std::unique_ptr<render::Patches>> patches(primitives.size());
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        if (primitives[i].hasFaces())
            patches[i] =
                std::make_unique<render::Patches>(vertices, lists[i], sides[i], outlinesOf(primitives[i], lists[i]));
    }
    return patches;
}

} // namespace osgTessera::scene
