#include "image/Dds.h"
#include "image/Png.h"
#include "support/ImageFiles.h"

#include <gmock/gmock.h>
#include <png.h>

#include <random>

using namespace osgTessera::image;
using namespace fixtures;

namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes bytesOf(const std::string& file) {
    return {file.begin(), file.end()};
}

Bytes valuesOf(const Pixels& pixels) {
    return {pixels.data.get(), pixels.data.get() + pixels.width * pixels.height * pixels.channels};
}

struct PngForm {
    int colorType;
    int depth = 8;
    int filters = PNG_ALL_FILTERS;
    int interlace = PNG_INTERLACE_NONE;
};

/// Encoded by libpng. A palette has two entries, and the first is transparent.
Bytes encode(unsigned width, unsigned height, const PngForm& form, const Bytes& rows) {
    Bytes file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
        auto& out = *static_cast<Bytes*>(png_get_io_ptr(writer));
        out.insert(out.end(), data, data + size);
    };
    png_set_write_fn(png, &file, append, nullptr);
    png_set_compression_buffer_size(png, 100); // many IDAT chunks
    png_set_IHDR(png, info, width, height, form.depth, form.colorType, form.interlace, 0, 0);
    png_set_gAMA(png, info, 1.0);
    png_set_filter(png, 0, form.filters);
    if (form.colorType == PNG_COLOR_TYPE_PALETTE) {
        const std::array<png_color, 2> palette{{{1, 2, 3}, {4, 5, 6}}};
        const png_byte alpha = 0;
        png_set_PLTE(png, info, palette.data(), 2);
        png_set_tRNS(png, info, &alpha, 1, nullptr);
    }
    png_write_info(png, info);
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
        for (unsigned row = 0; row < height; ++row)
            png_write_row(png, &rows[row * (rows.size() / height)]);
    }
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return file;
}

} // namespace

TEST(Png, TrueColorRoundTripsThroughEveryFilter) {
    std::mt19937 random(2);
    for (const int filter :
         {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_FILTER_PAETH, PNG_ALL_FILTERS}) {
        for (unsigned round = 0; round < 60; ++round) {
            const unsigned width = 1 + random() % 40;
            const unsigned height = 1 + random() % 12;
            const bool hasAlpha = round % 2 == 0;
            Bytes rows(std::size_t{width} * height * (hasAlpha ? 4 : 3));
            for (std::uint8_t& value : rows)
                value = round % 3 == 0 ? random() % 4 : random(); // small values make Paeth's ties
            const std::optional<Pixels> pixels = decodeTrueColorPng(
                encode(width, height, {hasAlpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, 8, filter}, rows));
            ASSERT_TRUE(pixels);
            ASSERT_EQ(valuesOf(*pixels), rows) << "filter " << filter << ", round " << round;
        }
    }
}

TEST(Png, OtherFormsBecomeRgbWithGammaIgnored) {
    EXPECT_EQ(valuesOf(decodePixels(encode(2, 1, {PNG_COLOR_TYPE_GRAY}, {10, 200}))),
              Bytes({10, 10, 10, 200, 200, 200}));
    EXPECT_EQ(valuesOf(decodePixels(encode(1, 1, {PNG_COLOR_TYPE_GRAY_ALPHA}, {10, 20}))), Bytes({10, 10, 10, 20}));
    EXPECT_EQ(valuesOf(decodePixels(encode(2, 1, {PNG_COLOR_TYPE_PALETTE, 1}, {0x40}))),
              Bytes({1, 2, 3, 0, 4, 5, 6, 255}));
    EXPECT_EQ(valuesOf(decodePixels(encode(1, 1, {PNG_COLOR_TYPE_RGB, 16}, {0, 0, 128, 128, 255, 255}))),
              Bytes({0, 128, 255}));
    const Bytes rows{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    EXPECT_EQ(valuesOf(decodePixels(encode(2, 2, {PNG_COLOR_TYPE_RGB, 8, PNG_ALL_FILTERS, PNG_INTERLACE_ADAM7}, rows))),
              rows);
}

TEST(Jpeg, DecodesTopRowFirst) {
    const Pixels pixels =
        decodePixels(bytesOf(jpegFile(32, 32, [](glm::vec2 at) { return glm::vec4(at.y < 0.5f ? 0.8f : 0.2f); })));
    EXPECT_NEAR(valuesOf(pixels).front(), 204, 2);
    EXPECT_NEAR(valuesOf(pixels).back(), 51, 2);
}

TEST(Image, FilesThatAreCutShortAreErrors) {
    std::mt19937 random(3);
    const Painter noise = [&random](glm::vec2) { return glm::vec4(static_cast<float>(random() % 256) / 255); };
    for (const std::string& file : {pngFile(32, 32, noise), jpegFile(32, 32, noise)}) {
        for (std::size_t size = 0; size + 30 < file.size(); size += 7)
            EXPECT_THROW(decodePixels(bytesOf(file.substr(0, size))), Error) << size;
    }
    const std::string dds = ddsFile({}, 8, 4, [](glm::vec2, unsigned) { return glm::vec4(1); });
    for (std::size_t size = 0; size < dds.size(); ++size)
        EXPECT_THROW(parseDds(bytesOf(dds.substr(0, size))), Error) << size;
}

TEST(Dds, LevelsAreRoundedUpToWholeBlocks) {
    const Bytes file = bytesOf(ddsFile({1, "DXT1"}, 10, 4, [](glm::vec2, unsigned) { return glm::vec4(1); }));
    std::vector<std::pair<std::size_t, std::size_t>> levels;
    for (const BlockImage::Level& level : parseDds(file).levels)
        levels.emplace_back(level.width, level.blocks.size());
    EXPECT_THAT(levels, testing::ElementsAre(std::pair(10, 72), std::pair(5, 32), std::pair(2, 8), std::pair(1, 8)));
}

TEST(Dds, OtherFormatsAreNamed) {
    const Bytes bc6 = bytesOf(ddsFile({7, "", 95}, 4, 1, [](glm::vec2, unsigned) { return glm::vec4(1); }));
    EXPECT_THAT([&] { parseDds(bc6); }, testing::ThrowsMessage<Error>(testing::HasSubstr("DXGI 95")));
}
