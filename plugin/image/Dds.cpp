// Layout and format numbers from Microsoft's DDS_HEADER, DDS_HEADER_DXT10 and DXGI_FORMAT references.

#include "image/Dds.h"

#include "image/Bc7.h"
#include "image/Pixels.h"
#include "parallel/Loops.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <string_view>

namespace osgTessera::image {
namespace {

struct Header {
    std::array<char, 4> magic;
    std::uint32_t size, flags, height, width, pitch, depth, levelCount;
    std::array<std::uint32_t, 11> reserved;
    std::uint32_t formatSize, formatFlags;
    std::array<char, 4> fourCc;
    std::array<std::uint32_t, 5> uncompressedLayout;
    std::uint32_t caps, caps2, caps3, caps4, reserved2;
};
static_assert(sizeof(Header) == 128);

struct Dx10Header {
    std::uint32_t format, dimension, flags, arraySize, flags2;
};

constexpr std::uint32_t cubeOrVolume = 0x200 | 0x200000;
constexpr std::uint32_t dx10Cube = 0x4;
constexpr std::uint32_t dx10Flat = 3;
constexpr std::uint32_t dx10Volume = 4;

struct FormatName {
    BlockFormat format;
    std::array<std::string_view, 2> fourCcs;
    std::array<std::uint32_t, 3> dxgi; ///< typeless, plain and sRGB; 0 where there is none
};

constexpr std::array<FormatName, 8> formatNames{{
    {BlockFormat::Bc1, {"DXT1"}, {70, 71, 72}},
    {BlockFormat::Bc2, {"DXT3"}, {73, 74, 75}},
    {BlockFormat::Bc3, {"DXT5"}, {76, 77, 78}},
    {BlockFormat::Bc4, {"ATI1", "BC4U"}, {79, 80}},
    {BlockFormat::Bc4Signed, {"BC4S"}, {0, 81}},
    {BlockFormat::Bc5, {"ATI2", "BC5U"}, {82, 83}},
    {BlockFormat::Bc5Signed, {"BC5S"}, {0, 84}},
    {BlockFormat::Bc7, {}, {97, 98, 99}},
}};

template <typename Part>
Part take(std::span<const std::uint8_t>& rest) {
    if (rest.size() < sizeof(Part))
        throw Error("broken DDS: the header is cut short");
    Part part{};
    std::memcpy(&part, rest.data(), sizeof part);
    rest = rest.subspan(sizeof part);
    return part;
}

BlockImage readFormat(const Header& header, std::span<const std::uint8_t>& rest) {
    const std::string_view fourCc(header.fourCc.data(), header.fourCc.size());
    const Dx10Header dx10 = fourCc == "DX10" ? take<Dx10Header>(rest) : Dx10Header{};
    if ((header.caps2 & cubeOrVolume) || (dx10.flags & dx10Cube) || dx10.dimension == dx10Volume || dx10.arraySize > 1)
        throw Error("the DDS is a cube map, a volume or an array, not a 2D image");
    for (const FormatName& name : formatNames) {
        if (std::ranges::count(name.fourCcs, fourCc) > 0)
            return {name.format, false, {}};
        if (dx10.format != 0 && std::ranges::count(name.dxgi, dx10.format) > 0)
            return {name.format, dx10.format == name.dxgi.back(), {}};
    }
    throw Error(fmt::format("the DDS format{} is not one of BC1 to BC5 and BC7",
                            dx10.format != 0 ? fmt::format(" (DXGI {})", dx10.format) : ""));
}

std::vector<std::uint8_t> bc7Headers(std::span<const Rgba> levels) {
    Header header{};
    header.magic = {'D', 'D', 'S', ' '};
    header.size = sizeof header - header.magic.size();
    header.flags = 0xA1007; // caps, height, width, pixel format, level count and linear size are set
    header.width = static_cast<std::uint32_t>(levels.front().width);
    header.height = static_cast<std::uint32_t>(levels.front().height);
    header.pitch = (header.width + 3) / 4 * ((header.height + 3) / 4) * 16;
    header.levelCount = static_cast<std::uint32_t>(levels.size());
    header.formatSize = 32;
    header.formatFlags = 0x4; // named by `fourCc`
    header.fourCc = {'D', 'X', '1', '0'};
    header.caps = 0x401008; // a texture with mips
    const Dx10Header dx10{formatNames.back().dxgi[1], dx10Flat, 0, 1, 0};
    std::vector<std::uint8_t> bytes(sizeof header + sizeof dx10);
    std::memcpy(bytes.data(), &header, sizeof header);
    std::memcpy(&bytes[sizeof header], &dx10, sizeof dx10);
    return bytes;
}

} // namespace

bool isDds(std::span<const std::uint8_t> file) {
    return file.size() >= 4 && std::memcmp(file.data(), "DDS ", 4) == 0;
}

BlockImage parseDds(std::span<const std::uint8_t> file) {
    const auto header = take<Header>(file);
    BlockImage image = readFormat(header, file);
    checkSize(header.width, header.height);

    using enum BlockFormat;
    const std::size_t blockSize = image.format == Bc1 || image.format == Bc4 || image.format == Bc4Signed ? 8 : 16;
    const auto fullChain = static_cast<std::uint32_t>(std::bit_width(std::max(header.width, header.height)));
    for (std::uint32_t level = 0; level < std::clamp(header.levelCount, 1U, fullChain); ++level) {
        const std::size_t width = std::max(header.width >> level, 1U);
        const std::size_t height = std::max(header.height >> level, 1U);
        const std::size_t size = ((width + 3) / 4) * ((height + 3) / 4) * blockSize;
        if (size > file.size())
            throw Error(fmt::format("broken DDS: mip level {} is cut short", level));
        image.levels.push_back({width, height, file.first(size)});
        file = file.subspan(size);
    }
    return image;
}

std::vector<std::uint8_t> encodeDds(std::span<const Rgba> levels, const glm::vec4& importance,
                                    const std::function<void(double)>& onProgress) {
    std::vector<std::uint8_t> file = bc7Headers(levels);
    const double total = static_cast<double>(levels.front().texels.size()) * 4 / 3;
    std::atomic<std::size_t> done = 0;
    for (const Rgba& level : levels) {
        const std::size_t start = file.size();
        const std::size_t columns = (level.width + 3) / 4;
        const std::size_t rows = (level.height + 3) / 4;
        file.resize(start + 16 * columns * rows);
        parallel::forEach(rows, [&](std::size_t row) {
            for (std::size_t column = 0; column < columns; ++column) {
                BlockTexels texels;
                for (std::size_t i = 0; i < texels.size(); ++i)
                    texels[i] = level.at(std::min(4 * column + i % 4, level.width - 1),
                                         std::min(4 * row + i / 4, level.height - 1));
                encodeBc7(texels, importance, &file[start + 16 * (row * columns + column)]);
            }
            onProgress(std::min(static_cast<double>(done += 4 * level.width) / total, 1.0));
        });
    }
    return file;
}

} // namespace osgTessera::image
