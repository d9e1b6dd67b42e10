#pragma once

#include <rapidjson/document.h>

#include <span>
#include <string>
#include <string_view>

namespace osgTessera::document {

using Json = rapidjson::Value;

inline constexpr int maximumNesting = 256;

/// Throws Error if the parse of `text` failed. A handler stops it only for nesting.
void checkParse(const rapidjson::ParseResult& result, std::string_view text);

/// A parsed JSON text. Its strings point into the text, which it owns.
class JsonTree {
public:
    explicit JsonTree(std::string_view text);
    JsonTree(const JsonTree&) = delete;
    JsonTree& operator=(const JsonTree&) = delete;

    std::size_t size() const { return _text.size(); }
    Json& root() { return _root; }
    const Json& root() const { return _root; }

private:
    std::string _text;
    rapidjson::Document _root;
};

inline std::string_view textOf(const Json& string) {
    return {string.GetString(), string.GetStringLength()};
}

/// The member of that name, or a JSON null when there is none or `object` is no object.
const Json& memberOf(const Json& object, std::string_view name);

inline const Json& extensionOf(const Json& object, std::string_view name) {
    return memberOf(memberOf(object, "extensions"), name);
}

/// Empty for anything but a string.
inline std::string stringOf(const Json& value) {
    return value.IsString() ? std::string(textOf(value)) : std::string();
}

inline double numberOf(const Json& value, double otherwise = 0) {
    return value.IsNumber() ? value.GetDouble() : otherwise;
}

/// The items of an array; none for anything else.
inline std::span<const Json> itemsOf(const Json& array) {
    return array.IsArray() ? std::span<const Json>(array.Begin(), array.Size()) : std::span<const Json>();
}

std::string serialize(const Json& value);

} // namespace osgTessera::document
