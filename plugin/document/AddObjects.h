#pragma once

#include "document/Asset.h"

namespace osgTessera::document {

/// How an attribute's numbers are stored.
struct ElementType {
    int components = 1;
    int componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
    bool isNormalized = false;
    bool hasBounds = false; ///< positions must state their `min` and `max`
    bool isOfVertices = true;
};

/// Each adds an accessor with a view of its own, and returns the accessor's index.
int addAttribute(Asset& asset, std::span<const float> values, const ElementType& type);
/// `drawsThem`: they are a primitive's `indices`, not an extension's.
int addIndices(Asset& asset, std::span<const std::uint32_t> indices, bool drawsThem = true);

/// Adds an image file, and returns the image's index.
int addImage(Asset& asset, Bytes file);
/// Adds a texture of those images, of which a DDS or a WebP goes in its extension. `sampler` may be -1.
int addTexture(Asset& asset, std::span<const int> images, int sampler);

} // namespace osgTessera::document
