#include "support/ImageFiles.h"

#include <glm/gtc/noise.hpp>
#include <png.h>
#include <turbojpeg.h>

#include <array>
#include <cstring>
#include <vector>

namespace fixtures {
namespace {

std::vector<std::uint8_t> rasterize(unsigned width, unsigned height, const Painter& paint, int channels) {
    std::vector<std::uint8_t> pixels;
    for (unsigned y = 0; y < height; ++y) {
        for (unsigned x = 0; x < width; ++x) {
            const glm::vec4 color = glm::clamp(paint((glm::vec2(x, y) + 0.5f) / glm::vec2(width, height)), 0.0f, 1.0f);
            for (int channel = 0; channel < channels; ++channel)
                pixels.push_back(static_cast<std::uint8_t>(std::lround(255 * color[channel])));
        }
    }
    return pixels;
}

/// Appends fields to a file, lowest bit first.
class BitWriter {
public:
    explicit BitWriter(std::string& file) : _file(file) {}

    void put(std::uint64_t value, int bits) {
        for (int bit = 0; bit < bits; ++bit, ++_count) {
            if (_count % 8 == 0)
                _file += '\0';
            _file.back() = static_cast<char>(_file.back() | (value >> bit & 1) << _count % 8);
        }
    }

    void putUnit(float value, int bits) { put(std::lround(value * static_cast<float>((1 << bits) - 1)), bits); }

private:
    std::string& _file;
    std::size_t _count = 0;
};

/// Both endpoints are the colour, and every index is zero.
void putBlock(BitWriter& out, const DdsFormat& format, glm::vec4 color) {
    const auto colorBlock = [&] {
        for (int endpoint = 0; endpoint < 2; ++endpoint) {
            out.putUnit(color.b, 5);
            out.putUnit(color.g, 6);
            out.putUnit(color.r, 5);
        }
        out.put(0, 32);
    };
    const bool isSigned = format.fourCc.ends_with('S');
    const auto channelBlock = [&](float value) {
        for (int endpoint = 0; endpoint < 2; ++endpoint)
            out.put(std::lround(isSigned ? (2 * value - 1) * 127 : value * 255), 8);
        out.put(0, 48);
    };
    if (format.bc == 7) {
        out.put(1 << 5, 8); // mode 5, no rotation
        for (int field = 0; field < 8; ++field)
            out.putUnit(color[field / 2], field < 6 ? 7 : 8);
        return out.put(0, 62);
    }
    if (format.bc >= 4) {
        for (int channel = 0; channel < format.bc - 3; ++channel)
            channelBlock(color[channel]);
        return;
    }
    for (int texel = 0; format.bc == 2 && texel < 16; ++texel)
        out.putUnit(color.a, 4);
    if (format.bc == 3)
        channelBlock(color.a);
    colorBlock();
}

std::string encodePng(unsigned width, unsigned height, png_uint_32 format, const void* pixels) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = width;
    image.height = height;
    image.format = format;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string file(size, '\0');
    png_image_write_to_memory(&image, file.data(), &size, 0, pixels, 0, nullptr);
    return file.substr(0, size);
}

} // namespace

std::string pngFile(unsigned width, unsigned height, const Painter& paint, bool hasAlpha) {
    return encodePng(width, height, hasAlpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
                     rasterize(width, height, paint, hasAlpha ? 4 : 3).data());
}

std::string heightPng(unsigned size, const std::function<float(glm::vec2)>& height) {
    std::vector<std::uint16_t> samples;
    for (unsigned i = 0; i < size * size; ++i) {
        const float value = height((glm::vec2(i % size, i / size) + 0.5f) / static_cast<float>(size));
        samples.push_back(static_cast<std::uint16_t>(std::lround(65535 * glm::clamp(value, 0.0f, 1.0f))));
    }
    return encodePng(size, size, PNG_FORMAT_LINEAR_Y, samples.data());
}

float hills(glm::vec2 at, int octaves, float gain) {
    float height = 0.5f;
    for (int octave = 0; octave < octaves; ++octave) {
        const auto period = static_cast<float>(4 << octave);
        height += 0.4f * std::pow(gain, static_cast<float>(octave)) *
                  glm::perlin(at * period + 0.37f * static_cast<float>(octave), glm::vec2(period));
    }
    return height;
}

std::string jpegFile(unsigned width, unsigned height, const Painter& paint) {
    const std::vector<std::uint8_t> pixels = rasterize(width, height, paint, 3);
    tjhandle encoder = tjInitCompress();
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    tjCompress2(encoder, pixels.data(), static_cast<int>(width), 0, static_cast<int>(height), TJPF_RGB, &bytes, &size,
                TJSAMP_420, 90, 0);
    std::string file(bytes, bytes + size);
    tjFree(bytes);
    tjDestroy(encoder);
    return file;
}

std::string solidPng(glm::vec4 color) {
    return pngFile(1, 1, [color](glm::vec2) { return color; });
}

std::string ddsFile(const DdsFormat& format, unsigned size, unsigned levels,
                    const std::function<glm::vec4(glm::vec2, unsigned)>& paint) {
    std::array<std::uint32_t, 31> header{124, 0x21007, size, size, 0, 0, levels};
    header[18] = 32;
    header[19] = 4;
    std::memcpy(&header[20], format.fourCc.empty() ? "DX10" : format.fourCc.c_str(), 4);
    header[26] = 0x1000;

    std::string file = "DDS ";
    BitWriter out(file);
    for (const std::uint32_t word : header)
        out.put(word, 32);
    if (format.fourCc.empty()) {
        for (const std::uint32_t word : {format.dxgi, 3U, 0U, 1U, 0U})
            out.put(word, 32);
    }
    for (unsigned level = 0; level < levels; ++level) {
        const unsigned blocks = (std::max(size >> level, 1U) + 3) / 4;
        for (unsigned y = 0; y < blocks; ++y) {
            for (unsigned x = 0; x < blocks; ++x)
                putBlock(out, format, paint((glm::vec2(x, y) + 0.5f) / static_cast<float>(blocks), level));
        }
    }
    return file;
}

glm::vec3 studNormal(glm::vec2 at, float count) {
    const glm::vec2 offset = (glm::fract(at * count) - 0.5f) * 2.0f;
    const float squared = glm::dot(offset, offset);
    return squared < 0.55f ? glm::vec3(offset.x, -offset.y, std::sqrt(1 - squared)) : glm::vec3(0, 0, 1);
}

} // namespace fixtures
