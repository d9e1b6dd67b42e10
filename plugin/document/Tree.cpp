#include "document/Tree.h"

#include "document/Diagnostics.h"
#include "document/Json.h"

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <charconv>
#include <cmath>

namespace osgTessera::document {
namespace {

template <typename Number>
bool parseWhole(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
}

/// A number that no C++ type holds is kept as its text, in a binary value, which JSON itself never gives.
Tree numberOf(std::string_view text) {
    if (std::int64_t integer = 0; parseWhole(text, integer))
        return integer;
    if (std::uint64_t wide = 0; parseWhole(text, wide))
        return wide;
    if (double real = 0; text.find_first_of(".eE") != std::string_view::npos && parseWhole(text, real))
        return real;
    return Tree::binary({text.begin(), text.end()});
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's handler concept fixes the names.
/// nlohmann's own parser refuses bytes that are not UTF-8, rounds wide integers, and copies an object as it grows.
struct TreeBuilder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
    std::vector<Tree> stack;
    int depth = 0;

    bool push(Tree value) {
        stack.push_back(std::move(value));
        return true;
    }
    bool close(Tree value, std::size_t parts) {
        --depth;
        stack.resize(stack.size() - parts);
        return push(std::move(value));
    }

    bool Null() { return push(nullptr); }
    bool Bool(bool value) { return push(value); }
    bool RawNumber(const char* text, rapidjson::SizeType size, bool) { return push(numberOf({text, size})); }
    bool String(const char* text, rapidjson::SizeType size, bool) { return push(std::string(text, size)); }
    bool StartObject() { return ++depth <= maximumNesting; }
    bool StartArray() { return ++depth <= maximumNesting; }
    bool EndArray(rapidjson::SizeType count) {
        return close(Tree::array_t(std::move_iterator(stack.end() - count), std::move_iterator(stack.end())), count);
    }
    bool EndObject(rapidjson::SizeType count) {
        const std::size_t parts = std::size_t{2} * count;
        Tree object = Tree::object();
        auto& members = object.get_ref<Tree::object_t&>();
        members.reserve(count);
        for (std::size_t i = stack.size() - parts; i < stack.size(); i += 2)
            members.emplace_back(std::move(stack[i].get_ref<std::string&>()), std::move(stack[i + 1]));
        return close(std::move(object), parts);
    }
};
// NOLINTEND(readability-identifier-naming)

/// The shortest text that gives the number back, still in a form that reads as a real one.
std::string realText(double number) {
    if (!std::isfinite(number))
        throw Error("a number is NaN or infinite, which JSON cannot hold");
    const std::string text = fmt::format("{}", number);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

template <typename Writer>
void write(const Tree& tree, const Splices& splices, Writer& writer) {
    const auto raw = [&writer](const std::string& text) {
        writer.RawValue(text.data(), text.size(), rapidjson::kNumberType);
    };
    const auto string = [&writer](std::string_view text) {
        writer.String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
    };
    if (tree.is_object()) {
        writer.StartObject();
        for (const auto& [name, value] : tree.get_ref<const Tree::object_t&>()) {
            string(name);
            write(value, splices, writer);
        }
        writer.EndObject();
    } else if (tree.is_array()) {
        writer.StartArray();
        for (const Tree& item : itemsIn(tree))
            write(item, splices, writer);
        if (tree.empty() && splices.contains(&tree)) {
            for (const Tree* item : splices.at(&tree))
                write(*item, splices, writer);
        }
        writer.EndArray();
    } else if (tree.is_string()) {
        string(stringIn(tree));
    } else if (tree.is_number_unsigned()) {
        writer.Uint64(tree.get<std::uint64_t>());
    } else if (tree.is_number_integer()) {
        writer.Int64(tree.get<std::int64_t>());
    } else if (tree.is_number()) {
        raw(realText(tree.get<double>()));
    } else if (tree.is_binary()) {
        raw({tree.get_binary().begin(), tree.get_binary().end()});
    } else if (tree.is_boolean()) {
        writer.Bool(tree.get<bool>());
    } else {
        writer.Null();
    }
}

} // namespace

Tree parseTree(std::string_view text) {
    std::string copy(text);
    rapidjson::InsituStringStream stream(copy.data());
    TreeBuilder builder;
    checkParse(
        rapidjson::Reader().Parse<rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag>(stream, builder),
        text);
    return std::move(builder.stack.front());
}

std::string textOfTree(const Tree& tree, bool isIndented, const Splices& splices) {
    rapidjson::StringBuffer buffer;
    if (isIndented) {
        rapidjson::PrettyWriter<rapidjson::StringBuffer> writer(buffer);
        writer.SetIndent(' ', 2);
        write(tree, splices, writer);
        buffer.Put('\n');
    } else {
        rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
        write(tree, splices, writer);
    }
    return {buffer.GetString(), buffer.GetSize()};
}

void eraseWithin(Tree& object, const std::string& holder, const std::string& name) {
    if (at(object, holder).is_object() && object[holder].erase(name) > 0 && object[holder].empty())
        object.erase(holder);
}

Tree& ourExtras(Tree& object) {
    Tree& extras = object["extras"];
    if (!extras.is_object() && !extras.is_null())
        extras = Tree{{"extras", extras}};
    Tree& ours = extras["osgTessera"];
    if (!ours.is_object())
        ours = Tree::object();
    return ours;
}

void eraseOurExtra(Tree& object, const std::string& name) {
    if (!at(object, "extras", "osgTessera").contains(name))
        return;
    eraseWithin(object["extras"], "osgTessera", name);
    if (object["extras"].empty())
        object.erase("extras");
}

} // namespace osgTessera::document
