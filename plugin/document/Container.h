#pragma once

#include "document/Bytes.h"

#include <optional>

namespace osgTessera::document {

struct Container {
    Bytes json;
    std::optional<Bytes> binary;    ///< a GLB's BIN chunk
    std::vector<Bytes> otherChunks; ///< each with its header
};

/// Tells .glb from .gltf by content, and finds the parts.
Container splitContainer(const Bytes& file);

} // namespace osgTessera::document
