#pragma once

#include "image/Pixels.h"

#include <optional>

namespace osgTessera::image {

/// Decodes any PNG.
Pixels decodePng(std::span<const std::uint8_t> file, bool keepsDepth);

/// Decodes the form that nearly all textures have (8-bit RGB or RGBA, not interlaced) with libdeflate, which is where
/// the load time of a textured model is won. Gives nothing for other forms and for damaged files.
std::optional<Pixels> decodeTrueColorPng(std::span<const std::uint8_t> file);

} // namespace osgTessera::image
