#include "image/Png.h"

#include <png.h>

#include <cstring>
#include <string>

namespace osgTessera::image {
namespace {

/// libpng reports errors by longjmp, so all that needs a destructor lives here, outside the frame that it jumps to.
class PngReader {
public:
    explicit PngReader(std::span<const std::uint8_t> file) : _rest(file) {}
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&_png, &_info, nullptr); }

    Pixels read(bool keepsDepth) {
        if (setjmp(png_jmpbuf(_png)) != 0) // NOLINT(cert-err52-cpp)
            throw Error("broken PNG: " + _failure);
        png_set_read_fn(_png, this, supply);
        png_read_info(_png, _info);
        _pixels.width = png_get_image_width(_png, _info);
        _pixels.height = png_get_image_height(_png, _info);
        checkSize(_pixels.width, _pixels.height);

        png_set_expand(_png);
        if (!keepsDepth)
            png_set_scale_16(_png);
        png_set_gray_to_rgb(_png);
        const int passes = png_set_interlace_handling(_png);
        png_read_update_info(_png, _info);
        _pixels.channels = png_get_channels(_png, _info);
        _pixels.isDeep = png_get_bit_depth(_png, _info) == 16;
        const std::size_t rowSize = png_get_rowbytes(_png, _info);
        _pixels.data = std::make_unique_for_overwrite<std::uint8_t[]>(rowSize * _pixels.height);
        for (int pass = 0; pass < passes; ++pass) {
            for (std::size_t row = 0; row < _pixels.height; ++row)
                png_read_row(_png, _pixels.data.get() + row * rowSize, nullptr);
        }
        return std::move(_pixels);
    }

private:
    static void supply(png_structp png, png_bytep out, std::size_t size) {
        std::span<const std::uint8_t>& rest = static_cast<PngReader*>(png_get_io_ptr(png))->_rest;
        if (size > rest.size())
            png_error(png, "the file is cut short");
        std::memcpy(out, rest.data(), size);
        rest = rest.subspan(size);
    }

    static void fail(png_structp png, png_const_charp message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->_failure = message;
        png_longjmp(png, 1);
    }

    std::span<const std::uint8_t> _rest;
    std::string _failure;
    Pixels _pixels;
    png_structp _png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {});
    png_infop _info = png_create_info_struct(_png);
};

} // namespace

Pixels decodePng(std::span<const std::uint8_t> file, bool keepsDepth) {
    if (std::optional<Pixels> pixels = decodeTrueColorPng(file))
        return std::move(*pixels);
    return PngReader(file).read(keepsDepth);
}

} // namespace osgTessera::image
