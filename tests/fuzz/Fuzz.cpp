// The libFuzzer targets. TESSERA_FUZZ names one, and the last argument is the folder that gets its seeds.
#include "image/Dds.h"
#include "image/Pixels.h"
#include "support/ImageFiles.h"
#include "support/Rigs.h"

#include <osgTessera/Animation.h>
#include <osgTessera/Read.h>

#include <osgUtil/LineSegmentIntersector>

#include <random>
#include <sstream>

using namespace fixtures;
using namespace osgTessera;

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room); // NOLINT

namespace {

std::string_view target() {
    static const char* name = std::getenv("TESSERA_FUZZ");
    return name ? name : "";
}

/// One of nearly everything that is read.
GltfBuilder everything() {
    GltfBuilder gltf;
    Shape shape = plane(2, 2);
    shape.outlineQuads();
    Json material{{"normalTexture", gltf.addTexture(solidPng({0.5, 0.5, 1, 1}))}, {"alphaMode", "MASK"}};
    material["normalTexture"]["extensions"]["KHR_texture_transform"] = {{"scale", {2, 3}}, {"texCoord", 0}};
    material["extensions"]["MSFT_packing_normalRoughnessMetallic"]["normalRoughnessMetallicTexture"] =
        gltf.addTexture(ddsFile({}, 4, 1, [](glm::vec2, unsigned) { return glm::vec4(1); }), {{"wrapS", 33071}});
    gltf.addModel({shape}, gltf.displaced(material, heightPng(4, [](glm::vec2 at) { return at.x; }), 0.5f));
    addSkin(gltf, 0, {shape});
    gltf.addModel({plane().withoutQuads()});
    addInstances(gltf, 3, {{0, 0, 0}, {1, 1, 1}}, {{1, 1, 1}, {-1, 1, 1}});
    addChannel(gltf, "grow", 3, "weights", {0, 1}, {0, 0, 0, 1, 1, 1}, "CUBICSPLINE");
    gltf.json["meshes"][1]["primitives"][0]["targets"].push_back(
        {{"POSITION", gltf.json["meshes"][1]["primitives"][0]["attributes"]["NORMAL"]}});
    gltf.json["meshes"][1]["primitives"][0]["extensions"] = Json::parse(R"({
        "KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}})");
    const int edges = gltf.addAccessor(std::vector<std::uint8_t>{0x9A, 0x06}, "SCALAR", 5121);
    gltf.json["meshes"][1]["primitives"][0]["extensions"]["EXT_mesh_primitive_edge_visibility"] = {
        {"visibility", edges}, {"material", 0}};
    gltf.json["accessors"][1]["sparse"] = Json::parse(R"({"count": 1, "values": {"bufferView": 4},
        "indices": {"bufferView": 6, "componentType": 5125, "byteOffset": 0}})");
    gltf.json["extensions"] = Json::parse(R"({"CESIUM_RTC": {"center": [1, 2, 3]},
        "KHR_materials_variants": {"variants": [{"name": "a"}]},
        "KHR_lights_punctual": {"lights": [{"type": "spot", "range": 2, "spot": {"outerConeAngle": 1}}]},
        "AGI_articulations": {"articulations": [{"name": "a", "stages": [
            {"name": "b", "type": "xRotate", "minimumValue": 0, "maximumValue": 9, "initialValue": 1}]}]}})");
    gltf.add("cameras", Json::parse(R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})"));
    gltf.addRootNode(
        Json::parse(R"({"camera": 0, "mesh": 1, "rotation": [0, 0, 0, 1], "extensions": {"MSFT_lod": {"ids": [5]},
        "KHR_lights_punctual": {"light": 0}, "AGI_articulations": {"articulationName": "a"}},
        "extras": {"MSFT_screencoverage": [0.5], "osgTessera": {"tessellation": "uniform", "level": 2, "region": [[0, 1]]}}})"));
    gltf.add("nodes", {{"mesh", 1}});
    return gltf;
}

