#pragma once

#include "mesh/Types.h"

#include <algorithm>

namespace osgTessera::mesh {

/// The vertices that one primitive's triangles use. Many primitives may index one large array, and work for each of
/// them must not grow with that array.
class UsedVertices {
public:
    UsedVertices(Indices triangles, std::size_t vertexCount) {
        if (triangles.size() >= vertexCount / 2)
            return;
        _list.assign(triangles.begin(), triangles.end());
        std::ranges::sort(_list);
        _list.erase(std::unique(_list.begin(), _list.end()), _list.end());
    }

    /// Ascending. Empty where they are so many that all vertices may as well count.
    Indices list() const { return _list; }

    /// A vertex's place among them, or noIndex.
    std::uint32_t placeOf(std::uint32_t vertex) const {
        if (_list.empty())
            return vertex;
        const auto found = std::ranges::lower_bound(_list, vertex);
        return found != _list.end() && *found == vertex ? static_cast<std::uint32_t>(found - _list.begin()) : noIndex;
    }

private:
    std::vector<std::uint32_t> _list;
};

} // namespace osgTessera::mesh
