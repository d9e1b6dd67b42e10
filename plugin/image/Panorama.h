#pragma once

#include <glm/glm.hpp>

#include <array>
#include <vector>

namespace osgTessera::image {

/// Linear light from every direction, by longitude and latitude. Row 0 looks down -Z, and the middle column along +X.
struct Panorama {
    int width = 0;
    int height = 0;
    std::vector<glm::vec3> texels;
};

/// A panorama as shaders/environment.glsl reads it.
struct BlurredPanorama {
    /// A mip chain, as GGX lobes of roughness 0, 0.2 and so on to 1 see it.
    std::array<Panorama, 6> levels;
    /// The cosine-weighted mean around a normal is these times x, y, z, xy, yz, zx, 1, 3zz - 1 and xx - yy.
    std::array<glm::vec3, 9> harmonics{};
};

BlurredPanorama blur(const Panorama& source);

} // namespace osgTessera::image
