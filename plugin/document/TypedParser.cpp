// The one file that touches tinygltf's internal per-object parsers. Its public loader parses the JSON itself, copies
// every buffer and refuses valid files, so it is never called.

#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_USE_RAPIDJSON
#define TINYGLTF_NO_INCLUDE_RAPIDJSON
#include "document/TypedParser.h"

namespace osgTessera::document {
namespace {

constexpr bool keepJsonText = false;

/// From tinygltf 2.8, two parsers also take a string for warnings and a strictness, whose zero is the permissive one.
template <typename Parser, typename... Targets>
bool parseWithOptions(Parser parser, const Json& json, std::string& error, Targets... targets) {
    if constexpr (std::is_invocable_v<Parser, Targets..., std::string*, const Json&, bool>)
        return parser(targets..., &error, json, keepJsonText);
    else
        return parser(targets..., &error, nullptr, json, keepJsonText, {});
}

bool parse(const Json& json, tinygltf::Accessor& accessor, std::string& error) {
    return tinygltf::ParseAccessor(&accessor, &error, json, keepJsonText);
}
bool parse(const Json& json, tinygltf::BufferView& view, std::string& error) {
    return tinygltf::ParseBufferView(&view, &error, json, keepJsonText);
}
bool parse(const Json& json, tinygltf::Node& node, std::string& error) {
    return tinygltf::ParseNode(&node, &error, json, keepJsonText);
}
bool parse(const Json& json, tinygltf::Sampler& sampler, std::string& error) {
    return tinygltf::ParseSampler(&sampler, &error, json, keepJsonText);
}
bool parse(const Json& json, tinygltf::Texture& texture, std::string& error) {
    return tinygltf::ParseTexture(&texture, &error, json, keepJsonText, std::string());
}
bool parse(const Json& json, tinygltf::Material& material, std::string& error) {
    return parseWithOptions(tinygltf::ParseMaterial, json, error, &material);
}
bool parse(const Json& json, tinygltf::Mesh& mesh, std::string& error) {
    return parseWithOptions(tinygltf::ParseMesh, json, error, &mesh, nullptr);
}

} // namespace

template <typename Object>
std::string parseTyped(const Json& json, Object& object) {
    std::string error;
    return parse(json, object, error) ? std::string() : error.substr(0, error.find('\n'));
}

template std::string parseTyped(const Json&, tinygltf::Accessor&);
template std::string parseTyped(const Json&, tinygltf::BufferView&);
template std::string parseTyped(const Json&, tinygltf::Material&);
template std::string parseTyped(const Json&, tinygltf::Mesh&);
template std::string parseTyped(const Json&, tinygltf::Node&);
template std::string parseTyped(const Json&, tinygltf::Sampler&);
template std::string parseTyped(const Json&, tinygltf::Texture&);

} // namespace osgTessera::document
