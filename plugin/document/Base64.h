#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace osgTessera::document {

/// Throws Error.
std::vector<std::uint8_t> decodeBase64(std::string_view text);
std::string encodeBase64(std::string_view bytes);

} // namespace osgTessera::document
