#include "document/Check.h"

#include "document/Schema.h"
#include "parallel/Loops.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cfloat>
#include <cmath>

namespace osgTessera::document {
namespace {

constexpr rapidjson::SizeType itemsPerTask = 1024;

/// Where a value stands. It lives on the stack, and becomes text only for a message.
struct Path {
    const Path* parent = nullptr;
    std::string_view member = {};
    std::size_t item = 0;

    std::string text() const {
        if (!parent)
            return {};
        const std::string before = parent->text();
        if (!member.data())
            return fmt::format("{}[{}]", before, item);
        return fmt::format("{}{}{}", before, before.empty() ? "" : ".", member);
    }
};

class SchemaChecker {
public:
    SchemaChecker(const Json& root, Warnings& warnings) : _warnings(warnings) {
        for (std::size_t i = 0; i < _counts.size(); ++i)
            _counts[i] = itemsOf(memberOf(root, collectionNames[i])).size();
    }

    void check(Json& value, const Rule& rule, const Path& path) const {
        switch (rule.kind) {
        case Rule::Kind::Boolean:
            return expect(value.IsBool(), "true or false", value, path);
        case Rule::Kind::Number:
            return expect(value.IsNumber() && std::abs(value.GetDouble()) <= FLT_MAX, "a number", value, path);
        case Rule::Kind::Integer:
            return checkInteger(value, rule, path);
        case Rule::Kind::Index:
            return checkIndex(value, rule, path);
        case Rule::Kind::Text:
            expect(value.IsString(), "a string", value, path);
            return checkListed(textOf(value), rule.words, path);
        case Rule::Kind::Array:
            return checkArray(value, rule, path);
        case Rule::Kind::Map:
            expect(value.IsObject(), "an object", value, path);
            for (auto member = value.MemberBegin(); member < value.MemberEnd(); ++member)
                check(member->value, rule.children.front(), {&path, textOf(member->name)});
            return;
        case Rule::Kind::Object:
            return checkObject(value, rule, path);
        }
    }

private:
    static void expect(bool holds, const char* what, const Json& value, const Path& path) {
        if (!holds)
            throw Error("{}: must be {}, not {:.40}", path.text(), what, serialize(value));
    }

    template <typename T>
    static void checkListed(const T& value, const std::vector<T>& allowed, const Path& path) {
        if (!allowed.empty() && std::ranges::find(allowed, value) == allowed.end())
            throw Error("{}: {} is not one of {}", path.text(), value, fmt::join(allowed, ", "));
    }

    static std::int64_t wholeNumber(Json& value, const Path& path) {
        if (value.IsDouble() && std::abs(value.GetDouble()) < 0x1p53 &&
            std::trunc(value.GetDouble()) == value.GetDouble())
            value.SetInt64(static_cast<std::int64_t>(value.GetDouble()));
        expect(value.IsInt64(), "an integer", value, path);
        return value.GetInt64();
    }

    static void checkInteger(Json& value, const Rule& rule, const Path& path) {
        const std::int64_t number = wholeNumber(value, path);
        checkListed(number, rule.codes, path);
        if (number < rule.minimum || number > rule.maximum)
            throw Error("{}: {} is outside {} to {}", path.text(), number, rule.minimum, rule.maximum);
    }

    void checkIndex(Json& value, const Rule& rule, const Path& path) const {
        const std::int64_t index = wholeNumber(value, path);
        const std::size_t count = _counts[static_cast<std::size_t>(rule.target)];
        if (index < 0 || static_cast<std::size_t>(index) >= count)
            throw Error("{}: there is no {}[{}]; the file has {}", path.text(), nameOf(rule.target), index, count);
    }

    void checkArray(Json& value, const Rule& rule, const Path& path) const {
        expect(value.IsArray(), "an array", value, path);
        if (rule.length != 0 && value.Size() != rule.length)
            throw Error("{}: must have {} items, not {}", path.text(), rule.length, value.Size());
        const auto checkItems = [&](const parallel::Range& range) {
            for (auto i = static_cast<rapidjson::SizeType>(range.begin()); i < range.end(); ++i)
                check(value[i], rule.children.front(), {&path, {}, i});
        };
        const parallel::Range all(0, value.Size(), itemsPerTask);
        if (all.is_divisible())
            parallel::forRanges(all, checkItems);
        else
            checkItems(all);
    }

