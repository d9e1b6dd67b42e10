#include "document/AccessorView.h"

#include "document/ComponentType.h"

#include <cstring>
#include <limits>

namespace osgTessera::document {
namespace {

template <typename T>
T load(const std::uint8_t* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <typename Index>
std::uint32_t copyIndices(int componentType, const std::uint8_t* source, std::size_t stride, std::size_t count,
                          Index* out) {
    std::uint32_t greatest = 0;
    withComponentType(componentType, [&]<typename Component>(Component) {
        if constexpr (std::is_integral_v<Component>) {
            std::make_unsigned_t<Component> localGreatest = 0;
            const auto copy = [&](auto step) {
                for (std::size_t i = 0; i < count; ++i) {
                    const auto value = load<decltype(localGreatest)>(source + i * step);
                    localGreatest = std::max(localGreatest, value);
                    out[i] = static_cast<Index>(value);
                }
            };
            // A step that the compiler knows lets it vectorise the loop.
            if (stride == sizeof(Component))
                copy(std::integral_constant<std::size_t, sizeof(Component)>());
            else
                copy(stride);
            greatest = localGreatest;
        }
    });
    return greatest;
}

std::size_t componentSize(int componentType) {
    return static_cast<std::size_t>(tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(componentType)));
}

const std::uint8_t* checkedRange(int accessor, int viewIndex, const BufferView& view, std::size_t offset,
                                 std::size_t length) {
    if (offset + length > view.bytes.size())
        throw Error("accessors[{}]: ends at byte {}, past the {} bytes of bufferViews[{}]", accessor, offset + length,
                    view.bytes.size(), viewIndex);
    return view.bytes.data() + offset;
}

} // namespace

AccessorView::AccessorView(const Document& document, int index) : _index(index) {
    tinygltf::Accessor accessor = document.accessor(index);
    if (accessor.type == TINYGLTF_TYPE_MAT2 || accessor.type == TINYGLTF_TYPE_MAT3)
        throw Error("accessors[{}]: holds matrices, where scalars or vectors are needed", index);
    _decoded = document.dracoElements(index, accessor).value_or(Bytes());
    _data = _decoded.data.data();
    _count = accessor.count;
    _components = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type));
    _componentType = accessor.componentType;
    _normalized = accessor.normalized;
    _stride = _elementSize = componentSize(_componentType) * static_cast<std::size_t>(_components);

    if (accessor.bufferView >= 0 && _count > 0) {
        const BufferView view = document.bufferView(accessor.bufferView);
        _isMapped = view.isMapped;
        _stride = view.stride != 0 ? view.stride : _elementSize;
        if (_stride < _elementSize)
            throw Error("accessors[{}]: its elements of {} bytes overlap at the byteStride {} of bufferViews[{}]",
                        index, _elementSize, _stride, accessor.bufferView);
        _data =
            checkedRange(index, accessor.bufferView, view, accessor.byteOffset, (_count - 1) * _stride + _elementSize);
    }
    if (accessor.sparse.isSparse)
        readSparse(document, accessor);
}

void AccessorView::readSparse(const Document& document, const tinygltf::Accessor& accessor) {
    const auto& sparse = accessor.sparse;
    const auto count = static_cast<std::size_t>(sparse.count);
    const auto rangeOf = [&](const auto& part, std::size_t elementSize) {
        return checkedRange(_index, part.bufferView, document.bufferView(part.bufferView),
                            static_cast<std::size_t>(part.byteOffset), count * elementSize);
    };
    const std::size_t indexSize = componentSize(sparse.indices.componentType);
    const std::uint8_t* indices = rangeOf(sparse.indices, indexSize);
    _sparse.values = rangeOf(sparse.values, _elementSize);
    _sparse.targets.resize(count);
    const std::uint32_t greatest =
        copyIndices(sparse.indices.componentType, indices, indexSize, count, _sparse.targets.data());
    if (count > 0 && greatest >= _count)
        throw Error("accessors[{}]: sparse index {} is past the {} elements", _index, greatest, _count);
}

template <typename Convert>
void AccessorView::forEachRun(Convert convert) const {
    // In pieces, so that a large file and its copy are never both in memory.
    const std::size_t piece = (std::size_t{2} << 20) / _stride;
    for (std::size_t first = 0; _data && first < _count; first += piece) {
        const std::size_t count = std::min(piece, _count - first);
        convert(_data + first * _stride, _stride, first, count);
        if (_isMapped && _count > piece / 2)
            releaseMapped({_data + first * _stride, (count - 1) * _stride});
    }
    for (std::size_t i = 0; i < _sparse.targets.size(); ++i)
        convert(_sparse.values + i * _elementSize, _elementSize, std::size_t{_sparse.targets[i]}, std::size_t{1});
}

void AccessorView::readFloats(float* out, int outComponents) const {
    const auto outStride = static_cast<std::size_t>(outComponents);
    const auto components = static_cast<std::size_t>(_components);
    withComponentType(_componentType, [&]<typename Component>(Component) {
        constexpr bool isFloat = std::is_same_v<Component, float>;
        constexpr auto largest = static_cast<float>(std::numeric_limits<Component>::max());
        const bool normalized = _normalized && !isFloat;
        forEachRun([=](const std::uint8_t* source, std::size_t stride, std::size_t first, std::size_t count) {
            float* target = out + first * outStride;
            if (isFloat && components == outStride && stride == outStride * sizeof(float)) {
                std::memcpy(target, source, count * stride);
                return;
            }
            for (std::size_t i = 0; i < count; ++i, source += stride, target += outStride) {
                for (std::size_t c = 0; c < components; ++c) {
                    const auto value = static_cast<float>(load<Component>(source + c * sizeof(Component)));
                    target[c] = normalized ? std::max(value / largest, -1.0f) : value;
                }
            }
        });
    });
}

template <typename Index>
std::uint32_t AccessorView::readIndices(Index* out) const {
    if (_components != 1 || _componentType == TINYGLTF_COMPONENT_TYPE_FLOAT)
        throw Error("accessors[{}]: indices must be scalar integers", _index);
    std::uint32_t greatest = 0;
    forEachRun([&](const std::uint8_t* source, std::size_t stride, std::size_t first, std::size_t count) {
        greatest = std::max(greatest, copyIndices(_componentType, source, stride, count, out + first));
    });
    return greatest;
}

template std::uint32_t AccessorView::readIndices(std::uint16_t*) const;
template std::uint32_t AccessorView::readIndices(std::uint32_t*) const;

} // namespace osgTessera::document
