#pragma once

#include <osg/Node>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace osgTessera {

enum class Setting : std::uint8_t {
    Tessellation,
    Level,
    PixelError,
    Curvature,
    DisplacementScale,
    Pipeline,
    Outline,
    OutlineColor,
    OutlineWidth,
    Wireframe,
    PackedTextures,
    View,
    Freeze,
    MemoryBudget,
};

inline constexpr std::size_t settingCount = 14;

/// One row of the settings table.
struct SettingInfo {
    enum class Type : std::uint8_t { Choice, Integer, Number, Color };

    Setting id;
    std::string_view name;
    Type type;
    std::span<const std::string_view> choices; ///< Choice
    double minimum;                            ///< Integer and Number
    double maximum;
    std::string_view defaultText;
    std::string_view help;
    bool isStored = true; ///< a file can hold it
};

/// Every setting, in the order of `Setting`.
std::span<const SettingInfo> settingsTable();

/// The row of that name, or null.
const SettingInfo* findSetting(std::string_view name);

/// The values that a setting takes, in words: "on or off".
std::string describeValues(const SettingInfo& info);

/// Values for some of the settings. Reading one that is not set gives its default.
class Settings {
public:
    /// Takes a name and a value as an option string has them. Throws std::invalid_argument if either is wrong.
    Settings& set(std::string_view name, std::string_view value);
    Settings& unset(Setting setting);
    bool has(Setting setting) const { return (_present >> static_cast<unsigned>(setting) & 1U) != 0; }
    bool empty() const { return _present == 0; }

    /// The value as `set` takes it.
    std::string text(Setting setting) const;
    /// A number itself, a choice's place in its list, or a colour as 0xRRGGBBAA.
    double number(Setting setting) const;

    /// These values, and the parent's where this has none.
    Settings over(const Settings& parent) const;
    /// These values, except for the settings that `other` has.
    Settings without(const Settings& other) const;

    /// These values, except for those that no file holds.
    Settings stored() const;

    bool operator==(const Settings&) const = default;

private:
    std::uint32_t _present = 0;
    std::array<double, settingCount> _values{};
};

/// What is set on the node itself.
Settings ownSettings(const osg::Node& node);

/// What holds at the node: its own settings over those of its first parent, and so on up.
Settings effectiveSettings(const osg::Node& node);

/// Replaces the own settings of any node, and restyles the glTF primitives under it. Call it where the scene graph
/// may change: between frames, or in the update traversal.
void setOwnSettings(osg::Node& node, const Settings& settings);

/// Changes one of the node's own settings. Throws std::invalid_argument if the name or the value is wrong.
void setSetting(osg::Node& node, std::string_view name, std::string_view value);

} // namespace osgTessera
