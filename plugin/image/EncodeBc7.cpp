// Five of the eight modes are used. Mode 6 puts all four channels on one line, with fine steps. Modes 4 and 5 give
// one channel indices of its own, which is what a roughness or a metallic beside a normal needs. Modes 3 and 7 give
// two parts of the block a line each, for edges.
#include "image/Bc7.h"
#include "image/Bc7Partitions.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace osgTessera::image {
namespace {

/// One value for each texel, so that loops over it are vectorised.
using Lane = std::array<float, 16>;

struct Precision {
    int endpointBits; ///< with the shared bit, if there is one
    int indexBits;
    bool sharesLowestBit = false;
};

/// Channels `first` to `last`, as steps between two endpoints.
struct Fit {
    std::array<glm::ivec4, 2> ends{};
    std::array<int, 16> indices{};
    float error = std::numeric_limits<float>::max();
};

struct Channels {
    int first;
    int last;
};

float sumOf(Lane lane) {
    for (std::size_t half = 8; half > 0; half /= 2) {
        for (std::size_t i = 0; i < half; ++i)
            lane[i] += lane[i + half];
    }
    return lane[0];
}

float dot(const Lane& a, const Lane& b) {
    Lane products;
    for (std::size_t i = 0; i < products.size(); ++i)
        products[i] = a[i] * b[i];
    return sumOf(products);
}

/// Some or all of a block's texels, about their mean. Each channel's offsets are multiplied by its weight.
struct Spread {
    std::array<Lane, 4> offsets;
    glm::vec4 mean;
    glm::mat4 covariance;
    glm::vec4 weights;
    float count;
    Lane isMember;

    Spread(const BlockTexels& texels, const glm::vec4& importance, unsigned members = 0xFFFF)
        : weights(importance), count(static_cast<float>(std::popcount(members))) {
        for (std::size_t i = 0; i < texels.size(); ++i)
            isMember[i] = static_cast<float>(members >> i & 1);
        for (int c = 0; c < 4; ++c) {
            for (std::size_t i = 0; i < texels.size(); ++i)
                offsets[c][i] = texels[i][c];
            mean[c] = dot(offsets[c], isMember) / count;
            for (std::size_t i = 0; i < texels.size(); ++i)
                offsets[c][i] = (offsets[c][i] - mean[c]) * weights[c] * isMember[i];
            for (int other = 0; other <= c; ++other)
                covariance[c][other] = covariance[other][c] = dot(offsets[c], offsets[other]);
        }
    }

    Lane along(const glm::vec4& direction) const {
        Lane result{};
        for (int c = 0; c < 4; ++c) {
            for (std::size_t i = 0; i < result.size(); ++i)
                result[i] += offsets[c][i] * direction[c];
        }
        return result;
    }

    /// With `channel` in alpha's place.
    Spread rotated(int channel) const {
        Spread turned = *this;
        std::swap(turned.offsets[channel], turned.offsets[3]);
        std::swap(turned.mean[channel], turned.mean[3]);
        std::swap(turned.weights[channel], turned.weights[3]);
        std::swap(turned.covariance[channel], turned.covariance[3]);
        for (int c = 0; c < 4; ++c)
            std::swap(turned.covariance[c][channel], turned.covariance[c][3]);
        return turned;
    }

