#include "document/Json.h"

#include "document/Diagnostics.h"

#include <rapidjson/error/en.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace osgTessera::document {
namespace {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's handler concept fixes the names.
/// Passes events to the tree, and stops the parser before deep nesting can overflow the stack.
struct NestingGuard {
    rapidjson::Document& tree;
    int depth = 0;

    bool StartObject() { return ++depth <= maximumNesting && tree.StartObject(); }
    bool StartArray() { return ++depth <= maximumNesting && tree.StartArray(); }
    bool EndObject(rapidjson::SizeType count) { return depth-- > 0 && tree.EndObject(count); }
    bool EndArray(rapidjson::SizeType count) { return depth-- > 0 && tree.EndArray(count); }
    bool Null() { return tree.Null(); }
    bool Bool(bool value) { return tree.Bool(value); }
    bool Int(int value) { return tree.Int(value); }
    bool Uint(unsigned value) { return tree.Uint(value); }
    bool Int64(std::int64_t value) { return tree.Int64(value); }
    bool Uint64(std::uint64_t value) { return tree.Uint64(value); }
    bool Double(double value) { return tree.Double(value); }
    bool RawNumber(const char* text, rapidjson::SizeType size, bool copy) { return tree.RawNumber(text, size, copy); }
    bool String(const char* text, rapidjson::SizeType size, bool copy) { return tree.String(text, size, copy); }
    bool Key(const char* text, rapidjson::SizeType size, bool copy) { return tree.Key(text, size, copy); }
};
// NOLINTEND(readability-identifier-naming)

} // namespace

JsonTree::JsonTree(std::string_view text) : _text(text) {
    rapidjson::ParseResult result;
    auto parse = [&](rapidjson::Document& tree) {
        rapidjson::InsituStringStream stream(_text.data());
        NestingGuard guard{tree};
        result = rapidjson::Reader().Parse<rapidjson::kParseInsituFlag>(stream, guard);
        return !result.IsError();
    };
    _root.Populate(parse);
    checkParse(result, text);
}

void checkParse(const rapidjson::ParseResult& result, std::string_view text) {

    if (result.Code() == rapidjson::kParseErrorTermination)
        throw Error("JSON: nested more than {} deep", maximumNesting);
    if (result.IsError()) {
        const std::string_view before = text.substr(0, result.Offset());
        throw Error("JSON line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                    before.size() - before.rfind('\n'), rapidjson::GetParseError_En(result.Code()));
    }
}

const Json& memberOf(const Json& object, std::string_view name) {
    static const Json none;
    if (object.IsObject()) {
        for (const auto& member : object.GetObject()) {
            if (textOf(member.name) == name)
                return member.value;
        }
    }
    return none;
}

std::string serialize(const Json& value) {
    rapidjson::StringBuffer buffer;
    rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
    value.Accept(writer);
    return {buffer.GetString(), buffer.GetSize()};
}

} // namespace osgTessera::document
