#include <osgTessera/Settings.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace osgTessera {
namespace {

using Type = SettingInfo::Type;

// The enums in ResolveStyle.cpp, render/Style.h and pipeline/Request.h follow the order of these lists.
constexpr std::array<std::string_view, 2> offOn{"off", "on"};
constexpr std::array<std::string_view, 4> modes{"auto", "off", "uniform", "adaptive"};
constexpr std::array<std::string_view, 4> pipelines{"auto", "patches", "compute", "mesh"};
constexpr std::array<std::string_view, 5> views{"shaded", "meshlets", "levels", "paths", "normals"};

// clang-format off
constexpr std::array<SettingInfo, settingCount> table{{
    {Setting::Tessellation, "tessellation", Type::Choice, modes, 0, 0, "auto",
     "How faces are divided. auto is adaptive for a mesh with quads or displacement, and off for any other."},
    {Setting::Level, "level", Type::Integer, {}, 1, 64, "4",
     "Segments along each edge when tessellation is uniform."},
    {Setting::PixelError, "pixelError", Type::Number, {}, 0.1, 16, "0.5",
     "Greatest distance from the true surface, in pixels, when tessellation is adaptive."},
    {Setting::Curvature, "curvature", Type::Number, {}, 0, 1, "1",
     "0 keeps faces flat, and 1 is the full PN surface."},
    {Setting::DisplacementScale, "displacementScale", Type::Number, {}, 0, FLT_MAX, "1",
     "Multiplies a material's displacement."},
    {Setting::Pipeline, "pipeline", Type::Choice, pipelines, 0, 0, "auto",
     "How the GPU tessellates. One that is missing falls back, with a warning."},
    {Setting::Outline, "outline", Type::Choice, offOn, 0, 0, "on",
     "Draws the edges that the file marks."},
    {Setting::OutlineColor, "outlineColor", Type::Color, {}, 0, 0, "#000000",
     "The outline's sRGB colour, and its opacity."},
    {Setting::OutlineWidth, "outlineWidth", Type::Number, {}, 0.25, 16, "1.5",
     "The outline's width in pixels. Half lies on each face, so a silhouette or border shows half."},
    {Setting::Wireframe, "wireframe", Type::Choice, offOn, 0, 0, "off",
     "Draws the tessellated triangles as lines."},
    {Setting::PackedTextures, "packedTextures", Type::Choice, offOn, 0, 0, "on",
     "Uses packed textures. off uses the core maps, or the factors where there are none."},
    {Setting::View, "view", Type::Choice, views, 0, 0, "shaded",
     "Colours by meshlet, by level, by path (blue is plain, orange is tessellated) or by normal.", false},
    {Setting::Freeze, "freeze", Type::Choice, offOn, 0, 0, "off",
     "Keeps the present detail and culling while the camera moves on.", false},
    {Setting::MemoryBudget, "memoryBudget", Type::Number, {}, 1, FLT_MAX, "512",
     "Megabytes of refined geometry for each GL context. Beyond it, detail is lowered evenly.", false},
}};
// clang-format on

constexpr std::size_t indexOf(Setting setting) {
    return static_cast<std::size_t>(setting);
}

template <typename Number, typename... Base>
std::optional<Number> parseWhole(std::string_view text, Base... base) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<double> parse(const SettingInfo& info, std::string_view text) {
    if (info.type == Type::Choice) {
        const auto choice = std::ranges::find(info.choices, text);
        return choice == info.choices.end() ? std::optional<double>() : choice - info.choices.begin();
    }
    if (info.type == Type::Color) {
        if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9))
            return {};
        return parseWhole<std::uint32_t>(std::string(text.substr(1)) + (text.size() == 7 ? "ff" : ""), 16);
    }
    const std::optional<double> number = parseWhole<double>(text);
    const bool fits = number && *number >= info.minimum && *number <= info.maximum &&
                      (info.type == Type::Number || std::trunc(*number) == *number);
    return fits ? number : std::nullopt;
}

} // namespace

std::span<const SettingInfo> settingsTable() {
    return table;
}

const SettingInfo* findSetting(std::string_view name) {
    const auto* found = std::ranges::find(table, name, &SettingInfo::name);
    return found == table.end() ? nullptr : found;
}

std::string describeValues(const SettingInfo& info) {
    if (info.type == Type::Choice)
        return fmt::format("{} or {}", fmt::join(info.choices.first(info.choices.size() - 1), ", "),
                           info.choices.back());
    if (info.type == Type::Color)
        return "#rrggbb or #rrggbbaa";
    if (info.maximum == FLT_MAX)
        return fmt::format("{} or more", info.minimum);
    return fmt::format("{} from {} to {}", info.type == Type::Integer ? "a whole number" : "a number", info.minimum,
                       info.maximum);
}

Settings& Settings::set(std::string_view name, std::string_view value) {
    const SettingInfo* info = findSetting(name);
    if (!info)
        throw std::invalid_argument(fmt::format("there is no setting \"{}\"", name));
    const std::optional<double> number = parse(*info, value);
    if (!number)
        throw std::invalid_argument(fmt::format("{} must be {}, not \"{}\"", name, describeValues(*info), value));
    _values[indexOf(info->id)] = *number;
    _present |= 1U << indexOf(info->id);
    return *this;
}

Settings& Settings::unset(Setting setting) {
    _values[indexOf(setting)] = 0;
    _present &= ~(1U << indexOf(setting));
    return *this;
}

double Settings::number(Setting setting) const {
    static const Settings defaults = [] {
        Settings all;
        for (const SettingInfo& info : table)
            all.set(info.name, info.defaultText);
        return all;
    }();
    return (has(setting) ? _values : defaults._values)[indexOf(setting)];
}

std::string Settings::text(Setting setting) const {
    const SettingInfo& info = table[indexOf(setting)];
    const double value = number(setting);
    if (info.type == Type::Choice)
        return std::string(info.choices[static_cast<std::size_t>(value)]);
    if (info.type != Type::Color)
        return fmt::format("{}", value);
    const auto color = static_cast<std::uint32_t>(value);
    return (color & 0xFF) == 0xFF ? fmt::format("#{:06x}", color >> 8) : fmt::format("#{:08x}", color);
}

Settings Settings::over(const Settings& parent) const {
    Settings merged = parent;
    merged._present |= _present;
    for (const SettingInfo& info : table) {
        if (has(info.id))
            merged._values[indexOf(info.id)] = _values[indexOf(info.id)];
    }
    return merged;
}

Settings Settings::without(const Settings& other) const {
    Settings rest = *this;
    for (const SettingInfo& info : table) {
        if (other.has(info.id))
            rest.unset(info.id);
    }
    return rest;
}

Settings Settings::stored() const {
    Settings rest = *this;
    for (const SettingInfo& info : table) {
        if (!info.isStored)
            rest.unset(info.id);
    }
    return rest;
}

} // namespace osgTessera
