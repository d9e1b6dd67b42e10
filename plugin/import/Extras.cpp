#include "import/Extras.h"

#include <osg/UserDataContainer>
#include <osg/ValueObject>

#include <cmath>

namespace osgTessera::import {
namespace {

using document::Json;
using document::memberOf;
using document::textOf;

constexpr std::string_view ourKey = "osgTessera";

std::string plainText(const Json& value) {
    return value.IsString() ? std::string(textOf(value)) : document::serialize(value);
}

/// Returns about how many bytes that took.
std::size_t setUserValue(osg::Object& target, const std::string& name, const Json& value) {
    const std::size_t size = sizeof(osg::StringValueObject) + name.size();
    if (value.IsBool()) {
        target.setUserValue(name, value.GetBool());
    } else if (value.IsInt()) {
        target.setUserValue(name, value.GetInt());
    } else if (value.IsDouble() || (value.IsNumber() && std::abs(value.GetDouble()) < 0x1p53)) {
        target.setUserValue(name, value.GetDouble());
    } else {
        const std::string text = plainText(value);
        target.setUserValue(name, text);
        osg::UserDataContainer* values =
            target.asUserDataContainer() ? target.asUserDataContainer() : target.getUserDataContainer();
        if (!value.IsString())
            values->getUserObject(name)->setUserValue(jsonMark, true);
        return size + text.size();
    }
    return size;
}

const Json& ourExtras(const Json& object) {
    return memberOf(memberOf(object, "extras"), ourKey);
}

} // namespace

std::size_t copyExtras(const Json& object, osg::Object& target) {
    // OSG searches all of an object's values for each one that is added.
    constexpr std::size_t mostValues = 10'000;
    const Json& extras = memberOf(object, "extras");
    if (!extras.IsObject() || extras.MemberCount() > mostValues)
        return extras.IsNull() ? 0 : setUserValue(target, "extras", extras);
    std::size_t cost = std::size_t{extras.MemberCount()} * extras.MemberCount() / 4;
    for (const auto& member : extras.GetObject()) {
        if (textOf(member.name) != ourKey)
            cost += setUserValue(target, std::string(textOf(member.name)), member.value);
    }
    return cost;
}

Settings storedSettings(const Json& node, int index, document::Warnings& warnings) {
    Settings settings;
    const Json& stored = ourExtras(node);
    if (!stored.IsObject())
        return settings;
    for (const auto& [name, value] : stored.GetObject()) {
        const SettingInfo* info = findSetting(textOf(name));
        if (textOf(name) == "region" || (info && !info->isStored))
            continue;
        try {
            settings.set(textOf(name), value.IsBool() ? (value.GetBool() ? "on" : "off") : plainText(value));
        } catch (const std::invalid_argument& error) {
            warnings.add("nodes[{}].extras.osgTessera: {}; it is ignored", index, error.what());
        }
    }
    return settings;
}

std::optional<Region> storedRegion(const Json& node, int index, document::Warnings& warnings) {
    const Json& stored = memberOf(ourExtras(node), "region");
    if (stored.IsNull())
        return {};
    const auto isCount = [](const Json& value) {
        return value.IsNumber() && value.GetDouble() >= 0 && value.GetDouble() <= UINT32_MAX &&
               std::trunc(value.GetDouble()) == value.GetDouble();
    };
    Region region;
    bool isValid = stored.IsArray();
    for (const Json& runs : document::itemsOf(stored)) {
        isValid = isValid && runs.IsArray();
        region.emplace_back();
        for (const Json& run : document::itemsOf(runs)) {
            const std::span<const Json> pair = document::itemsOf(run);
            isValid = isValid && pair.size() == 2 && std::ranges::all_of(pair, isCount);
            if (isValid)
                region.back().push_back(
                    {static_cast<std::uint32_t>(pair[0].GetDouble()), static_cast<std::uint32_t>(pair[1].GetDouble())});
        }
    }
    if (isValid)
        return region;
    warnings.add(
        "nodes[{}].extras.osgTessera: region must hold a list of [first face, count] for each primitive; it is ignored",
        index);
    return {};
}

void checkSettingsVersion(const Json& root, document::Warnings& warnings) {
    const Json& version = memberOf(ourExtras(memberOf(root, "asset")), "version");
    if (version.IsNumber() && version.GetDouble() > settingsVersion)
        warnings.add("asset.extras.osgTessera: the settings are of version {}, and are read as version {}",
                     plainText(version), settingsVersion);
}

} // namespace osgTessera::import
