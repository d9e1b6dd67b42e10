#pragma once

#include "image/Rgba.h"

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace osgTessera::image {

enum class BlockFormat : std::uint8_t { Bc1, Bc2, Bc3, Bc4, Bc4Signed, Bc5, Bc5Signed, Bc7 };

/// A block-compressed 2D image, top row first. Its levels point into the file.
struct BlockImage {
    struct Level {
        std::size_t width;
        std::size_t height;
        std::span<const std::uint8_t> blocks;
    };

    BlockFormat format = BlockFormat::Bc1;
    bool isSrgb = false; ///< the header says so
    std::vector<Level> levels;
};

bool isDds(std::span<const std::uint8_t> file);

/// Reads either header form. Throws image::Error.
BlockImage parseDds(std::span<const std::uint8_t> file);

/// The first level.
Rgba decodeBlocks(const BlockImage& source);

/// Compresses a mip chain to linear BC7, on all cores. `onProgress` gets the share done, from any thread.
std::vector<std::uint8_t> encodeDds(std::span<const Rgba> levels, const glm::vec4& importance,
                                    const std::function<void(double)>& onProgress);

} // namespace osgTessera::image
