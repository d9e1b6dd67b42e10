// BC1 to BC5 as the Khronos Data Format Specification defines them, under the names S3TC and RGTC.
#include "image/Rgba.h"

#include "image/Bc7.h"
#include "image/Dds.h"
#include "image/Pixels.h"
#include "parallel/Loops.h"

#include <cstring>

namespace osgTessera::image {
namespace {

std::uint64_t halfBlock(const std::uint8_t* bytes) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, sizeof bits);
    return bits;
}

void decodeColors(std::uint64_t bits, bool mayHaveHoles, BlockTexels& texels) {
    const auto color = [](std::uint64_t packed) {
        return glm::vec4(glm::vec3(packed >> 11 & 31, packed >> 5 & 63, packed & 31) / glm::vec3(31, 63, 31), 1);
    };
    const glm::vec4 a = color(bits);
    const glm::vec4 b = color(bits >> 16);
    const bool hasHoles = mayHaveHoles && (bits & 0xFFFF) <= (bits >> 16 & 0xFFFF);
    const std::array<glm::vec4, 4> palette{a, b, mix(a, b, hasHoles ? 0.5f : 1 / 3.0f),
                                           hasHoles ? glm::vec4(0) : mix(a, b, 2 / 3.0f)};
    for (std::size_t i = 0; i < texels.size(); ++i)
        texels[i] = palette[bits >> (32 + 2 * i) & 3] * 255.0f + 0.5f;
}

void decodeChannel(std::uint64_t bits, bool isSigned, int channel, BlockTexels& texels) {
    const auto end = [isSigned](std::uint64_t byte) {
        return isSigned ? (std::max<float>(static_cast<std::int8_t>(byte), -127) / 127 + 1) * 127.5f
                        : static_cast<float>(byte & 0xFF);
    };
    std::array<float, 8> palette{end(bits), end(bits >> 8), 0, 0, 0, 0, 0, 255};
    const int steps = palette[0] > palette[1] ? 7 : 5;
    for (int i = 1; i < steps; ++i)
        palette[i + 1] = glm::mix(palette[0], palette[1], static_cast<float>(i) / static_cast<float>(steps));
    for (std::size_t i = 0; i < texels.size(); ++i)
        texels[i][channel] = static_cast<std::uint8_t>(std::lround(palette[bits >> (16 + 3 * i) & 7]));
}

BlockTexels decodeBlock(BlockFormat format, const std::uint8_t* block) {
    using enum BlockFormat;
    if (format == Bc7)
        return decodeBc7(block);
    BlockTexels texels;
    texels.fill({0, 0, 0, 255});
    if (format == Bc1 || format == Bc2 || format == Bc3)
        decodeColors(halfBlock(format == Bc1 ? block : block + 8), format == Bc1, texels);
    for (std::size_t i = 0; format == Bc2 && i < texels.size(); ++i)
        texels[i].a = (halfBlock(block) >> 4 * i & 15) * 17;
    if (format == Bc3)
        decodeChannel(halfBlock(block), false, 3, texels);
    for (int channel = 0; channel < 3 && (format == Bc4 || format == Bc4Signed); ++channel)
        decodeChannel(halfBlock(block), format == Bc4Signed, channel, texels);
    for (int channel = 0; channel < 2 && (format == Bc5 || format == Bc5Signed); ++channel)
        decodeChannel(halfBlock(channel == 0 ? block : block + 8), format == Bc5Signed, channel, texels);
    return texels;
}

} // namespace

Rgba decodeBlocks(const BlockImage& source) {
    const BlockImage::Level& level = source.levels.front();
    const std::size_t columns = (level.width + 3) / 4;
    const std::size_t rows = (level.height + 3) / 4;
    const std::size_t blockSize = level.blocks.size() / (columns * rows);
    Rgba image(level.width, level.height);
    parallel::forEach(columns * rows, [&](std::size_t block) {
        const BlockTexels texels = decodeBlock(source.format, &level.blocks[block * blockSize]);
        for (std::size_t i = 0; i < texels.size(); ++i) {
            const std::size_t x = block % columns * 4 + i % 4;
            const std::size_t y = block / columns * 4 + i / 4;
            if (x < image.width && y < image.height)
                image.at(x, y) = texels[i];
        }
    });
    return image;
}

Rgba decodeRgba(std::span<const std::uint8_t> file) {
    if (isDds(file))
        return decodeBlocks(parseDds(file));
    const Pixels pixels = decodePixels(file);
    Rgba image(pixels.width, pixels.height);
    const std::uint8_t* source = pixels.data.get();
    for (glm::u8vec4& texel : image.texels) {
        texel = {source[0], source[1], source[2], pixels.channels == 4 ? source[3] : 255};
        source += pixels.channels;
    }
    return image;
}

} // namespace osgTessera::image
