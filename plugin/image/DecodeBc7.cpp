#include "image/Bc7.h"
#include "image/Bc7Partitions.h"

#include <bit>

namespace osgTessera::image {
namespace {

struct Mode {
    int subsets;
    int partitionBits;
    int rotationBits;
    int selectionBits;
    int colorBits;
    int alphaBits;
    int sharedBits; ///< for each subset: one that its endpoints share, or one each
    int indexBits;
    int secondIndexBits;
};

constexpr std::array<Mode, 8> modes{{{3, 4, 0, 0, 4, 0, 2, 3, 0},
                                     {2, 6, 0, 0, 6, 0, 1, 3, 0},
                                     {3, 6, 0, 0, 5, 0, 0, 2, 0},
                                     {2, 6, 0, 0, 7, 0, 2, 2, 0},
                                     {1, 0, 2, 1, 5, 6, 0, 2, 3},
                                     {1, 0, 2, 0, 7, 8, 0, 2, 2},
                                     {1, 0, 0, 0, 7, 7, 2, 4, 0},
                                     {2, 6, 0, 0, 5, 5, 2, 2, 0}}};

class BitReader {
public:
    explicit BitReader(const std::uint8_t* bytes) : _bytes(bytes) {}

    int take(int count) {
        int value = 0;
        for (int i = 0; i < count; ++i, ++_position)
            value |= (_bytes[_position / 8] >> _position % 8 & 1) << i;
        return value;
    }

private:
    const std::uint8_t* _bytes;
    int _position = 0;
};

std::array<glm::ivec4, 6> readEndpoints(const Mode& mode, BitReader& bits) {
    std::array<glm::ivec4, 6> ends{};
    for (int channel = 0; channel < 4; ++channel) {
        for (int end = 0; end < 2 * mode.subsets; ++end)
            ends[end][channel] = bits.take(channel < 3 ? mode.colorBits : mode.alphaBits);
    }
    const int extra = mode.sharedBits > 0 ? 1 : 0;
    for (int end = 0, shared = 0; end < 2 * mode.subsets; ++end) {
        if (end % 2 < mode.sharedBits)
            shared = bits.take(1);
        for (int channel = 0; channel < 4; ++channel) {
            const int width = channel < 3 ? mode.colorBits : mode.alphaBits;
            ends[end][channel] = width == 0 ? 255 : widenEndpoint(ends[end][channel] << extra | shared, width + extra);
        }
    }
    return ends;
}

/// Out of 64. An anchor's highest bit is not stored.
std::array<int, 16> readWeights(int indexBits, int anchors, BitReader& bits) {
    const int last = (1 << indexBits) - 1;
    std::array<int, 16> weights{};
    for (int i = 0; i < 16; ++i) {
        const bool isAnchor = i == 0 || i == (anchors & 15) || i == anchors >> 4;
        weights[i] = (bits.take(indexBits - (isAnchor ? 1 : 0)) * 64 + last / 2) / last;
    }
    return weights;
}

} // namespace

BlockTexels decodeBc7(const std::uint8_t* block) {
    BlockTexels texels{};
    const int number = std::countr_zero(block[0]);
    if (number == 8)
        return texels;
    const Mode& mode = modes[number];
    BitReader bits(block);
    bits.take(number + 1);
    const int partition = bits.take(mode.partitionBits);
    const int rotation = bits.take(mode.rotationBits);
    const bool swapsIndices = bits.take(mode.selectionBits) != 0;
    const std::array<glm::ivec4, 6> ends = readEndpoints(mode, bits);

    const int anchors = mode.subsets == 1 ? 0 : mode.subsets == 2 ? twoAnchors[partition] : threeAnchors[partition];
    std::array<int, 16> color = readWeights(mode.indexBits, anchors, bits);
    std::array<int, 16> alpha = mode.secondIndexBits > 0 ? readWeights(mode.secondIndexBits, 0, bits) : color;
    if (swapsIndices)
        std::swap(color, alpha);

    for (std::size_t i = 0; i < texels.size(); ++i) {
        const std::size_t subset = mode.subsets == 1   ? 0
                                   : mode.subsets == 2 ? twoSubsets[partition] >> i & 1
                                                       : threeSubsets[partition] >> 2 * i & 3;
        const glm::ivec4 weight(color[i], color[i], color[i], alpha[i]);
        texels[i] = (ends[2 * subset] * (64 - weight) + ends[2 * subset + 1] * weight + 32) / 64;
        if (rotation != 0)
            std::swap(texels[i][rotation - 1], texels[i][3]);
    }
    return texels;
}

} // namespace osgTessera::image
