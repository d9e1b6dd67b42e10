#include "image/Panorama.h"

#include "parallel/Loops.h"

#include <algorithm>
#include <numbers>

namespace osgTessera::image {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr int sharpestWidth = 1024;
constexpr int lobeSamples = 96;

glm::vec3 directionAt(const Panorama& map, int x, int y) {
    const glm::vec2 angles =
        ((glm::vec2(x, y) + 0.5f) / glm::vec2(map.width, map.height) - 0.5f) * glm::vec2(2 * pi, pi);
    return {std::cos(angles.y) * std::cos(angles.x), -std::cos(angles.y) * std::sin(angles.x), std::sin(angles.y)};
}

glm::vec3 lightFrom(const Panorama& map, const glm::vec3& direction) {
    const glm::vec2 angles(std::atan2(-direction.y, direction.x), std::asin(std::clamp(direction.z, -1.0f, 1.0f)));
    const glm::vec2 at = (angles / glm::vec2(2 * pi, pi) + 0.5f) * glm::vec2(map.width, map.height) - 0.5f;
    const glm::ivec2 low(floor(at));
    const auto row = [&](int y) {
        const glm::vec3* texels = &map.texels[static_cast<std::size_t>(std::clamp(y, 0, map.height - 1)) * map.width];
        return mix(texels[(low.x + map.width) % map.width], texels[(low.x + 1) % map.width], fract(at).x);
    };
    return mix(row(low.y), row(low.y + 1), fract(at).y);
}

template <typename Paint>
Panorama painted(int width, const Paint& paint) {
    Panorama map{width, width / 2, std::vector<glm::vec3>(static_cast<std::size_t>(width) * (width / 2))};
    parallel::forEach(map.height, [&](int y) {
        for (int x = 0; x < width; ++x)
            map.texels[static_cast<std::size_t>(y) * width + x] = paint(map, x, y);
    });
    return map;
}

/// Each texel is the mean of those that it covers.
Panorama resized(const Panorama& source, int width) {
    return painted(width, [&source](const Panorama& map, int x, int y) {
        if (source.width < map.width)
            return lightFrom(source, directionAt(map, x, y));
        const glm::ivec2 size(source.width, source.height);
        const glm::ivec2 low = glm::ivec2(x, y) * size / glm::ivec2(map.width, map.height);
        const glm::ivec2 high = max(glm::ivec2(x + 1, y + 1) * size / glm::ivec2(map.width, map.height), low + 1);
        glm::vec3 sum(0);
        for (int row = low.y; row < high.y; ++row) {
            for (int column = low.x; column < high.x; ++column)
                sum += source.texels[static_cast<std::size_t>(row) * source.width + column];
        }
        return sum / static_cast<float>((high.x - low.x) * (high.y - low.y));
    });
}

/// Krivanek and Colbert, "Real-time shading with filtered importance sampling" (2008): each sample reads the mip whose
/// texels are as large as its share of the lobe.
Panorama seenByLobe(const std::vector<Panorama>& mips, int width, float roughness) {
    const float a2 = std::pow(roughness, 4.0f);
    std::vector<std::pair<glm::vec3, const Panorama*>> samples;
    for (int i = 0; i < lobeSamples; ++i) {
        const float share = (static_cast<float>(i) + 0.5f) / lobeSamples;
        const float halfCosine2 = (1 - share) / (1 + (a2 - 1) * share);
        const float cosine = 2 * halfCosine2 - 1;
        const float turn = static_cast<float>(i) * 2 * pi / std::numbers::phi_v<float>;
        const float density = a2 / (4 * pi * std::pow(1 + (a2 - 1) * halfCosine2, 2.0f));
        const float level = std::log2(sharpestWidth / (2 * pi * std::sqrt(density * lobeSamples))) + 0.5f;
        if (cosine > 0)
            samples.emplace_back(
                glm::vec3(std::sqrt(1 - cosine * cosine) * glm::vec2(std::cos(turn), std::sin(turn)), cosine),
                &mips[std::min(static_cast<std::size_t>(std::max(level, 0.0f)), mips.size() - 1)]);
    }
    return painted(width, [&samples](const Panorama& map, int x, int y) {
        const glm::vec3 normal = directionAt(map, x, y);
        const glm::vec3 east = normalize(cross(glm::vec3(0, 0, 1), normal));
        const glm::mat3 frame(east, cross(normal, east), normal);
        glm::vec4 sum(0);
        for (const auto& [direction, mip] : samples)
            sum += glm::vec4(lightFrom(*mip, frame * direction), 1) * direction.z;
        return glm::vec3(sum) / sum.w;
    });
}

/// Ramamoorthi and Hanrahan, "An efficient representation for irradiance environment maps" (2001).
std::array<glm::vec3, 9> harmonicsOf(const Panorama& map) {
    // Each term's squared norm, times what the cosine lobe leaves of its band, times 4 pi.
    constexpr std::array<float, 9> scales{2, 2, 2, 3.75f, 3.75f, 3.75f, 1, 0.3125f, 0.9375f};
    std::array<glm::vec3, 9> sums{};
    for (int i = 0; i < map.width * map.height; ++i) {
        const glm::vec3 n = directionAt(map, i % map.width, i / map.width);
        const float share = length(glm::vec2(n)) * pi / 2 / static_cast<float>(map.texels.size());
        const std::array<float, 9> terms{
            n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, 1, 3 * n.z * n.z - 1, n.x * n.x - n.y * n.y};
        for (std::size_t term = 0; term < terms.size(); ++term)
            sums[term] += map.texels[i] * (terms[term] * scales[term] * share);
    }
    return sums;
}

} // namespace

BlurredPanorama blur(const Panorama& source) {
    std::vector<Panorama> mips{resized(source, sharpestWidth)};
    while (mips.back().width > 8)
        mips.push_back(resized(mips.back(), mips.back().width / 2));
    BlurredPanorama blurred{{mips.front()}, harmonicsOf(mips[3])};
    for (std::size_t level = 1; level < blurred.levels.size(); ++level)
        blurred.levels[level] = seenByLobe(mips, sharpestWidth >> level, static_cast<float>(level) / 5);
    return blurred;
}

} // namespace osgTessera::image
