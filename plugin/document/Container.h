#pragma once

#include "document/Bytes.h"

#include <optional>

namespace osgTessera::document {

struct Container {
    Bytes json;
    std::optional<Bytes> binary; ///< a GLB's BIN chunk
};

/// Tells .glb from .gltf by content, and finds the parts.
Container splitContainer(const Bytes& file);

} // namespace osgTessera::document