    /// The direction in which the channels vary most, or zero.
    glm::vec4 axis(Channels channels) const {
        glm::vec4 mask(0);
        int widest = channels.first;
        for (int c = channels.first; c <= channels.last; ++c) {
            mask[c] = 1;
            widest = covariance[c][c] > covariance[widest][widest] ? c : widest;
        }
        if (covariance[widest][widest] < 0.01f)
            return {};
        const float scale = 1 / covariance[widest][widest];
        glm::vec4 direction = covariance[widest] * mask * scale;
        for (int i = 0; i < 3; ++i)
            direction = covariance * direction * mask * scale;
        return normalize(direction);
    }
};

glm::ivec4 quantize(glm::vec4 value, const Precision& precision, const glm::vec4& weights) {
    const int last = (1 << precision.endpointBits) - 1;
    value = clamp(value, 0.0f, 255.0f) * (static_cast<float>(last) / 255);
    if (!precision.sharesLowestBit)
        return value + 0.5f;
    const glm::ivec4 even = min(glm::ivec4(0.5f * value + 0.5f) * 2, last - 1);
    const glm::ivec4 odd = glm::ivec4(0.5f * value) * 2 + 1;
    const auto error = [&](const glm::ivec4& tried) {
        const glm::vec4 miss = (value - glm::vec4(tried)) * weights;
        return glm::dot(miss, miss);
    };
    return error(even) < error(odd) ? even : odd;
}

/// Chooses the indices for a fit's endpoints, and returns the weights that they stand for.
Lane assignIndices(const Spread& block, Channels channels, const Precision& precision, Fit& fit) {
    glm::vec4 start(0);
    glm::vec4 span(0);
    for (int c = channels.first; c <= channels.last; ++c) {
        const auto low = static_cast<float>(widenEndpoint(fit.ends[0][c], precision.endpointBits));
        start[c] = (low - block.mean[c]) * block.weights[c];
        span[c] = (static_cast<float>(widenEndpoint(fit.ends[1][c], precision.endpointBits)) - low) * block.weights[c];
    }
    const auto last = static_cast<float>((1 << precision.indexBits) - 1);
    const glm::vec4 toSteps = span * (last / std::max(glm::dot(span, span), 1.0f));
    Lane weights;
    weights.fill(0.5f - glm::dot(start, toSteps));
    for (int c = channels.first; c <= channels.last; ++c) {
        for (std::size_t i = 0; i < weights.size(); ++i)
            weights[i] += block.offsets[c][i] * toSteps[c];
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
        fit.indices[i] = std::clamp(static_cast<int>(weights[i]), 0, static_cast<int>(last));
        weights[i] = static_cast<float>(fit.indices[i]) * (1 / last) * block.isMember[i];
    }
    Lane errors{};
    for (int c = channels.first; c <= channels.last; ++c) {
        for (std::size_t i = 0; i < errors.size(); ++i) {
            const float miss = start[c] + span[c] * weights[i] - block.offsets[c][i];
            errors[i] += miss * miss;
        }
    }
    fit.error = dot(errors, block.isMember);
    return weights;
}

/// Starts from the ends of the principal axis, and moves them by least squares.
Fit fitLine(const Spread& block, Channels channels, const Precision& precision, std::size_t anchor = 0) {
    const glm::vec4 axis = block.axis(channels);
    const Lane along = block.along(axis);
    const auto [low, high] = std::minmax_element(along.begin(), along.end());
    std::array<glm::vec4, 2> ends{block.mean + *low * axis / block.weights, block.mean + *high * axis / block.weights};

    Fit best;
    for (int round = 0; round < 2; ++round) {
        Fit fit{{quantize(ends[0], precision, block.weights), quantize(ends[1], precision, block.weights)}};
        const Lane weights = assignIndices(block, channels, precision, fit);
        if (fit.error < best.error)
            best = fit;
        const float mean = sumOf(weights) / block.count;
        const float variance = dot(weights, weights) - block.count * mean * mean;
        if (variance < 1e-3f)
            break;
        for (int c = channels.first; c <= channels.last; ++c) {
            const float slope = dot(weights, block.offsets[c]) / (variance * block.weights[c]);
            ends[0][c] = block.mean[c] - slope * mean;
            ends[1][c] = ends[0][c] + slope;
        }
    }
    // The anchor's index has no highest bit.
    if (const int last = (1 << precision.indexBits) - 1; best.indices[anchor] > last / 2) {
        std::swap(best.ends[0], best.ends[1]);
        for (int& index : best.indices)
            index = last - index;
    }
    return best;
}

struct Encoding {
    std::array<std::uint64_t, 3> bits{}; ///< the third takes the empty spill of the last field
    int size = 0;
    float error = 0;

