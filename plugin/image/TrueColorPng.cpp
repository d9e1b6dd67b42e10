// Chunks and filters as in the PNG specification (third edition), sections 5 and 9.

#include "image/Png.h"

#include <libdeflate.h>

#include <array>
#include <cstring>
#include <string_view>
#include <vector>

namespace osgTessera::image {
namespace {

// One pixel in a SIMD register. Each pixel depends on the one before it, so a row cannot be done any wider.
using Lanes = std::int16_t __attribute__((vector_size(16)));
using ByteLanes = std::uint8_t __attribute__((vector_size(16)));
using WordLanes = std::uint32_t __attribute__((vector_size(16)));

Lanes loadPixel(const std::uint8_t* bytes) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return reinterpret_cast<Lanes>(__builtin_shufflevector(reinterpret_cast<ByteLanes>(WordLanes{word}), ByteLanes{}, 0,
                                                           16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

void storePixel(std::uint8_t* bytes, Lanes pixel) {
    const auto wide = reinterpret_cast<ByteLanes>(pixel);
    const ByteLanes packed =
        __builtin_shufflevector(wide, wide, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    std::memcpy(bytes, &packed, 4);
}

Lanes absolute(Lanes value) {
    const Lanes negated = -value;
    return value > negated ? value : negated;
}

Lanes paeth(Lanes left, Lanes above, Lanes aboveLeft) {
    const Lanes toLeft = absolute(above - aboveLeft);
    const Lanes toAbove = absolute(left - aboveLeft);
    const Lanes toAboveLeft = absolute(left + (above - aboveLeft - aboveLeft));
    const Lanes nearer = toAbove > toAboveLeft ? aboveLeft : above;
    return toLeft > (toAbove < toAboveLeft ? toAbove : toAboveLeft) ? nearer : left;
}

/// Pixels move as four bytes even when they have three. `out` lies before `in`, so the extra byte harms nothing.
template <typename Predict>
void unfilterPixels(const std::uint8_t* in, const std::uint8_t* previous, std::uint8_t* out, std::size_t size,
                    std::size_t channels, Predict predict) {
    Lanes left{};
    Lanes aboveLeft{};
    for (std::size_t i = 0; i < size; i += channels) {
        const Lanes above = loadPixel(previous + i);
        left = (loadPixel(in + i) + predict(left, above, aboveLeft)) & 0xFF;
        aboveLeft = above;
        storePixel(out + i, left);
    }
}

/// Removes the filter bytes and undoes the filters, in place.
bool unfilter(const Pixels& pixels) {
    const std::size_t size = pixels.width * pixels.channels;
    const std::vector<std::uint8_t> zeros(size + 1);
    for (std::size_t row = 0; row < pixels.height; ++row) {
        std::uint8_t* out = pixels.data.get() + row * size;
        const std::uint8_t* in = out + row + 1;
        const std::uint8_t* previous = row == 0 ? zeros.data() : out - size;
        const auto run = [&](auto predict) { unfilterPixels(in, previous, out, size, pixels.channels, predict); };
        switch (in[-1]) {
        case 0:
            std::memmove(out, in, size);
            break;
        case 1:
            run([](Lanes left, Lanes, Lanes) { return left; });
            break;
        case 2:
            for (std::size_t i = 0; i < size; ++i)
                out[i] = static_cast<std::uint8_t>(in[i] + previous[i]);
            break;
        case 3:
            run([](Lanes left, Lanes above, Lanes) { return (left + above) >> 1; });
            break;
        case 4:
            run([](Lanes left, Lanes above, Lanes aboveLeft) { return paeth(left, above, aboveLeft); });
            break;
        default:
            return false;
        }
    }
    return true;
}

std::size_t bigEndian(const std::uint8_t* bytes) {
    return std::size_t{bytes[0]} << 24 | std::size_t{bytes[1]} << 16 | std::size_t{bytes[2]} << 8 | bytes[3];
}

/// The zlib stream of all IDAT chunks; empty if the chunks are damaged or name a transparent colour.
std::vector<std::uint8_t> gatherStream(std::span<const std::uint8_t> file) {
    constexpr std::size_t signatureSize = 8;
    constexpr std::size_t chunkOverhead = 12;
    std::vector<std::uint8_t> stream;
    stream.reserve(file.size());
    for (auto rest = file.subspan(signatureSize); rest.size() >= chunkOverhead;) {
        const std::size_t size = bigEndian(rest.data());
        const std::string_view type(reinterpret_cast<const char*>(rest.data()) + 4, 4);
        if (size > rest.size() - chunkOverhead || type == "tRNS")
            return {};
        if (type == "IEND")
            break;
        if (type == "IDAT")
            stream.insert(stream.end(), rest.data() + 8, rest.data() + 8 + size);
        rest = rest.subspan(size + chunkOverhead);
    }
    return stream;
}

} // namespace

std::optional<Pixels> decodeTrueColorPng(std::span<const std::uint8_t> file) {
    // Bit depth, colour type, and the compression, filter and interlace methods, from byte 24.
    constexpr std::array<std::uint8_t, 5> rgb{8, 2, 0, 0, 0};
    constexpr std::array<std::uint8_t, 5> rgba{8, 6, 0, 0, 0};
    if (file.size() < 33 || std::memcmp(&file[12], "IHDR", 4) != 0)
        return {};
    const bool hasAlpha = std::memcmp(&file[24], rgba.data(), rgba.size()) == 0;
    if (!hasAlpha && std::memcmp(&file[24], rgb.data(), rgb.size()) != 0)
        return {};

    Pixels pixels{bigEndian(&file[16]), bigEndian(&file[20]), hasAlpha ? 4U : 3U, nullptr};
    checkSize(pixels.width, pixels.height);
    const std::vector<std::uint8_t> stream = gatherStream(file);
    if (stream.empty())
        return {};

    const std::size_t filteredSize = (pixels.width * pixels.channels + 1) * pixels.height;
    pixels.data = std::make_unique_for_overwrite<std::uint8_t[]>(filteredSize + 1);
    pixels.data[filteredSize] = 0;
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), pixels.data.get(), filteredSize,
                                   nullptr) != LIBDEFLATE_SUCCESS ||
        !unfilter(pixels))
        return {};
    return pixels;
}

} // namespace osgTessera::image
