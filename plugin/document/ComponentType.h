#pragma once

#include <tiny_gltf.h>

#include <cstdint>

namespace osgTessera::document {

/// Calls `function` with a value of the C++ type that a glTF component type names.
template <typename Function>
void withComponentType(int componentType, Function function) {
    switch (componentType) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
        return function(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return function(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
        return function(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return function(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_INT:
        return function(std::int32_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        return function(std::uint32_t{});
    default:
        return function(float{});
    }
}

} // namespace osgTessera::document
