#pragma once

#include "document/Diagnostics.h"
#include "document/Json.h"

namespace osgTessera::document {

/// OSG's visitors recurse, so depth is stack.
inline constexpr std::size_t maximumNodeDepth = 1024;

/// Throws unless we can draw all that the file requires.
void checkRequiredExtensions(const Json& root);

/// Checks the version, every type and index in the schema, and that the nodes form trees.
/// It also cleans the tree for tinygltf: 1.0 becomes 1, and null members and broken extensions go.
void checkDocument(Json& root, Warnings& warnings);

} // namespace osgTessera::document
