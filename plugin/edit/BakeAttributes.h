#pragma once

#include "edit/Edit.h"
#include "surface/Dice.h"

namespace osgTessera::edit {

/// Carries a primitive's attributes over to the samples of its diced faces.
class AttributeBaker {
public:
    AttributeBaker(Edit& edit, const surface::PrimitiveInput& input, const surface::Diced& diced)
        : _edit(edit), _input(input), _samples(diced.samples) {}

    /// Gives each of a primitive's or a morph target's attributes a new accessor. `placed` has the values of those that
    /// the surface itself decides, by name.
    void bake(Tree& attributes, const std::map<std::string, std::span<const glm::vec3>>& placed, bool isTarget);

private:
    struct Source {
        std::vector<float> values;
        std::size_t components;
    };

    Source read(const Tree& attributes, const std::string& name) const;
    mesh::Indices cornersOf(const surface::Sample& sample) const;
    std::vector<float> blend(const Source& source) const;
    std::vector<float> nearest(const Source& source) const;
    void bakeSkin(Tree& attributes);

    Edit& _edit;
    const surface::PrimitiveInput& _input;
    std::span<const surface::Sample> _samples;
};

} // namespace osgTessera::edit
