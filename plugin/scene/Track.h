#pragma once

#include <osgAnimation/Channel>

#include <array>
#include <optional>
#include <vector>

// Between glTF's keyframes and osgAnimation's own channels, which OSG can copy and store.

namespace osgTessera::scene {

/// What a channel's name says that it drives. A morph target's is `weightPrefix` and the target's number.
inline constexpr std::string_view weightPrefix = "weight ";
/// SIZE_MAX for any other name.
std::size_t morphTargetOf(const std::string& name);

/// In the order of `interpolationNames`.
enum class Interpolation : std::uint8_t { Step, Linear, Cubic };
inline constexpr std::array<std::string_view, 3> interpolationNames{"STEP", "LINEAR", "CUBICSPLINE"};

struct Track {
    Interpolation interpolation = Interpolation::Linear;
    std::size_t components = 1; ///< 1, 3, or 4 for a rotation
    std::vector<float> times;
    std::vector<float> values; ///< for each time; a cubic has a tangent before and after each value

    std::size_t valuesPerKey() const { return interpolation == Interpolation::Cubic ? 3 : 1; }
};

osg::ref_ptr<osgAnimation::Channel> channelOf(const Track& track);
/// Nothing for an empty channel, or a kind that channelOf() does not make.
std::optional<Track> trackOf(const osgAnimation::Channel& channel);

} // namespace osgTessera::scene
