#pragma once

#include "support/Shapes.h"

#include <string_view>

namespace fixtures {

/// Capitals one unit high, centred on the origin and facing +Z. Only the letters that the showcase needs are drawn.
Shape lettering(std::string_view text);

} // namespace fixtures
