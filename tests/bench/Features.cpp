#include "bench/Features.h"
#include "support/Harness.h"
#include "support/ImageFiles.h"
#include "support/Rigs.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <numeric>
#include <utility>

namespace bench {
namespace {

using namespace fixtures;

unsigned sideFor(int cells) {
    return static_cast<unsigned>(std::sqrt(cells));
}

glm::vec3 lot(int i, int count) {
    const auto side = static_cast<int>(sideFor(count));
    return 3.0f * glm::vec3(i % side, i / side, 0);
}

Shape ringOf(int triangles) {
    return torus(sideFor(triangles), sideFor(triangles) / 2);
}

Shape hut() {
    return box().withoutOutline();
}

/// `count` nodes, each given to `finish` with its number.
GltfBuilder crowdOf(int count, const Shape& shape, const std::function<void(GltfBuilder&, int)>& finish) {
    GltfBuilder gltf;
    for (int i = 0; i < count; ++i) {
        const glm::vec3 at = lot(i, count);
        finish(gltf, gltf.addRootNode({{"name", "part " + std::to_string(i)},
                                       {"mesh", gltf.addMesh({shape})},
                                       {"translation", {at.x, at.y, at.z}}}));
    }
    return gltf;
}

std::vector<Shape> village(int count, const Shape& house) {
    std::vector<Shape> houses(count);
    for (int i = 0; i < count; ++i)
        houses[i] = house.placed(lot(i, count), 1);
    return houses;
}

/// As converters write a model with many materials.
GltfBuilder sharingVertices(int count) {
    Shape ring = ringOf(100 * count);
    const std::vector<std::uint32_t> triangles = std::exchange(ring.triangles, {});
    GltfBuilder gltf = modelOf({ring.withoutQuads()});
    const Json attributes = std::exchange(gltf.json["meshes"][0]["primitives"], {})[0]["attributes"];
    for (auto first = triangles.begin(); triangles.end() - first >= 300; first += 300) {
        const Json extensions{{"ULTRA_primitive_quads", Json::object()},
                              {"CESIUM_primitive_outline", {{"indices", gltf.addIndices({first, first + 2})}}}};
        gltf.json["meshes"][0]["primitives"].push_back({{"attributes", attributes},
                                                        {"indices", gltf.addIndices({first, first + 300})},
                                                        {"extensions", extensions}});
    }
    return gltf;
}

GltfBuilder outlinedTile(int count) {
    Shape all;
    for (const Shape& house : village(count, box())) {
        for (auto corner = house.positions.begin(); corner != house.positions.end(); corner += 4)
            all.addPolygon({corner, corner + 4});
    }
    return modelOf({all});
}

Json bumpy(GltfBuilder& gltf, unsigned size, float studs) {
    const Painter normals = [studs](glm::vec2 at) { return glm::vec4(0.5f + 0.5f * studNormal(at, studs), 1); };
    const Painter roughness = [studs](glm::vec2 at) { return glm::vec4(0, glm::fract(at * studs), 1); };
    return {{"normalTexture", gltf.addTexture(pngFile(size, size, normals, false))},
            {"pbrMetallicRoughness",
             {{"metallicRoughnessTexture", gltf.addTexture(pngFile(size, size, roughness, false))}}}};
}

GltfBuilder manyMaterials(int count) {
    return crowdOf(count, plane().withoutQuads(), [](GltfBuilder& gltf, int node) {
        const int material = gltf.add("materials", bumpy(gltf, 32, 1 + 0.001f * static_cast<float>(node)));
        gltf.json["meshes"].back()["primitives"][0]["material"] = material;
    });
}

GltfBuilder largeMaps(int texels) {
    GltfBuilder gltf;
    gltf.addModel({ringOf(2000).withoutQuads()}, bumpy(gltf, sideFor(texels), 19));
    return gltf;
}

GltfBuilder largeHeights(int texels) {
    GltfBuilder gltf;
    const std::string heights = heightPng(sideFor(texels), [](glm::vec2 at) { return hills(at); });
    gltf.addModel({ringOf(2000)}, gltf.displaced(Json::object(), heights, 0.2f));
    return gltf;
}

GltfBuilder compressed(int triangles) {
    const Shape ring = ringOf(triangles);
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(ring.triangles.size() / 3));
    for (const auto& [type, values] : {std::pair(draco::GeometryAttribute::POSITION, &ring.positions),
                                       std::pair(draco::GeometryAttribute::NORMAL, &ring.normals)}) {
        const int attribute = builder.AddAttribute(type, 3, draco::DT_FLOAT32);
        for (std::size_t i = 0; i < ring.triangles.size(); i += 3)
            builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(i / 3), &(*values)[ring.triangles[i]],
                                              &(*values)[ring.triangles[i + 1]], &(*values)[ring.triangles[i + 2]]);
    }
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::NORMAL, 10);
    draco::EncoderBuffer stream;
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &stream).ok())
        throw std::runtime_error("Draco did not encode");

    GltfBuilder gltf;
    const Json vectors{{"componentType", 5126}, {"count", ring.positions.size()}, {"type", "VEC3"}};
    gltf.json["accessors"] = {
        vectors, vectors, {{"componentType", 5125}, {"count", ring.triangles.size()}, {"type", "SCALAR"}}};
    const Json attributes{{"POSITION", 0}, {"NORMAL", 1}};
    Json primitive{{"attributes", attributes}, {"indices", 2}};
    primitive["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", gltf.addView({stream.data(), stream.size()})}, {"attributes", attributes}};
    gltf.addRootNode({{"mesh", gltf.add("meshes", {{"primitives", {primitive}}})}});
    return gltf;
}

