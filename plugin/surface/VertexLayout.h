#pragma once

#include <array>
#include <cstddef>

namespace osgTessera::surface {

inline constexpr std::size_t maximumUvSets = 5;

/// A vertex is a few slots of four floats. The first two hold position, the first UV set and normal, in that order.
/// Offsets count floats, and are 0 for an attribute that is absent.
struct VertexLayout {
    static constexpr int normal = 5;

    int slots = 2;
    int tangent = 0;
    int color = 0;
    int edges = 0;
    int marks = 0; ///< a quad's two diagonal edge coordinates; always the slot after `edges`
    std::array<int, maximumUvSets> uvs{};

    int addSlot() { return 4 * slots++; }
};

} // namespace osgTessera::surface
