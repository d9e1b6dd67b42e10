#pragma once

#include "support/GltfBuilder.h"

namespace fixtures {

/// Adds a channel to the clip of that name, which it makes if need be.
void addChannel(GltfBuilder& gltf, const std::string& clip, int node, const std::string& path,
                const std::vector<float>& times, const std::vector<float>& values,
                const std::string& interpolation = "LINEAR");

/// Skins a node's mesh, which is made of `shapes`, to new joints "hip" and "knee" at the origin. The knee takes over
/// from y = -1 to y = 1, and in the clip "bend" it turns about Z by `degrees` in the first of two seconds.
void addSkin(GltfBuilder& gltf, int node, const std::vector<Shape>& shapes, float degrees = 90);

void addInstances(GltfBuilder& gltf, int node, const std::vector<glm::vec3>& translations,
                  const std::vector<glm::vec3>& scales = {});

} // namespace fixtures