GltfBuilder movers(int count) {
    return crowdOf(count, hut(), [](GltfBuilder& gltf, int node) {
        addChannel(gltf, "pulse", node, "scale", {0, 1, 2}, {1, 1, 1, 0.5f, 0.5f, 0.5f, 1, 1, 1});
    });
}

GltfBuilder longClip(int keys) {
    GltfBuilder gltf = modelOf({hut()});
    std::vector<float> times(keys);
    std::iota(times.begin(), times.end(), 0.0f);
    std::vector<float> places(3 * times.size());
    std::ranges::generate(places, [angle = 0.0f]() mutable { return std::sin(angle += 0.1f); });
    addChannel(gltf, "wander", 0, "translation", times, places, "STEP");
    return gltf;
}

GltfBuilder characters(int count, const Shape& body) {
    return crowdOf(count, body, [&body](GltfBuilder& gltf, int node) {
        addSkin(gltf, node, {body});
        gltf.json["nodes"].back()["translation"] = gltf.json["nodes"][node]["translation"];
    });
}

GltfBuilder face(int targets) {
    const Shape head = sphere(48, 32).withoutQuads();
    GltfBuilder gltf = modelOf({head});
    for (int i = 0; i < targets; ++i) {
        const int offsets = gltf.addAccessor(head.placed({}, 0.001f * static_cast<float>(i)).positions, "VEC3");
        gltf.json["meshes"][0]["primitives"][0]["targets"].push_back({{"POSITION", offsets}});
        gltf.json["meshes"][0]["weights"].push_back(i % 10 == 0 ? 0.1 : 0);
    }
    return gltf;
}

GltfBuilder instanced(int count) {
    GltfBuilder gltf = modelOf({hut()});
    std::vector<glm::vec3> places(count);
    for (int i = 0; i < count; ++i)
        places[i] = lot(i, count);
    addInstances(gltf, 0, places);
    return gltf;
}

} // namespace

std::vector<Feature> features() {
    const auto plain = [](GltfBuilder&, int) {};
    return {
        {"Triangles", 150'000, [](int count) { return modelOf({ringOf(count).withoutQuads()}); }, {"--quads"}},
        {"Draco triangles", 150'000, compressed, {"--outlines", "30"}},
        {"Triangles as quads",
         150'000,
         [](int count) { return modelOf({ringOf(count)}); },
         {"--set", "level=2", "--bake"}},
        {"Outlined houses", 3000, outlinedTile, {"--outlines", "30"}},
        {"Nodes", 3000, [plain](int count) { return crowdOf(count, hut(), plain); }, {"--quads", "--outlines", "30"}},
        {"Nodes with quads", 300, [plain](int count) { return crowdOf(count, ringOf(150), plain); }, {"--bake"}},
        {"Primitives in a mesh",
         1000,
         [](int count) { return modelOf(village(count, hut())); },
         {"--quads", "--outlines", "30"}},
        {"Outlined primitives on shared vertices", 300, sharingVertices, {"--outlines", "1"}},
        {"Textured materials", 300, manyMaterials, {"--pack", "png"}},
        {"Texels in two maps", 1'000'000, largeMaps, {"--pack", "dds"}},
        {"Texels of height", 1'000'000, largeHeights, {"--bake"}},
        {"Instances", 10'000, instanced, {}},
        {"Animated nodes", 1000, movers, {}},
        {"Keys", 50'000, longClip, {}},
        {"Skinned characters",
         100,
         [](int count) { return characters(count, sphere(24, 12).withoutQuads()); },
         {"--set", "tessellation=uniform", "--bake"}},
        {"Skinned characters with quads", 30, [](int count) { return characters(count, sphere(24, 12)); }, {"--bake"}},
        {"Morph targets", 50, face, {"--set", "tessellation=uniform", "--bake"}},
    };
}

} // namespace bench
