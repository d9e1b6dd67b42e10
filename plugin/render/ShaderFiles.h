#pragma once

#include <string_view>

namespace osgTessera::render {

/// The text of a file in shaders/, which the build embeds.
std::string_view shaderFile(std::string_view name);

} // namespace osgTessera::render
