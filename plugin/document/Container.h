#pragma once

#include "document/Bytes.h"

#include <array>
#include <optional>

namespace osgTessera::document {

struct Container {
    Bytes json;
    std::optional<Bytes> binary;    ///< a GLB's BIN chunk
    std::vector<Bytes> otherChunks; ///< each with its header
    /// Of a .b3dm tile: what its coordinates are relative to, once they are Z-up.
    std::optional<std::array<double, 3>> center = {};
    bool hasBatchTable = false;
};

/// Tells .glb, .gltf and .b3dm apart by content, and finds the parts.
Container splitContainer(const Bytes& file);

} // namespace osgTessera::document