    void put(int value, int count) {
        const auto wide = static_cast<std::uint64_t>(value);
        bits[size / 64] |= wide << size % 64;
        bits[size / 64 + 1] |= wide >> 1 >> (63 - size % 64);
        size += count;
    }
    void putEnds(const Fit& fit, Channels channels, int count, int dropped = 0) {
        for (int c = channels.first; c <= channels.last; ++c) {
            for (const glm::ivec4& end : fit.ends)
                put(end[c] >> dropped, count);
        }
    }
    void putSharedBits(const Fit& fit) { put((fit.ends[0].r & 1) | (fit.ends[1].r & 1) << 1, 2); }
    void putIndices(const Fit& fit, int count) {
        for (std::size_t i = 0; i < fit.indices.size(); ++i)
            put(fit.indices[i], i == 0 ? count - 1 : count);
        error += fit.error;
    }
};

constexpr Channels allFour{0, 3};
constexpr Channels firstThree{0, 2};
constexpr Channels fourth{3, 3};

Encoding encodeMode6(const Spread& block) {
    const Fit fit = fitLine(block, allFour, {8, 4, true});
    Encoding out;
    out.put(1 << 6, 7);
    out.putEnds(fit, allFour, 7, 1);
    out.putSharedBits(fit);
    out.putIndices(fit, 4);
    return out;
}

/// Mode 5 if both have indices of two bits, and else mode 4. `block` has been rotated by `channel`.
Encoding encodeApart(const Spread& block, int channel, const Precision& three, const Precision& one) {
    const Fit color = fitLine(block, firstThree, three);
    const Fit alpha = fitLine(block, fourth, one);
    const int mode = three.indexBits == one.indexBits ? 5 : 4;
    const bool swapsIndices = three.indexBits == 3;
    Encoding out;
    out.put(1 << mode, mode + 1);
    out.put((channel + 1) % 4, 2);
    if (mode == 4)
        out.put(swapsIndices ? 1 : 0, 1);
    out.putEnds(color, firstThree, three.endpointBits);
    out.putEnds(alpha, fourth, one.endpointBits);
    out.putIndices(swapsIndices ? alpha : color, 2);
    out.putIndices(swapsIndices ? color : alpha, mode == 4 ? 3 : 2);
    return out;
}

/// The partition that is most like the texels on one side of a plane through the mean.
std::size_t partitionAcross(const Spread& block, const glm::vec4& direction) {
    const Lane along = block.along(direction);
    unsigned side = 0;
    for (std::size_t i = 0; i < along.size(); ++i)
        side |= (along[i] > 0 ? 1U : 0U) << i;
    const auto likeness = [side](unsigned members) { return std::abs(std::popcount(members ^ side) - 8); };
    return static_cast<std::size_t>(std::ranges::max_element(twoSubsets, {}, likeness) - twoSubsets.begin());
}

/// Mode 3, which is the finer, if alpha is 255 throughout, and else mode 7.
Encoding encodeInTwo(const BlockTexels& texels, const Spread& block, std::size_t partition) {
    const bool isOpaque = block.mean.a == 255;
    const Channels channels = isOpaque ? firstThree : allFour;
    const Precision precision{isOpaque ? 8 : 6, 2, true};
    const unsigned second = twoSubsets[partition];
    const std::size_t anchor = twoAnchors[partition];
    const std::array<Fit, 2> fits{fitLine({texels, block.weights, ~second & 0xFFFF}, channels, precision),
                                  fitLine({texels, block.weights, second}, channels, precision, anchor)};
    Encoding out;
    out.error = fits[0].error + fits[1].error;
    out.put(isOpaque ? 1 << 3 : 1 << 7, isOpaque ? 4 : 8);
    out.put(static_cast<int>(partition), 6);
    for (int c = channels.first; c <= channels.last; ++c) {
        for (const Fit& fit : fits)
            out.putEnds(fit, {c, c}, precision.endpointBits - 1, 1);
    }
    for (const Fit& fit : fits)
        out.putSharedBits(fit);
    for (std::size_t i = 0; i < texels.size(); ++i)
        out.put(fits[second >> i & 1].indices[i], i == 0 || i == anchor ? 1 : 2);
    return out;
}

} // namespace

void encodeBc7(const BlockTexels& texels, const glm::vec4& importance, std::uint8_t* block) {
    const float goodEnough = 16 * glm::dot(importance, importance) / 2;
    const Spread spread(texels, importance);
    Encoding best = encodeMode6(spread);
    const auto consider = [&best](const Encoding& tried) { best = tried.error < best.error ? tried : best; };
    if (best.error > goodEnough) {
        // Set apart the channel that leaves the other three closest to a line.
        std::array<float, 4> explained{};
        for (int channel = 0; channel < 4; ++channel) {
            const Spread turned = spread.rotated(channel);
            const glm::vec4 axis = turned.axis(firstThree);
            explained[channel] = 0.97f * glm::dot(axis, turned.covariance * axis) + 0.95f * turned.covariance[3][3];
        }
        const auto channel = static_cast<int>(std::ranges::max_element(explained) - explained.begin());
        const Spread turned = spread.rotated(channel);
        consider(encodeApart(turned, channel, {7, 2}, {8, 2}));
        // Mode 4's coarse endpoints miss a flat area by the same amount throughout, which shows more than its size.
        Encoding coarse = turned.covariance[3][3] > explained[channel] / 2
                              ? encodeApart(turned, channel, {5, 2}, {6, 3})
                              : encodeApart(turned, channel, {5, 3}, {6, 2});
        coarse.error *= 1.5f;
        consider(coarse);
    }
    if (best.error > 2 * goodEnough)
        consider(encodeInTwo(texels, spread, partitionAcross(spread, spread.axis(allFour))));
    std::memcpy(block, best.bits.data(), 16);
}

} // namespace osgTessera::image