std::vector<std::string> seeds() {
    if (target() == "document")
        return {Json::parse(everything().gltf()).dump()};
    if (target() == "options")
        return {
            R"(tessellation=uniform level=3 pixelError=0.5 outlineColor=#ff000080 scene=0 sandbox variant="a b" animation=off)"};
    if (target() == "dds") {
        const auto paint = [](glm::vec2 at, unsigned) { return glm::vec4(at, 0, 1); };
        return {ddsFile({}, 8, 4, paint), ddsFile({1, "DXT1"}, 8, 1, paint), ddsFile({5, "ATI2"}, 4, 2, paint),
                ddsFile({3, {}, 77}, 4, 1, paint)};
    }
    GltfBuilder gltf;
    gltf.addModel({plane()}, {{"normalTexture", gltf.addTexture(solidPng(glm::vec4(1)))}});
    const std::string features = R"({"RTC_CENTER":{"byteOffset":0}})" + std::string(5 + 16, ' ');
    const std::array<std::uint32_t, 6> header{1, static_cast<std::uint32_t>(80 + gltf.glb().size()), 36, 16};
    return {gltf.glb(), everything().glb(),
            "b3dm" + std::string(reinterpret_cast<const char*>(header.data()), sizeof header) + features + gltf.glb()};
}

void readAndUse(const std::string& file) {
    std::istringstream stream(file);
    const ReadResult result = readStream(stream, "fuzz");
    if (!result.root)
        return;
    if (osgAnimation::BasicAnimationManager* manager = animationManagerOf(*result.root))
        holdPose(*result.root, manager->getAnimationList().back().get(), 0.5);
    const osg::Vec3d center = result.root->getBound().center();
    osgUtil::IntersectionVisitor visitor(
        new osgUtil::LineSegmentIntersector(center + osg::Vec3d(0.1, 9, 0), center - osg::Vec3d(0, 9, 0.1)));
    result.root->accept(visitor);
}

/// Changes one value, or removes it, or copies another over it.
void mutate(Json& json, unsigned seed) {
    std::minstd_rand random(seed);
    const auto pick = [&]() -> Json& {
        Json* place = &json;
        while (place->is_structured() && !place->empty() && (place == &json || random() % 8 != 0))
            place = &*std::next(place->begin(), static_cast<std::ptrdiff_t>(random() % place->size()));
        return *place;
    };
    static const Json values =
        Json::parse(R"([-1, 0, 1, 2, 3, 4, 5, 6, 12, 64, 255, 5120, 5121, 5123, 5125, 5126, 65536,
        2147483647, 1e38, -1e38, 1e-40, 0.5, "SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "STEP", "scale", "", null, true, [], {}])");
    Json& place = pick();
    if (const unsigned kind = random() % 8; kind == 0 && place.is_array() && !place.empty())
        place.push_back(Json(place.back()));
    else
        place = kind == 1 ? Json(pick()) : kind < 4 ? Json(random() % 24) : values[random() % values.size()];
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    osg::setNotifyLevel(osg::FATAL);
    const std::filesystem::path folder = (*arguments)[*count - 1];
    for (int number = 0; const std::string& seed : is_directory(folder) ? seeds() : std::vector<std::string>())
        writeFile(folder / ("seed" + std::to_string(number++)), seed);
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    Json json = target() == "document" && seed % 8 != 0 ? Json::parse(data, data + size, nullptr, false) : Json();
    if (!json.is_object())
        return LLVMFuzzerMutate(data, size, room);
    mutate(json, seed / 8);
    return json.dump().copy(reinterpret_cast<char*>(data), room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    if (target() == "options")
        ReadOptions::parse({reinterpret_cast<const char*>(data), size});
    else if (target() == "dds")
        image::decodeBlocks(image::parseDds({data, size}));
    else
        readAndUse({data, data + size});
    return 0;
} catch (const image::Error&) {
    return 0;
} catch (const std::invalid_argument&) {
    return 0;
}
// NOLINTEND(readability-identifier-naming)
