#pragma once

#include "offscreen/Shot.h"

#include <osgTessera/Authoring.h>
#include <osgTessera/Read.h>

#include <array>

namespace osgTessera::cli {

// Each of these throws std::runtime_error, with a message for the user, when it fails.

struct LoadRequest {
    std::string file;
    ReadOptions options;
};

/// Reads the model, and prints its warnings on standard error.
ReadResult load(const LoadRequest& request);

void info(const LoadRequest& request, bool asJson);

struct ConvertRequest {
    std::filesystem::path output;
    Layout layout = Layout::AsRead;
    std::vector<std::string> nodes; ///< by name; none for the whole file
    std::optional<double> outlines;
    bool quads = false;
    std::optional<PackedFormat> pack;
    bool unpack = false;
    std::optional<std::filesystem::path> displace;
    double height = 1;
    bool bake = false;
};

/// The settings in `input` are stored.
void convert(const LoadRequest& input, const ConvertRequest& request);

} // namespace osgTessera::cli
