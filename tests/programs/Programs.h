#pragma once

#include "support/Harness.h"

namespace fixtures {

struct Outcome {
    int status;
    std::string output;
    std::string errors;
};

/// Runs a program with no display, with the installed prefix on its paths. Leading NAME=VALUE words set variables.
Outcome run(const std::vector<std::string>& words);

inline constexpr const char* showcaseFile = TESSERA_PREFIX "/share/osgTessera/showcase.glb";

} // namespace fixtures
