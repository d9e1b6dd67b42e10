#include "edit/StoredSettings.h"

#include "import/Extras.h"

namespace osgTessera::edit {
namespace {

using document::Collection;
using document::Tree;

/// Goes through the reader's own function, so that both take a value alike.
template <typename Read>
auto readStored(const document::Asset& asset, int node, const Read& read) {
    const Tree& stored = document::at(asset.get(Collection::Nodes, node), "extras", "osgTessera");
    document::Warnings ignored;
    using Result = decltype(read(document::Json(), node, ignored));
    if (stored.is_null())
        return Result();
    const document::JsonTree json(R"({"extras":{"osgTessera":)" + document::textOfTree(stored) + "}}");
    return read(json.root(), node, ignored);
}

Tree& extrasToChange(document::Asset& asset, int node) {
    if (document::at(asset.root(), "asset", "extras", "osgTessera", "version").is_null())
        document::ourExtras(asset.changeRoot()["asset"])["version"] = import::settingsVersion;
    return document::ourExtras(asset.change(Collection::Nodes, node));
}

} // namespace

Settings settingsOf(const document::Asset& asset, int node) {
    return readStored(asset, node, import::storedSettings);
}

std::optional<Region> regionOf(const document::Asset& asset, int node) {
    return readStored(asset, node, import::storedRegion);
}

void storeSettings(document::Asset& asset, int node, const Settings& settings) {
    const Settings old = settingsOf(asset, node);
    for (const SettingInfo& info : settingsTable()) {
        const std::string name(info.name);
        const double number = settings.number(info.id);
        if (!info.isStored || (old.has(info.id) == settings.has(info.id) && old.number(info.id) == number))
            continue;
        if (!settings.has(info.id))
            document::eraseOurExtra(asset.change(Collection::Nodes, node), name);
        else if (info.type == SettingInfo::Type::Integer)
            extrasToChange(asset, node)[name] = static_cast<int>(number);
        else if (info.type == SettingInfo::Type::Number)
            extrasToChange(asset, node)[name] = number;
        else
            extrasToChange(asset, node)[name] = settings.text(info.id);
    }
}

void storeRegion(document::Asset& asset, int node, const std::optional<Region>& region) {
    if (region == regionOf(asset, node))
        return;
    if (!region)
        return document::eraseOurExtra(asset.change(Collection::Nodes, node), "region");
    Tree stored = Tree::array();
    for (const std::vector<FaceRun>& runs : *region) {
        Tree& list = stored.emplace_back(Tree::array());
        for (const FaceRun& run : runs)
            list.push_back({run.first, run.count});
    }
    extrasToChange(asset, node)["region"] = std::move(stored);
}

std::vector<FaceRun> runsOf(const std::vector<bool>& isMarked) {
    std::vector<FaceRun> runs;
    for (std::uint32_t face = 0; face < isMarked.size(); ++face) {
        if (isMarked[face] && (face == 0 || !isMarked[face - 1]))
            runs.push_back({face, 0});
        if (isMarked[face])
            ++runs.back().count;
    }
    return runs;
}

std::vector<bool> marksOf(std::span<const FaceRun> runs, std::size_t faceCount) {
    std::vector<bool> isMarked(faceCount);
    const auto place = [&](std::size_t face) {
        return isMarked.begin() + static_cast<std::ptrdiff_t>(std::min(face, faceCount));
    };
    for (const FaceRun& run : runs)
        std::fill(place(run.first), place(std::size_t{run.first} + run.count), true);
    return isMarked;
}

} // namespace osgTessera::edit
