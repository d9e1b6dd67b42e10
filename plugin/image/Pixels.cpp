#include "image/Pixels.h"

#include "image/Png.h"

#include <fmt/core.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace osgTessera::image {
namespace {

std::unique_ptr<void, int (*)(void*)> newJpegDecoder() {
    return {tjInitDecompress(), tjDestroy};
}

Pixels decodeJpeg(std::span<const std::uint8_t> file) {
    const auto decoder = newJpegDecoder();
    const auto check = [&decoder](int status) {
        if (status == 0)
            return;
        // Cameras and editors leave harmless oddities, which libjpeg calls warnings. So it does lost data.
        const std::string_view message = tjGetErrorStr2(decoder.get());
        if (tjGetErrorCode(decoder.get()) != TJERR_WARNING || message.find("remature end") != std::string_view::npos)
            throw Error(fmt::format("broken JPEG: {}", message));
    };

    int width = 0;
    int height = 0;
    int subsampling = 0;
    int colorSpace = 0;
    check(tjDecompressHeader3(decoder.get(), file.data(), file.size(), &width, &height, &subsampling, &colorSpace));
    Pixels pixels{static_cast<std::size_t>(width), static_cast<std::size_t>(height), 3, nullptr};
    checkSize(pixels.width, pixels.height);
    pixels.data = std::make_unique_for_overwrite<std::uint8_t[]>(pixels.width * pixels.height * pixels.channels);
    check(tjDecompress2(decoder.get(), file.data(), file.size(), pixels.data.get(), width, 0, height, TJPF_RGB,
                        TJFLAG_LIMITSCANS));
    return pixels;
}

Pixels decodeWebp(std::span<const std::uint8_t> file) {
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(file.data(), file.size(), &features) != VP8_STATUS_OK)
        throw Error("broken WebP: its header cannot be read");
    Pixels pixels{static_cast<std::size_t>(features.width), static_cast<std::size_t>(features.height),
                  features.has_alpha != 0 ? 4U : 3U, nullptr};
    checkSize(pixels.width, pixels.height);
    const std::size_t row = pixels.width * pixels.channels;
    pixels.data = std::make_unique_for_overwrite<std::uint8_t[]>(row * pixels.height);
    if (!(pixels.channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(file.data(), file.size(), pixels.data.get(),
                                                                         row * pixels.height, static_cast<int>(row)))
        throw Error("broken WebP: it is cut short, damaged or animated");
    return pixels;
}

} // namespace

void checkSize(std::size_t width, std::size_t height) {
    if (width == 0 || height == 0 || width > maximumSide || height > maximumSide)
        throw Error(fmt::format("its size of {}x{} is outside 1 to {} pixels a side", width, height, maximumSide));
}

std::size_t statedPixelCount(std::span<const std::uint8_t> file) {
    std::array<int, 2> size{};
    const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
    if (text.starts_with("\x89PNG") && file.size() >= 24) {
        size = {file[18] << 8 | file[19], file[22] << 8 | file[23]};
    } else if (text.starts_with("\xFF\xD8")) {
        int unused = 0;
        tjDecompressHeader3(newJpegDecoder().get(), file.data(), file.size(), &size[0], &size[1], &unused, &unused);
    } else if (text.starts_with("RIFF")) {
        WebPGetInfo(file.data(), file.size(), &size[0], &size[1]);
    }
    return std::cmp_greater(std::ranges::max(size), maximumSide) ? 0 : static_cast<std::size_t>(size[0]) * size[1];
}

Pixels decodePixels(std::span<const std::uint8_t> file, bool keepsDepth) {
    const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
    if (text.starts_with("\x89PNG"))
        return decodePng(file, keepsDepth);
    if (text.starts_with("\xFF\xD8"))
        return decodeJpeg(file);
    if (text.starts_with("RIFF"))
        return decodeWebp(file);
    throw Error("is not a PNG, JPEG, WebP or DDS image");
}

} // namespace osgTessera::image
