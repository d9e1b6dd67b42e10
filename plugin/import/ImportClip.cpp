#include "import/ImportClip.h"

#include "import/Extras.h"
#include "scene/Track.h"

namespace osgTessera::import {
namespace {

using document::Error;
using document::itemsOf;
using document::Json;
using document::memberOf;
using document::stringOf;

/// `width` is the count of numbers in one value: all the weights, for a mesh.
scene::Track readTrack(ArrayImporter& arrays, const Json& sampler, std::size_t width, bool areWeights) {
    const int input = memberOf(sampler, "input").GetInt();
    const int output = memberOf(sampler, "output").GetInt();
    scene::Track track{scene::Interpolation::Linear, width, arrays.numbers(input, 1),
                       arrays.numbers(output, areWeights ? 1 : static_cast<int>(width))};
    if (const Json& name = memberOf(sampler, "interpolation"); name.IsString())
        track.interpolation = scene::Interpolation(
            std::ranges::find(scene::interpolationNames, document::textOf(name)) - scene::interpolationNames.begin());
    if (track.times.empty() || !std::ranges::is_sorted(track.times))
        throw Error("the times in accessors[{}] do not rise", input);
    if (track.values.size() != track.times.size() * track.valuesPerKey() * width)
        throw Error("accessors[{}] has {} numbers, which do not suit {} keys", output, track.values.size(),
                    track.times.size());
    // A key of osgAnimation's is several times the size of its numbers.
    arrays.charge(output, track.values.size(), 32);
    return track;
}

/// osgAnimation takes a clip's length from its first key, but plays it from zero.
void startAtZero(scene::Track& track) {
    const auto width = static_cast<std::ptrdiff_t>(track.components);
    std::vector<float> key(track.values.begin(), track.values.begin() + width);
    if (track.interpolation == scene::Interpolation::Cubic) {
        std::fill_n(track.values.begin(), width, 0.0f);
        key.assign(track.values.begin(), track.values.begin() + 3 * width);
        std::fill_n(key.begin() + 2 * width, width, 0.0f);
    }
    track.times.insert(track.times.begin(), 0);
    track.values.insert(track.values.begin(), key.begin(), key.end());
}

void addChannels(const scene::Track& track, const std::string& path, const scene::Mover& mover,
                 osgAnimation::Animation& clip) {
    const auto add = [&](const scene::Track& source, const std::string& name) {
        const osg::ref_ptr<osgAnimation::Channel> channel = scene::channelOf(source);
        channel->setName(name);
        channel->setTargetName(mover.key);
        clip.getChannels().push_back(channel);
    };
    if (path != "weights")
        return add(track, path);
    for (std::size_t target = 0; target < track.components; ++target) {
        scene::Track one{track.interpolation, 1, track.times, {}};
        for (std::size_t i = target; i < track.values.size(); i += track.components)
            one.values.push_back(track.values[i]);
        add(one, fmt::format("{}{}", scene::weightPrefix, target));
    }
}

} // namespace

osg::ref_ptr<osgAnimation::Animation> importClip(ArrayImporter& arrays, std::size_t index,
                                                 const std::function<const scene::Mover*(int node)>& moverOf,
                                                 document::Warnings& warnings) {
    const Json& json = itemsOf(memberOf(arrays.source().root(), "animations"))[index];
    const std::span<const Json> samplers = itemsOf(memberOf(json, "samplers"));
    osg::ref_ptr<osgAnimation::Animation> clip = new osgAnimation::Animation;
    const std::string name = stringOf(memberOf(json, "name"));
    clip->setName(name.empty() ? fmt::format("animation{}", index) : name);
    copyExtras(json, *clip);
    for (std::size_t number = 0; const Json& channel : itemsOf(memberOf(json, "channels"))) {
        const Json& node = memberOf(memberOf(channel, "target"), "node");
        const std::string path = stringOf(memberOf(memberOf(channel, "target"), "path"));
        const unsigned sampler = memberOf(channel, "sampler").GetUint();
        try {
            if (const scene::Mover* mover = node.IsInt() ? moverOf(node.GetInt()) : nullptr) {
                const std::size_t width = path == "rotation"                         ? 4
                                          : path == "translation" || path == "scale" ? 3
                                          : path == "weights"                        ? mover->restWeights.size()
                                                                                     : 0;
                if (width == 0 || sampler >= samplers.size())
                    throw width == 0 ? Error("nodes[{}] has no {} to drive", node.GetInt(), path)
                                     : Error("there is no samplers[{}]", sampler);
                scene::Track track = readTrack(arrays, samplers[sampler], width, path == "weights");
                if (track.times.front() > 0 && clip->getChannels().empty())
                    startAtZero(track);
                arrays.charge(document::Collection::Nodes, node.GetInt(), width, mover->key.size());
                addChannels(track, path, *mover, *clip);
            }
        } catch (const Error& error) {
            warnings.add("animations[{}].channels[{}]: {}; it is not played", index, number, error.what());
        }
        ++number;
    }
    clip->computeDuration();
    return clip;
}

} // namespace osgTessera::import