    /// False if the member is to be dropped.
    bool checkMember(Json& value, const Rule& rule, const Path& path) const {
        // Writers built on tinygltf turn {} into null, so a null extension is an empty one.
        if (value.IsNull() && rule.isExtension)
            value.SetObject();
        if (value.IsNull())
            return false;
        try {
            check(value, rule, path);
        } catch (const Error& error) {
            if (!rule.isExtension)
                throw;
            _warnings.add("{}; the extension is ignored", error.what());
            return false;
        }
        return true;
    }

    void checkObject(Json& value, const Rule& rule, const Path& path) const {
        expect(value.IsObject(), "an object", value, path);
        std::uint64_t present = 0;
        for (auto member = value.MemberBegin(); member < value.MemberEnd();) {
            const auto child = std::ranges::find(rule.children, textOf(member->name), &Rule::name);
            if (child == rule.children.end()) {
                ++member;
                continue;
            }
            const Path memberPath{&path, child->name};
            const std::uint64_t bit = std::uint64_t{1} << (child - rule.children.begin());
            if (present & bit)
                throw Error("{}: is given twice", memberPath.text());
            present |= bit;
            if (checkMember(member->value, *child, memberPath)) {
                ++member;
            } else {
                present &= ~bit;
                member = value.EraseMember(member);
            }
        }
        for (std::size_t i = 0; i < rule.children.size(); ++i) {
            if (rule.children[i].isRequired && !(present >> i & 1))
                throw Error("{}: \"{}\" is missing", path.text(), rule.children[i].name);
        }
    }

    std::array<std::size_t, collectionNames.size()> _counts{};
    Warnings& _warnings;
};

void checkVersion(const Json& root) {
    const Json& asset = memberOf(root, "asset");
    const Json& version = memberOf(asset, "version");
    if (version.IsNull())
        throw Error("asset.version: is missing, so this is not a glTF 2 file");
    const std::string text = version.IsString() ? std::string(textOf(version)) : serialize(version);
    if (text != "2" && !text.starts_with("2."))
        throw Error("asset.version: this is glTF {:.20}, and only glTF 2 is read", text);
    if (const Json& minimum = memberOf(asset, "minVersion"); minimum.IsString() && textOf(minimum) != "2.0")
        throw Error("asset.minVersion: the file needs glTF {:.20}, and only glTF 2.0 is read", textOf(minimum));
}

void checkNodeTrees(const Json& root) {
    const std::span<const Json> nodes = itemsOf(memberOf(root, "nodes"));
    std::vector<int> parents(nodes.size(), -1);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const Json& child : itemsOf(memberOf(nodes[node], "children"))) {
            int& parent = parents[child.GetUint()];
            if (parent >= 0)
                throw Error("nodes[{}]: is a child of both nodes[{}] and nodes[{}], but nodes must form a tree "
                            "with no cycle",
                            child.GetUint(), parent, node);
            parent = static_cast<int>(node);
        }
    }

    for (std::size_t node = 0; node < nodes.size(); ++node) {
        std::size_t depth = 1;
        for (int above = parents[node]; above >= 0; above = parents[above]) {
            if (static_cast<std::size_t>(above) == node)
                throw Error("nodes[{}]: is its own ancestor (a cycle)", node);
            if (++depth > maximumNodeDepth)
                throw Error("nodes[{}]: lies under a cycle, or more than {} nodes deep", node, maximumNodeDepth);
        }
    }
}

} // namespace

void checkRequiredExtensions(const Json& root) {
    std::vector<std::string_view> unsupported;
    for (const Json& name : itemsOf(memberOf(root, "extensionsRequired"))) {
        if (name.IsString() && !isSupportedExtension(textOf(name)))
            unsupported.push_back(textOf(name));
    }
    if (!unsupported.empty())
        throw Error("extensionsRequired: the file needs {}, which osgTessera does not read",
                    fmt::join(unsupported, " and "));
}

void checkDocument(Json& root, Warnings& warnings) {
    checkVersion(root);
    SchemaChecker(root, warnings).check(root, gltfSchema(), {});
    checkNodeTrees(root);
}

} // namespace osgTessera::document
