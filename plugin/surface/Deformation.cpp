#include "surface/Deformation.h"

#include "surface/Viewpoint.h"

namespace osgTessera::surface {
namespace {

void include(std::optional<Box>& box, const vec3& point) {
    box = box ? grow(*box, point) : boxOf(point);
}

template <typename Visit>
void forEachInfluence(const Deformation* deformation, std::size_t vertex, const Visit& visit) {
    const std::span<const vec4> sets = deformation ? deformation->influencesOf(vertex) : std::span<const vec4>();
    for (std::size_t set = 0; set < sets.size(); set += 2) {
        for (int i = 0; i < 4 && sets[set + 1][i] > 0; ++i)
            visit(static_cast<std::size_t>(sets[set][i]), sets[set + 1][i]);
    }
}

} // namespace

void Deformation::measure(mesh::Positions positions) {
    rest = boxOf(positions.front());
    targetBoxes.assign(targetParts == 0 ? 0 : offsets.size() / positions.size() / targetParts, boxOf(vec3(0)));
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        rest = grow(rest, positions[vertex]);
        forEachInfluence(this, vertex, [&](std::size_t joint, float) {
            jointBoxes.resize(std::max(jointBoxes.size(), joint + 1));
            include(jointBoxes[joint], positions[vertex]);
        });
        for (std::size_t target = 0; target < targetBoxes.size(); ++target)
            targetBoxes[target] = grow(targetBoxes[target], vec3(offsetOf(target, vertex)));
    }
}

Deformation Deformation::gathered(mesh::Indices sources) const {
    Deformation result{static_cast<int>(sources.size()), influenceSets, {}, targetParts, {}, {}, {}, {}};
    for (const std::uint32_t source : sources)
        result.influences.insert(result.influences.end(), influencesOf(source).begin(), influencesOf(source).end());
    for (std::size_t target = 0; target < targetBoxes.size(); ++target) {
        for (const std::uint32_t source : sources)
            result.offsets.insert(result.offsets.end(), &offsetOf(target, source),
                                  &offsetOf(target, source) + targetParts);
    }
    return result;
}

bool Deformation::suits(std::size_t weights, std::size_t joints) const {
    return (targetParts == 0 || weights <= targetBoxes.size()) && (joints == 0 || joints >= jointBoxes.size());
}

Box Deformation::boundsIn(const PoseTable& pose) const {
    Box morphed = boxOf(vec3(0));
    for (int i = 0; targetParts > 0 && i < pose.activeTargets; ++i) {
        const Box moved = transformed(mat3(pose.texels[i].y), targetBoxes[static_cast<std::size_t>(pose.texels[i].x)]);
        morphed = {morphed.low + moved.low, morphed.high + moved.high};
    }
    // A skinned vertex is a blend of where each of its joints would take it.
    std::optional<Box> skinned;
    for (std::size_t joint = 0; pose.isSkinned && joint < jointBoxes.size(); ++joint) {
        if (!jointBoxes[joint])
            continue;
        const Box box = placed(&pose.texels[pose.activeTargets + 3 * joint],
                               {jointBoxes[joint]->low + morphed.low, jointBoxes[joint]->high + morphed.high});
        include(skinned, box.low);
        include(skinned, box.high);
    }
    return skinned.value_or(Box{rest.low + morphed.low, rest.high + morphed.high});
}

bool moveAlike(const Deformation* first, std::size_t firstVertex, const Deformation* second, std::size_t secondVertex) {
    // Weights stored as bytes are only this exact.
    constexpr float weightRounding = 0.005f;
    bool isAlike = true;
    const auto compare = [&isAlike](const Deformation* a, std::size_t inA, const Deformation* b, std::size_t inB) {
        const auto weightOf = [](const Deformation* deformation, std::size_t vertex, std::size_t joint) {
            float sum = 0;
            forEachInfluence(deformation, vertex,
                             [&](std::size_t each, float weight) { sum += each == joint ? weight : 0; });
            return sum;
        };
        forEachInfluence(a, inA, [&](std::size_t joint, float) {
            isAlike = isAlike && std::abs(weightOf(a, inA, joint) - weightOf(b, inB, joint)) <= weightRounding;
        });
        for (std::size_t target = 0; a && target < a->targetBoxes.size(); ++target) {
            const vec4 other = b && target < b->targetBoxes.size() ? b->offsetOf(target, inB) : vec4(0);
            isAlike =
                isAlike && distance(a->offsetOf(target, inA), other) <= 1e-5f * distance(a->rest.low, a->rest.high);
        }
    };
    compare(first, firstVertex, second, secondVertex);
    compare(second, secondVertex, first, firstVertex);
    return isAlike;
}

} // namespace osgTessera::surface
