#include "scene/Track.h"

#include <algorithm>

namespace osgTessera::scene {
namespace {

using namespace osgAnimation;

template <typename Value>
Value valueAt(const Track& track, std::size_t index) {
    const float* first = &track.values[index * track.components];
    if constexpr (std::is_same_v<Value, float>) {
        return *first;
    } else if constexpr (std::is_same_v<Value, osg::Quat>) {
        const osg::Quat stored(first[0], first[1], first[2], first[3]);
        return stored.length() > 0 ? stored / stored.length() : osg::Quat();
    } else {
        Value value;
        std::copy_n(first, Value::num_components, value.ptr());
        return value;
    }
}

template <typename Value>
void appendValue(Track& track, const Value& value) {
    if constexpr (std::is_same_v<Value, float>)
        track.values.push_back(value);
    else
        track.values.insert(track.values.end(), std::begin(value._v), std::end(value._v));
}

/// osgAnimation keeps both inner control points of a span with the key that starts it.
template <typename Kind>
osg::ref_ptr<Channel> makeChannel(const Track& track) {
    using Value = typename Kind::UsingType;
    using Key = typename Kind::KeyframeContainerType::KeyType;
    const osg::ref_ptr<Kind> channel = new Kind;
    auto& keys = *channel->getOrCreateSampler()->getOrCreateKeyframeContainer();
    keys.reserve(track.times.size());
    for (std::size_t i = 0; i < track.times.size(); ++i) {
        const double time = track.times[i];
        if constexpr (std::is_same_v<Key, TemplateKeyframe<Value>>) {
            // osgAnimation takes a step just after its time, and glTF at it.
            const bool isEarlier = track.interpolation == Interpolation::Step && i > 0 && i + 1 < track.times.size();
            keys.push_back(Key(isEarlier ? std::nextafter(time, 0.0) : time, valueAt<Value>(track, i)));
        } else {
            const std::size_t next = std::min(i + 1, track.times.size() - 1);
            const float third = (track.times[next] - track.times[i]) / 3;
            const auto value = valueAt<Value>(track, 3 * i + 1);
            keys.push_back(Key(time, {value, value + valueAt<Value>(track, 3 * i + 2) * third,
                                      valueAt<Value>(track, 3 * next + 1) - valueAt<Value>(track, 3 * next) * third}));
        }
    }
    return channel;
}

template <typename Kind>
void readChannel(const Channel& any, Track& track) {
    using Value = typename Kind::UsingType;
    const auto* keys =
        dynamic_cast<const typename Kind::KeyframeContainerType*>(any.getSampler()->getKeyframeContainer());
    for (std::size_t i = 0; keys && i < keys->size(); ++i) {
        const auto& key = (*keys)[i];
        track.times.push_back(static_cast<float>(key.getTime()));
        if constexpr (std::is_same_v<std::decay_t<decltype(key)>, TemplateKeyframe<Value>>) {
            appendValue(track, key.getValue());
        } else {
            const auto tangent = [](const Value& rise, double span) {
                return span > 0 ? rise * static_cast<float>(3 / span) : Value();
            };
            const auto& before = (*keys)[i > 0 ? i - 1 : 0];
            const auto& after = (*keys)[std::min<std::size_t>(i + 1, keys->size() - 1)];
            const Value& value = key.getValue().getPosition();
            appendValue(track,
                        tangent(value - before.getValue().getControlPointOut(), key.getTime() - before.getTime()));
            appendValue(track, value);
            appendValue(track, tangent(key.getValue().getControlPointIn() - value, after.getTime() - key.getTime()));
        }
    }
}

struct ChannelKind {
    Interpolation interpolation;
    std::size_t components;
    const std::type_info& type;
    osg::ref_ptr<Channel> (*make)(const Track&);
    void (*read)(const Channel&, Track&);
};

template <typename Kind>
ChannelKind kind(Interpolation interpolation, std::size_t components) {
    return {interpolation, components, typeid(Kind), makeChannel<Kind>, readChannel<Kind>};
}

const std::array<ChannelKind, 9>& channelKinds() {
    using enum Interpolation;
    // glTF's cubic rotation is a curve through four numbers, which is then made of unit length.
    static const std::array kinds{kind<FloatStepChannel>(Step, 1),         kind<FloatLinearChannel>(Linear, 1),
                                  kind<FloatCubicBezierChannel>(Cubic, 1), kind<Vec3StepChannel>(Step, 3),
                                  kind<Vec3LinearChannel>(Linear, 3),      kind<Vec3CubicBezierChannel>(Cubic, 3),
                                  kind<QuatStepChannel>(Step, 4),          kind<QuatSphericalLinearChannel>(Linear, 4),
                                  kind<Vec4CubicBezierChannel>(Cubic, 4)};
    return kinds;
}

} // namespace

std::size_t morphTargetOf(const std::string& name) {
    return name.starts_with(weightPrefix) ? std::strtoul(&name[weightPrefix.size()], nullptr, 10) : SIZE_MAX;
}

osg::ref_ptr<Channel> channelOf(const Track& track) {
    const auto fits = [&track](const ChannelKind& each) {
        return each.interpolation == track.interpolation && each.components == track.components;
    };
    return std::ranges::find_if(channelKinds(), fits)->make(track);
}

std::optional<Track> trackOf(const Channel& channel) {
    for (const ChannelKind& each : channelKinds()) {
        Track track{each.interpolation, each.components, {}, {}};
        if (each.type == typeid(channel) && channel.getSampler())
            each.read(channel, track);
        if (!track.times.empty())
            return track;
    }
    return {};
}

} // namespace osgTessera::scene
