#include "document/Schema.h"

#include <algorithm>
#include <limits>

namespace osgTessera::document {
namespace {

using Kind = Rule::Kind;
using Name = std::string_view;
using enum Collection;

Rule boolean(Name name) {
    return {.kind = Kind::Boolean, .name = name};
}
Rule number(Name name) {
    return {.kind = Kind::Number, .name = name};
}
Rule text(Name name, std::vector<Name> words = {}) {
    return {.kind = Kind::Text, .name = name, .words = std::move(words)};
}
Rule integer(Name name, std::int64_t minimum = 0, std::int64_t maximum = std::numeric_limits<int>::max()) {
    return {.kind = Kind::Integer, .name = name, .minimum = minimum, .maximum = maximum};
}
Rule byteCount(Name name) {
    return integer(name, 0, std::int64_t{1} << 48);
}
Rule code(Name name, std::vector<std::int64_t> codes) {
    Rule rule = integer(name);
    rule.codes = std::move(codes);
    return rule;
}
Rule index(Name name, Collection target) {
    return {.kind = Kind::Index, .name = name, .target = target};
}
Rule array(Name name, const Rule& item, std::size_t length = 0) {
    return {.kind = Kind::Array, .name = name, .length = length, .children = {item}};
}
Rule numbers(Name name, std::size_t length) {
    return array(name, number({}), length);
}
Rule object(Name name, std::vector<Rule> members) {
    return {.kind = Kind::Object, .name = name, .children = std::move(members)};
}
Rule collection(Collection which, std::vector<Rule> members) {
    members.push_back(text("name"));
    return array(nameOf(which), object({}, std::move(members)));
}
Rule required(Rule rule) {
    rule.isRequired = true;
    return rule;
}
Rule extensions(std::vector<Rule> members) {
    for (Rule& member : members)
        member.isExtension = true;
    return object("extensions", std::move(members));
}

Rule textureInfo(Name name) {
    return object(name, {required(index("index", Textures)), integer("texCoord"), number("scale"), number("strength"),
                         number("offset"),
                         extensions({object("KHR_texture_transform", {numbers("offset", 2), number("rotation"),
                                                                      numbers("scale", 2), integer("texCoord")})})});
}

Rule materials() {
    return collection(
        Materials,
        {object("pbrMetallicRoughness",
                {numbers("baseColorFactor", 4), textureInfo("baseColorTexture"), number("metallicFactor"),
                 number("roughnessFactor"), textureInfo("metallicRoughnessTexture")}),
         textureInfo("normalTexture"), textureInfo("occlusionTexture"), textureInfo("emissiveTexture"),
         numbers("emissiveFactor", 3), text("alphaMode", {"OPAQUE", "MASK", "BLEND"}), number("alphaCutoff"),
         boolean("doubleSided"),
         extensions({
             object("KHR_materials_unlit", {}),
             object("KHR_materials_displacement",
                    {textureInfo("displacementGeometryTexture"), number("displacementGeometryFactor"),
                     number("displacementGeometryOffset")}),
             object("ULTRA_material_displacement", {textureInfo("displacementTexture")}),
             object("KHR_materials_emissive_strength", {number("emissiveStrength")}),
             object("KHR_materials_ior", {number("ior")}),
             object("KHR_materials_specular", {number("specularFactor"), textureInfo("specularTexture"),
                                               numbers("specularColorFactor", 3), textureInfo("specularColorTexture")}),
             object("KHR_materials_sheen", {numbers("sheenColorFactor", 3), textureInfo("sheenColorTexture"),
                                            number("sheenRoughnessFactor"), textureInfo("sheenRoughnessTexture")}),
             object("MSFT_packing_normalRoughnessMetallic", {textureInfo("normalRoughnessMetallicTexture")}),
             object("MSFT_packing_occlusionRoughnessMetallic",
                    {textureInfo("occlusionRoughnessMetallicTexture"), textureInfo("roughnessMetallicOcclusionTexture"),
                     textureInfo("normalTexture")}),
         })});
}

Rule meshes() {
    const Rule attributes{.kind = Kind::Map, .name = "attributes", .children = {index({}, Accessors)}};
    const Rule primitive = object(
        {}, {required(attributes), index("indices", Accessors), index("material", Materials), integer("mode", 0, 6),
             array("targets", attributes),
             extensions({object("ULTRA_primitive_quads", {index("indices", Accessors)}),
                         object("KHR_draco_mesh_compression",
                                {required(index("bufferView", BufferViews)),
                                 required({.kind = Kind::Map, .name = "attributes", .children = {integer({})}})}),
                         object("ULTRA_triangle_quads", {boolean("quads")}),
                         object("CESIUM_primitive_outline", {required(index("indices", Accessors))})})});
    return collection(Meshes, {required(array("primitives", primitive)), numbers("weights", 0)});
}

Rule accessors() {
    const Rule view = required(index("bufferView", BufferViews));
    // 5124, a signed int, is not in glTF 2.0, but outline indices may be of any integer type.
    return collection(
        Accessors,
        {index("bufferView", BufferViews), byteCount("byteOffset"), required(integer("componentType", 5120, 5126)),
         required(integer("count")), required(text("type", {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"})),
         boolean("normalized"),
         object("sparse", {required(integer("count")),
                           required(object("indices", {view, integer("byteOffset"),
                                                       required(code("componentType", {5121, 5123, 5125}))})),
                           required(object("values", {view, integer("byteOffset")}))})});
}

Rule meshopt(Name name) {
    return object(name, {required(index("buffer", Buffers)), byteCount("byteOffset"), required(byteCount("byteLength")),
                         required(integer("byteStride", 1, 256)), required(integer("count")),
                         required(text("mode", {"ATTRIBUTES", "TRIANGLES", "INDICES"})), text("filter")});
}

Rule makeSchema() {
    const std::vector<std::int64_t> wraps{33071, 33648, 10497};
    return object(
        {},
        {index("scene", Scenes), array("extensionsUsed", text({})), array("extensionsRequired", text({})), accessors(),
         materials(), meshes(), collection(Buffers, {text("uri"), required(byteCount("byteLength"))}),
         collection(BufferViews,
                    {required(index("buffer", Buffers)), byteCount("byteOffset"), required(byteCount("byteLength")),
                     integer("byteStride", 0, 252),
                     extensions({meshopt("EXT_meshopt_compression"), meshopt("KHR_meshopt_compression")})}),
         collection(Images, {text("uri"), index("bufferView", BufferViews)}),
         collection(Nodes,
                    {array("children", index({}, Nodes)), index("mesh", Meshes), index("skin", Skins),
                     index("camera", Cameras), numbers("matrix", 16), numbers("translation", 3), numbers("rotation", 4),
                     numbers("scale", 3), extensions({object("KHR_node_visibility", {boolean("visible")})})}),
         collection(Samplers, {code("magFilter", {9728, 9729}), code("minFilter", {9728, 9729, 9984, 9985, 9986, 9987}),
                               code("wrapS", wraps), code("wrapT", wraps)}),
         collection(Scenes, {array("nodes", index({}, Nodes))}),
         collection(Textures, {index("sampler", Samplers), index("source", Images),
                               extensions({object("MSFT_texture_dds", {index("source", Images)}),
                                           object("EXT_texture_webp", {index("source", Images)}),
                                           object("KHR_texture_basisu", {index("source", Images)})})})});
}

bool hasExtension(const Rule& rule, Name name) {
    return (rule.isExtension && rule.name == name) ||
           std::ranges::any_of(rule.children, [name](const Rule& child) { return hasExtension(child, name); });
}

} // namespace

const Rule& gltfSchema() {
    static const Rule schema = makeSchema();
    return schema;
}

bool isSupportedExtension(std::string_view name) {
    // Quantization adds no JSON: it allows component types that the accessor reader converts anyway.
    return name == "KHR_mesh_quantization" || hasExtension(gltfSchema(), name);
}

bool isMetadataExtension(std::string_view name) {
    constexpr std::array<Name, 6> names{"EXT_instance_features", "EXT_mesh_features", "EXT_structural_metadata",
                                        "FB_ngon_encoding",      "KHR_xmp",           "KHR_xmp_json_ld"};
    return std::ranges::find(names, name) != names.end();
}

} // namespace osgTessera::document
