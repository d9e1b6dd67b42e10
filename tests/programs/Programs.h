#pragma once

#include "support/Harness.h"
#include "support/Picture.h"

namespace fixtures {

struct Outcome {
    int status;
    std::string output;
    std::string errors;
};

/// Runs a program with no display, with the installed prefix on its paths. Leading NAME=VALUE words set variables.
Outcome run(const std::vector<std::string>& words);

/// What stock osgviewer draws in a real window.
Picture osgviewerPicture(const std::string& file, glm::ivec2 size, const osgTessera::offscreen::Pose& pose,
                         const osg::Vec4f& clear, const std::vector<std::string>& options);

inline constexpr const char* showcaseFile = TESSERA_PREFIX "/share/osgTessera/showcase.glb";

} // namespace fixtures
