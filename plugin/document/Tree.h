#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace osgTessera::document {

/// JSON exactly as a file has it, for editing and saving. Adding a member moves its siblings in memory.
using Tree = nlohmann::ordered_json;

/// Keeps key order, repeated keys, integers of any width and bytes that are not UTF-8. Throws Error.
Tree parseTree(std::string_view text);
/// Empty arrays of a tree, and the items to write in their place, which are kept elsewhere.
using Splices = std::map<const Tree*, std::vector<const Tree*>>;

std::string textOfTree(const Tree& tree, bool isIndented = false, const Splices& splices = {});

/// The value at the end of a chain of names, or a JSON null.
template <typename... Names>
const Tree& at(const Tree& object, std::string_view name, Names... rest) {
    static const Tree none;
    const auto found = object.find(name);
    const Tree& member = found == object.end() ? none : *found;
    if constexpr (sizeof...(rest) > 0)
        return at(member, rest...);
    else
        return member;
}

/// -1 for anything but a number.
inline int indexIn(const Tree& value) {
    return value.is_number() ? value.get<int>() : -1;
}

/// Empty for anything but a string.
inline std::string_view stringIn(const Tree& value) {
    return value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : std::string_view();
}

/// None for anything but an array.
inline std::span<const Tree> itemsIn(const Tree& value) {
    return value.is_array() ? std::span<const Tree>(value.get_ref<const Tree::array_t&>()) : std::span<const Tree>();
}

/// Removes `object[holder][name]`, and then `holder` if that leaves it empty.
void eraseWithin(Tree& object, const std::string& holder, const std::string& name);

/// An object's `extras.osgTessera`, made if it is missing. Extras that are no object move to `extras.extras`, which
/// is the name under which they are read anyway.
Tree& ourExtras(Tree& object);
/// Removes one of them, and what that leaves empty.
void eraseOurExtra(Tree& object, const std::string& name);

} // namespace osgTessera::document
