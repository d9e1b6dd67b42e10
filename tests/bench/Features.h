#pragma once

#include "support/GltfBuilder.h"

namespace bench {

/// Something that a file can have more of.
struct Feature {
    const char* label;
    int usual; ///< how many of it
    std::function<fixtures::GltfBuilder(int count)> make;
    std::vector<std::string> edit; ///< options of `tessera convert` that work on it
};

std::vector<Feature> features();

} // namespace bench
