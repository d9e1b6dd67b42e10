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
             object("KHR_materials_pbrSpecularGlossiness",
                    {numbers("diffuseFactor", 4), textureInfo("diffuseTexture"), numbers("specularFactor", 3),
                     number("glossinessFactor"), textureInfo("specularGlossinessTexture")}),
             object("KHR_materials_clearcoat",
                    {number("clearcoatFactor"), textureInfo("clearcoatTexture"), number("clearcoatRoughnessFactor"),
                     textureInfo("clearcoatRoughnessTexture"), textureInfo("clearcoatNormalTexture")}),
             object("KHR_materials_anisotropy",
                    {number("anisotropyStrength"), number("anisotropyRotation"), textureInfo("anisotropyTexture")}),
             object("KHR_materials_iridescence",
                    {number("iridescenceFactor"), textureInfo("iridescenceTexture"), number("iridescenceIor"),
                     number("iridescenceThicknessMinimum"), number("iridescenceThicknessMaximum"),
                     textureInfo("iridescenceThicknessTexture")}),
             object("KHR_materials_transmission", {number("transmissionFactor"), textureInfo("transmissionTexture")}),
             object("KHR_materials_volume", {number("thicknessFactor"), textureInfo("thicknessTexture"),
                                             number("attenuationDistance"), numbers("attenuationColor", 3)}),
             object("MSFT_packing_normalRoughnessMetallic", {textureInfo("normalRoughnessMetallicTexture")}),
             object("MSFT_packing_occlusionRoughnessMetallic",
                    {textureInfo("occlusionRoughnessMetallicTexture"), textureInfo("roughnessMetallicOcclusionTexture"),
                     textureInfo("normalTexture")}),
         })});
}

Rule accessorsByName() {
    return {.kind = Kind::Map, .name = "attributes", .children = {index({}, Accessors)}};
}

Rule meshes() {
    const Rule attributes = accessorsByName();
    const Rule lineString = object({}, {required(index("indices", Accessors)), index("material", Materials)});
    const Rule mapping = object({}, {required(index("material", Materials)), required(array("variants", integer({})))});
    const Rule primitive = object(
        {}, {required(attributes), index("indices", Accessors), index("material", Materials), integer("mode", 0, 6),
             array("targets", attributes),
             extensions({object("ULTRA_primitive_quads", {index("indices", Accessors)}),
                         object("KHR_draco_mesh_compression",
                                {required(index("bufferView", BufferViews)),
                                 required({.kind = Kind::Map, .name = "attributes", .children = {integer({})}})}),
                         object("EXT_mesh_primitive_edge_visibility",
                                {index("visibility", Accessors), index("material", Materials),
                                 array("lineStrings", lineString)}),
                         object("KHR_materials_variants", {array("mappings", mapping)}),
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

Rule nodes() {
    return collection(
        Nodes, {array("children", index({}, Nodes)), index("mesh", Meshes), index("skin", Skins),
                index("camera", Cameras), numbers("matrix", 16), numbers("translation", 3), numbers("rotation", 4),
                numbers("scale", 3), numbers("weights", 0),
                extensions({object("KHR_node_visibility", {boolean("visible")}),
                            object("KHR_lights_punctual", {required(integer("light"))}),
                            object("EXT_mesh_gpu_instancing", {required(accessorsByName())}),
                            object("MSFT_lod", {array("ids", index({}, Nodes))}),
                            object("AGI_articulations", {text("articulationName"), boolean("isAttachPoint")})})});
}

Rule animations() {
    const Rule channel = object(
        {}, {required(integer("sampler")), required(object("target", {index("node", Nodes), required(text("path"))}))});
    const Rule sampler = object({}, {required(index("input", Accessors)), required(index("output", Accessors)),
                                     text("interpolation", {"STEP", "LINEAR", "CUBICSPLINE"})});
    return array("animations", object({}, {text("name"), array("channels", channel), array("samplers", sampler)}));
}

Rule cameras() {
    return collection(Cameras,
                      {object("perspective", {number("aspectRatio"), number("yfov"), number("zfar"), number("znear")}),
                       object("orthographic", {number("xmag"), number("ymag"), number("zfar"), number("znear")})});
}

Rule rootExtensions() {
    const Rule light = object({}, {text("name"), required(text("type", {"directional", "point", "spot"})),
                                   numbers("color", 3), number("intensity"), number("range"),
                                   object("spot", {number("innerConeAngle"), number("outerConeAngle")})});
    const Rule stage = object(
        {}, {required(text("name")),
             required(text("type", {"xTranslate", "yTranslate", "zTranslate", "xRotate", "yRotate", "zRotate", "xScale",
                                    "yScale", "zScale", "uniformScale"})),
             required(number("minimumValue")), required(number("maximumValue")), required(number("initialValue"))});
    const Rule articulation =
        object({}, {required(text("name")), array("stages", stage), numbers("pointingVector", 3)});
    return extensions({object("KHR_lights_punctual", {array("lights", light)}),
                       object("KHR_materials_variants", {array("variants", object({}, {text("name")}))}),
                       object("AGI_articulations", {array("articulations", articulation)}),
                       object("CESIUM_RTC", {required(numbers("center", 3))})});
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
         collection(Images, {text("uri"), index("bufferView", BufferViews)}), nodes(), animations(), cameras(),
         rootExtensions(),
         collection(Skins, {index("inverseBindMatrices", Accessors), required(array("joints", index({}, Nodes)))}),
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
