// libdeflate makes this several times as fast as libpng, whose time would be most of an export's.
#include "image/Rgba.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <string_view>

namespace osgTessera::image {
namespace {

constexpr std::uint8_t averageFilter = 3;
constexpr std::uint8_t upFilter = 2;
constexpr int compressionLevel = 4;

void appendWord(std::vector<std::uint8_t>& bytes, std::size_t word) {
    for (const int shift : {24, 16, 8, 0})
        bytes.push_back(static_cast<std::uint8_t>(word >> shift));
}

void appendChunk(std::vector<std::uint8_t>& file, std::string_view type, std::span<const std::uint8_t> data) {
    appendWord(file, data.size());
    const std::size_t start = file.size();
    file.insert(file.end(), type.begin(), type.end());
    file.insert(file.end(), data.begin(), data.end());
    appendWord(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

/// Each row takes whichever of two predictions leaves less: the texel above, or its mean with the one before.
std::vector<std::uint8_t> filterRows(const Rgba& image, std::size_t channels) {
    const std::size_t size = image.width * channels;
    std::vector<std::uint8_t> rows;
    rows.reserve((size + 1) * image.height);
    std::vector<std::uint8_t> above(channels + size);
    std::vector<std::uint8_t> row(channels + size);
    std::array<std::vector<std::int8_t>, 2> residues{std::vector<std::int8_t>(size), std::vector<std::int8_t>(size)};
    for (std::size_t y = 0; y < image.height; ++y) {
        for (std::size_t x = 0; x < image.width; ++x)
            std::copy_n(&image.at(x, y).r, channels, &row[(x + 1) * channels]);
        int gainOfUp = 0;
        for (std::size_t i = 0; i < size; ++i) {
            residues[0][i] = static_cast<std::int8_t>(row[i + channels] - (row[i] + above[i + channels]) / 2);
            residues[1][i] = static_cast<std::int8_t>(row[i + channels] - above[i + channels]);
            gainOfUp += std::abs(residues[0][i]) - std::abs(residues[1][i]);
        }
        rows.push_back(gainOfUp > 0 ? upFilter : averageFilter);
        const std::vector<std::int8_t>& better = residues[gainOfUp > 0 ? 1 : 0];
        rows.insert(rows.end(), better.begin(), better.end());
        std::swap(row, above);
    }
    return rows;
}

} // namespace

std::vector<std::uint8_t> encodePng(const Rgba& image) {
    const bool isOpaque = std::ranges::all_of(image.texels, [](const glm::u8vec4& texel) { return texel.a == 255; });
    const std::vector<std::uint8_t> rows = filterRows(image, isOpaque ? 3 : 4);
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(compressionLevel), libdeflate_free_compressor);
    if (!compressor)
        throw std::bad_alloc();
    std::vector<std::uint8_t> data(libdeflate_zlib_compress_bound(compressor.get(), rows.size()));
    data.resize(libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), data.data(), data.size()));

    std::vector<std::uint8_t> header;
    appendWord(header, image.width);
    appendWord(header, image.height);
    header.insert(header.end(), {8, static_cast<std::uint8_t>(isOpaque ? 2 : 6), 0, 0, 0});
    std::vector<std::uint8_t> file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    appendChunk(file, "IHDR", header);
    appendChunk(file, "IDAT", data);
    appendChunk(file, "IEND", {});
    return file;
}

} // namespace osgTessera::image
