#pragma once

#include <cstdint>
#include <vector>

namespace osgTessera {

/// Consecutive faces of a primitive, numbered as in its file: quads if it has them, and else triangles.
struct FaceRun {
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    bool operator==(const FaceRun&) const = default;
};

/// The faces to which tessellation is limited, for each primitive of a node's mesh.
using Region = std::vector<std::vector<FaceRun>>;

} // namespace osgTessera
