#include "edit/BakeAttributes.h"

#include "document/AddObjects.h"

namespace osgTessera::edit {
namespace {

void normalizeTangents(std::vector<float>& values) {
    for (float* tangent = values.data(); tangent != values.data() + values.size(); tangent += 4) {
        const glm::vec3 unit = surface::unitOrZero({tangent[0], tangent[1], tangent[2]});
        const glm::vec4 whole(unit == glm::vec3(0) ? glm::vec3(1, 0, 0) : unit, tangent[3] < 0 ? -1 : 1);
        std::copy_n(&whole.x, 4, tangent);
    }
}

struct Influence {
    float joint;
    float weight;
};

/// The heaviest, in an order that depends on nothing else, so that both sides of an edge keep the same.
void keepHeaviest(std::vector<Influence>& influences, std::size_t count) {
    std::ranges::sort(influences, [](const Influence& a, const Influence& b) {
        return std::pair(-a.weight, a.joint) < std::pair(-b.weight, b.joint);
    });
    influences.resize(count);
    float sum = 0;
    for (const Influence& each : influences)
        sum += each.weight;
    for (Influence& each : influences)
        each.weight /= sum > 0 ? sum : 1;
}

} // namespace

AttributeBaker::Source AttributeBaker::read(const Tree& attributes, const std::string& name) const {
    if (!attributes.contains(name))
        throw Error("{} is missing", name);
    const document::AccessorView view(_edit.source(), indexIn(attributes[name]));
    if (view.count() != _input.positions.size())
        throw Error("{} has {} elements, but POSITION has {}", name, view.count(), _input.positions.size());
    return {_edit.floatsOf(view.index()), static_cast<std::size_t>(view.components())};
}

mesh::Indices AttributeBaker::cornersOf(const surface::Sample& sample) const {
    const auto corners = static_cast<std::size_t>(_input.corners());
    return _input.faces().subspan(sample.face * corners, corners);
}

std::vector<float> AttributeBaker::blend(const Source& source) const {
    std::vector<float> result(_samples.size() * source.components);
    for (float* out = result.data(); const surface::Sample& sample : _samples) {
        for (int corner = 0; const std::uint32_t vertex : cornersOf(sample)) {
            for (std::size_t i = 0; i < source.components; ++i)
                out[i] += sample.weights[corner] * source.values[vertex * source.components + i];
            ++corner;
        }
        out += source.components;
    }
    return result;
}

std::vector<float> AttributeBaker::nearest(const Source& source) const {
    std::vector<float> result;
    result.reserve(_samples.size() * source.components);
    for (const surface::Sample& sample : _samples) {
        const float* weights = &sample.weights.x;
        const std::uint32_t vertex = cornersOf(sample)[std::max_element(weights, weights + 4) - weights];
        std::copy_n(&source.values[vertex * source.components], source.components, std::back_inserter(result));
    }
    return result;
}

void AttributeBaker::bakeSkin(Tree& attributes) {
    std::vector<std::array<Source, 2>> sets;
    const auto nameOf = [](const char* kind, std::size_t set) { return fmt::format("{}_{}", kind, set); };
    while (attributes.contains(nameOf("JOINTS", sets.size()))) {
        sets.push_back(
            {read(attributes, nameOf("JOINTS", sets.size())), read(attributes, nameOf("WEIGHTS", sets.size()))});
        if (sets.back()[0].components != 4 || sets.back()[1].components != 4)
            throw Error("joints and weights must be VEC4");
    }

    std::vector<std::array<std::vector<float>, 2>> baked(sets.size());
    std::vector<Influence> influences;
    for (std::size_t s = 0; s < _samples.size() && !sets.empty(); ++s) {
        influences.clear();
        for (int corner = 0; const std::size_t vertex : cornersOf(_samples[s])) {
            for (std::size_t slot = 0; slot < 4 * sets.size(); ++slot) {
                const float joint = sets[slot / 4][0].values[4 * vertex + slot % 4];
                const float weight = sets[slot / 4][1].values[4 * vertex + slot % 4] * _samples[s].weights[corner];
                if (const auto same = std::ranges::find(influences, joint, &Influence::joint); same != influences.end())
                    same->weight += weight;
                else if (weight > 0)
                    influences.push_back({joint, weight});
            }
            ++corner;
        }
        keepHeaviest(influences, 4 * sets.size());
        for (std::size_t slot = 0; slot < influences.size(); ++slot) {
            baked[slot / 4][0].push_back(influences[slot].joint);
            baked[slot / 4][1].push_back(influences[slot].weight);
        }
    }
    for (std::size_t set = 0; set < sets.size(); ++set) {
        attributes[nameOf("JOINTS", set)] =
            document::addAttribute(_edit.asset, baked[set][0], {4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT});
        attributes[nameOf("WEIGHTS", set)] = document::addAttribute(_edit.asset, baked[set][1], {4});
    }
}

void AttributeBaker::bake(Tree& attributes, const std::map<std::string, std::span<const glm::vec3>>& placed,
                          bool isTarget) {
    bakeSkin(attributes);
    for (const auto& [name, values] : placed)
        attributes[name] = document::addAttribute(_edit.asset, {&values.front().x, 3 * values.size()},
                                                  {.components = 3, .hasBounds = name == "POSITION"});
    for (const auto& attribute : attributes.items()) {
        const std::string& name = attribute.key();
        if (placed.contains(name) || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_"))
            continue;
        const Source source = read(attributes, name);
        const tinygltf::Accessor stored = _edit.source().accessor(indexIn(attribute.value()));
        document::ElementType type{static_cast<int>(source.components)};
        // Between two feature numbers there is no third.
        const bool isLabel =
            name.starts_with('_') && (name.find("ID") != std::string::npos ||
                                      (stored.componentType != type.componentType && !stored.normalized));
        std::vector<float> values = isLabel ? nearest(source) : blend(source);
        if (name.starts_with('_'))
            type = {type.components, stored.componentType, stored.normalized};
        else if (name == "TANGENT" && source.components == 4)
            normalizeTangents(values);
        else if (name.starts_with("COLOR_") && !isTarget)
            std::ranges::transform(values, values.begin(), [](float value) { return std::clamp(value, 0.0f, 1.0f); });
        attribute.value() = document::addAttribute(_edit.asset, values, type);
    }
}

} // namespace osgTessera::edit
