#include "import/ImportDeformation.h"

namespace osgTessera::import {
namespace {

using surface::Deformation;

constexpr std::array<const char*, 3> targetParts{"POSITION", "NORMAL", "TANGENT"};

std::vector<float> forEachVertex(ArrayImporter& arrays, int accessor, int components, const Deformation& deformation) {
    std::vector<float> values = arrays.numbers(accessor, components);
    if (std::cmp_not_equal(values.size() / components, deformation.vertexCount))
        throw document::Error("accessors[{}] has {} elements, but POSITION has {}", accessor,
                              values.size() / components, deformation.vertexCount);
    return values;
}

void readInfluences(const tinygltf::Primitive& source, ArrayImporter& arrays, Deformation& deformation) {
    std::vector<std::pair<std::vector<float>, std::vector<float>>> sets;
    for (const auto& attributes = source.attributes;;) {
        const auto joints = attributes.find(fmt::format("JOINTS_{}", sets.size()));
        const auto weights = attributes.find(fmt::format("WEIGHTS_{}", sets.size()));
        if (joints == attributes.end() || weights == attributes.end())
            break;
        sets.emplace_back(forEachVertex(arrays, joints->second, 4, deformation),
                          forEachVertex(arrays, weights->second, 4, deformation));
    }
    deformation.influenceSets = std::min(static_cast<int>(sets.size()), Deformation::mostInfluenceSets);
    const auto kept = 4 * static_cast<std::size_t>(deformation.influenceSets);
    std::vector<std::pair<float, float>> pulls; // weight and joint
    deformation.influences.reserve(kept / 2 * deformation.vertexCount);
    for (std::size_t vertex = 0; kept > 0 && std::cmp_less(vertex, deformation.vertexCount); ++vertex) {
        pulls.clear();
        for (const auto& [joints, weights] : sets) {
            for (std::size_t i = 4 * vertex; i < 4 * vertex + 4; ++i)
                pulls.emplace_back(std::clamp(weights[i], 0.0f, 1e6f),
                                   std::clamp(std::floor(joints[i]), 0.0f, 65535.0f));
        }
        // Exporters round weights, and leave some vertices with none, which then follow their first joint.
        if (std::ranges::max(pulls).first == 0)
            pulls.front().first = 1;
        std::ranges::sort(pulls, std::greater());
        float sum = 0;
        for (std::size_t i = 0; i < kept; ++i)
            sum += pulls[i].first;
        for (std::size_t first = 0; first < kept; first += 4) {
            glm::vec4 joints(0);
            glm::vec4 weights(0);
            for (int i = 0; i < 4 && pulls[first + i].first > 0; ++i) {
                weights[i] = pulls[first + i].first / sum;
                joints[i] = pulls[first + i].second;
            }
            deformation.influences.insert(deformation.influences.end(), {joints, weights});
        }
    }
}

void readTargets(const tinygltf::Primitive& source, std::size_t targetCount, const scene::VertexArrays& vertices,
                 ArrayImporter& arrays, Deformation& deformation) {
    const int partsPresent = !vertices.normals ? 1 : vertices.tangents ? 3 : 2;
    for (const std::map<std::string, int>& target : source.targets) {
        for (int part = 0; part < partsPresent; ++part)
            deformation.targetParts =
                std::max(deformation.targetParts, part == 0 || target.contains(targetParts[part]) ? part + 1 : 0);
    }
    const auto parts = static_cast<std::size_t>(deformation.targetParts);
    const auto count = static_cast<std::size_t>(deformation.vertexCount);
    arrays.charge(source.attributes.at("POSITION"), count, targetCount * parts * sizeof(glm::vec4));
    deformation.offsets.resize(targetCount * count * parts);
    for (std::size_t target = 0; target < source.targets.size(); ++target) {
        for (std::size_t part = 0; part < parts; ++part) {
            const auto found = source.targets[target].find(targetParts[part]);
            if (found == source.targets[target].end())
                continue;
            const std::vector<float> values = forEachVertex(arrays, found->second, 3, deformation);
            for (std::size_t i = 0; i < count; ++i)
                deformation.offsets[(target * count + i) * parts + part] = {values[3 * i], values[3 * i + 1],
                                                                            values[3 * i + 2], 0};
        }
    }
}

} // namespace

std::shared_ptr<const Deformation> importDeformation(const tinygltf::Primitive& source, std::size_t targetCount,
                                                     const scene::Primitive& primitive, ArrayImporter& arrays,
                                                     const std::function<void(const std::string&)>& warn) {
    const auto deformation = std::make_shared<Deformation>();
    deformation->vertexCount = static_cast<int>(primitive.positions().size());
    readInfluences(source, arrays, *deformation);
    readTargets(source, targetCount, primitive.geometry.vertices, arrays, *deformation);
    for (const std::map<std::string, int>& target : source.targets) {
        for (const auto& [name, accessor] : target) {
            if (name.starts_with("TEXCOORD_") || name.starts_with("COLOR_"))
                warn(fmt::format("its morph targets leave {} as it is", name));
        }
    }
    deformation->measure(primitive.positions());
    return deformation->influenceSets + deformation->targetParts > 0 ? deformation : nullptr;
}

} // namespace osgTessera::import
