#pragma once

#include "document/Json.h"

#include <tiny_gltf.h>

namespace osgTessera::document {

/// Fills one of tinygltf's structs from a checked JSON object. Returns tinygltf's complaint, or nothing.
/// Defined for Accessor, BufferView, Material, Mesh, Node, Sampler and Texture.
template <typename Object>
std::string parseTyped(const Json& json, Object& object);

} // namespace osgTessera::document
