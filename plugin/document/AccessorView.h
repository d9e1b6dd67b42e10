#pragma once

#include "document/Document.h"

namespace osgTessera::document {

/// An accessor's elements, checked against their buffers when the view is made.
class AccessorView {
public:
    AccessorView(const Document& document, int index);

    int index() const { return _index; }
    std::size_t count() const { return _count; }
    int components() const { return _components; }

    /// Writes each element as floats, `outComponents` apart, with sparse values in place.
    /// `out` holds count() zeroed elements, and `outComponents` is at least components().
    void readFloats(float* out, int outComponents) const;

    /// Writes count() scalars into zeroed `out`, and returns the greatest. Signed integers are read as unsigned ones.
    /// Defined for 16 and 32 bits; a value too wide for `Index` still shows in the result.
    template <typename Index>
    std::uint32_t readIndices(Index* out) const;

private:
    struct Sparse {
        std::vector<std::uint32_t> targets;
        const std::uint8_t* values = nullptr;
    };

    void readSparse(const Document& document, const tinygltf::Accessor& accessor);

    /// Calls `convert(source, stride, first, count)` for the dense elements, then for each sparse element.
    template <typename Convert>
    void forEachRun(Convert convert) const;

    int _index;
    std::size_t _count = 0;
    int _components = 0;
    int _componentType = 0;
    bool _normalized = false;
    bool _isMapped = false;
    std::size_t _elementSize = 0;
    std::size_t _stride = 0;
    const std::uint8_t* _data = nullptr; ///< null when the accessor has no view, and so is all zeros
    Sparse _sparse;
    Bytes _decoded; ///< what `_data` points into, if no view has it
};

} // namespace osgTessera::document
