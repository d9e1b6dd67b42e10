#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace osgTessera::document {

/// The top-level arrays that indices point into.
enum class Collection : std::uint8_t {
    Accessors,
    Buffers,
    BufferViews,
    Cameras,
    Images,
    Materials,
    Meshes,
    Nodes,
    Samplers,
    Scenes,
    Skins,
    Textures
};

inline constexpr std::array<std::string_view, 12> collectionNames{"accessors", "buffers",   "bufferViews", "cameras",
                                                                  "images",    "materials", "meshes",      "nodes",
                                                                  "samplers",  "scenes",    "skins",       "textures"};

constexpr std::string_view nameOf(Collection collection) {
    return collectionNames[static_cast<std::size_t>(collection)];
}

/// What one JSON value must be.
struct Rule {
    enum class Kind : std::uint8_t { Boolean, Integer, Index, Number, Text, Array, Map, Object };

    Kind kind;
    std::string_view name = {}; ///< as a member of an object
    bool isRequired = false;
    bool isExtension = false;                 ///< when broken, it is dropped with a warning
    std::int64_t minimum = 0;                 ///< Integer
    std::int64_t maximum = 0;                 ///< Integer
    std::vector<std::int64_t> codes = {};     ///< Integer: the only values allowed, if any are listed
    std::vector<std::string_view> words = {}; ///< Text: likewise
    Collection target = {};                   ///< Index
    std::size_t length = 0;                   ///< Array: the exact length, or 0 for any
    std::vector<Rule> children = {};          ///< Object: its members. Array and Map: the one rule for their items.
};

/// The rules for every part of glTF 2.0, and of the extensions, that we read.
const Rule& gltfSchema();

bool isSupportedExtension(std::string_view name);

/// Extensions that only describe a model, so that it looks the same without them.
bool isMetadataExtension(std::string_view name);

} // namespace osgTessera::document
