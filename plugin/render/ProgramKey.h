#pragma once

#include "render/Style.h"

#include <string>
#include <string_view>
#include <vector>

namespace osgTessera::render {

/// What runs before the fragment shader, or instead of it.
enum class Stages : std::uint8_t { Arrays, Patches, Mesh, Compute };

/// A material's part in a program's source.
struct ProgramKey {
    /// One texture read. Lookup N samples `tessera_mapN` at `uvN`, into `texelN`.
    struct Lookup {
        unsigned uvSet = 0;
        bool isTransformed = false;

        auto operator<=>(const Lookup&) const = default;
    };

    std::string defines;
    std::vector<Lookup> lookups;
    bool isEven = false; ///< lit, with normals, and with no map or layer: its colour can be found at the vertices

    void define(std::string_view name, std::string_view value = {}) {
        defines.append("#define ").append(name).append(" ").append(value).append("\n");
    }

    bool defineIf(bool condition, std::string_view name) {
        if (condition)
            define(name);
        return condition;
    }

    auto operator<=>(const ProgramKey&) const = default;
};

} // namespace osgTessera::render
