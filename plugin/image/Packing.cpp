#include "image/Packing.h"

#include "parallel/Loops.h"

#include <glm/glm.hpp>

namespace osgTessera::image {
namespace {

/// The mean of the first level's texels over some area. Its normal is shorter the more they differ.
struct Mean {
    glm::vec3 normal{};
    glm::vec2 surface{}; ///< roughness and metallic
};

glm::u8vec4 toBytes(const glm::vec4& value) {
    return clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f;
}

glm::u8vec4 packTexel(const glm::vec3& normal, const glm::vec2& surface) {
    const float size = length(normal);
    return toBytes({size > 0.01f ? glm::vec2(normal) * (0.5f / size) + 0.5f : glm::vec2(0.5f), surface});
}

Mean unpackTexel(const glm::u8vec4& texel) {
    const glm::vec4 value = glm::vec4(texel) * (1.0f / 255);
    const glm::vec2 xy = 2.0f * glm::vec2(value) - 1.0f;
    // Microsoft's packer writes (1, 1) where there was no normal map.
    const float squared = dot(xy, xy);
    return {squared > 1.8f ? glm::vec3(0, 0, 1) : normalize(glm::vec3(xy, std::sqrt(std::max(1 - squared, 0.0f)))),
            {value.b, value.a}};
}

/// What `map` gives at the centre of a texel of `target`.
glm::vec4 sample(const Rgba& map, const Rgba& target, glm::ivec2 texel, const Stretch& stretch) {
    const glm::ivec2 size(map.width, map.height);
    if (map.width == target.width && map.height == target.height)
        return glm::vec4(map.at(texel.x, texel.y)) * (1.0f / 255);
    const glm::vec2 place = (glm::vec2(texel) + 0.5f) * glm::vec2(size) / glm::vec2(target.width, target.height) - 0.5f;
    const glm::vec2 share = stretch.isNearest ? round(fract(place)) : fract(place);
    const auto read = [&](int x, int y) {
        const glm::ivec2 at = glm::ivec2(floor(place)) + glm::ivec2(x, y);
        const glm::ivec2 inside = mix(clamp(at, glm::ivec2(0), size - 1), (at + size) % size, stretch.repeats);
        return glm::vec4(map.at(inside.x, inside.y)) * (1.0f / 255);
    };
    return mix(mix(read(0, 0), read(1, 0), share.x), mix(read(0, 1), read(1, 1), share.x), share.y);
}

/// Normals whose mean has this length spread like a von Mises-Fisher lobe of sharpness k, whose variance adds to the
/// squared roughness. After Neubelt and Pettineo, "Crafting a next-gen material pipeline for The Order: 1886" (2013).
float roughened(float roughness, float normalLength, float factor) {
    const float r = std::clamp(normalLength, 1e-3f, 1.0f);
    const float variance = (1 - r * r) / (2 * (3 * r - r * r * r));
    return factor > 0 ? std::sqrt(roughness * roughness + variance / (factor * factor)) : roughness;
}

} // namespace

Rgba packMaps(const CoreMaps& maps, const Stretch& stretch) {
    const auto side = [&](std::size_t Rgba::*which) {
        const std::size_t greater = std::max(maps.normal ? (*maps.normal).*which : 1,
                                             maps.metallicRoughness ? (*maps.metallicRoughness).*which : 1);
        return (greater + stretch.multiple - 1) / stretch.multiple * stretch.multiple;
    };
    Rgba packed(side(&Rgba::width), side(&Rgba::height));
    parallel::forEach(packed.height, [&](std::size_t y) {
        for (std::size_t x = 0; x < packed.width; ++x) {
            const auto read = [&](const std::optional<Rgba>& map, const glm::vec4& otherwise) {
                return map ? sample(*map, packed, {x, y}, stretch) : otherwise;
            };
            const glm::vec4 surface = read(maps.metallicRoughness, glm::vec4(1));
            packed.at(x, y) = packTexel(2.0f * read(maps.normal, {0.5f, 0.5f, 1, 1}) - 1.0f, {surface.g, surface.b});
        }
    });
    return packed;
}

std::vector<Rgba> packedMipChain(Rgba packed, float roughnessFactor) {
    std::vector<Rgba> levels;
    levels.push_back(std::move(packed));
    std::vector<Mean> means;
    while (levels.back().texels.size() > 1) {
        const Rgba& above = levels.back();
        Rgba level(std::max<std::size_t>(above.width / 2, 1), std::max<std::size_t>(above.height / 2, 1));
        std::vector<Mean> next(level.texels.size());
        parallel::forEach(level.height, [&](std::size_t y) {
            for (std::size_t x = 0; x < level.width; ++x) {
                Mean sum;
                float count = 0;
                for (std::size_t v = y * above.height / level.height; v < (y + 1) * above.height / level.height; ++v) {
                    for (std::size_t u = x * above.width / level.width; u < (x + 1) * above.width / level.width; ++u) {
                        const Mean part = means.empty() ? unpackTexel(above.at(u, v)) : means[v * above.width + u];
                        sum = {sum.normal + part.normal, sum.surface + part.surface};
                        count += 1;
                    }
                }
                const Mean& mean = next[y * level.width + x] = {sum.normal / count, sum.surface / count};
                level.at(x, y) = packTexel(
                    mean.normal, {roughened(mean.surface.x, length(mean.normal), roughnessFactor), mean.surface.y});
            }
        });
        means = std::move(next);
        levels.push_back(std::move(level));
    }
    return levels;
}

CoreMaps unpackMaps(const Rgba& packed) {
    // Block compression can move a constant by a step or two.
    constexpr float noise = 2.5f / 255;
    Rgba normal(packed.width, packed.height);
    Rgba surface(packed.width, packed.height);
    bool hasNormal = false;
    bool hasSurface = false;
    for (std::size_t i = 0; i < packed.texels.size(); ++i) {
        const Mean texel = unpackTexel(packed.texels[i]);
        normal.texels[i] = toBytes({0.5f * texel.normal + 0.5f, 1});
        surface.texels[i] = toBytes({1, texel.surface, 1});
        hasNormal = hasNormal || std::max(std::abs(texel.normal.x), std::abs(texel.normal.y)) > 2 * noise;
        hasSurface = hasSurface || std::min(texel.surface.x, texel.surface.y) < 1 - noise;
    }
    return {hasNormal ? std::optional(std::move(normal)) : std::nullopt,
            hasSurface ? std::optional(std::move(surface)) : std::nullopt};
}

} // namespace osgTessera::image
