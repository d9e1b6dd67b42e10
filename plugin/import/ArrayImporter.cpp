#include "import/ArrayImporter.h"

#include <sys/mman.h>

#include <cfloat>
#include <cmath>
#include <memory>

namespace osgTessera::import {
namespace {

constexpr std::size_t bytesPerSharedBuffer = std::size_t{1} << 20;
/// OSG searches a buffer's list of arrays for each one that is added or removed.
constexpr unsigned arraysPerSharedBuffer = 64;

bool allFinite(std::span<const float> values) {
    unsigned others = 0; // no early exit, so that the loop is vectorised
    for (const float value : values)
        others |= std::abs(value) <= FLT_MAX ? 0U : 1U;
    return others == 0;
}

/// Faulting in small pages takes most of the time of filling a large array.
template <typename Element>
void resizeOnHugePages(std::vector<Element>& list, std::size_t count) {
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    list.reserve(count);
    void* start = list.data();
    if (std::size_t bytes = count * sizeof(Element); std::align(hugePage, hugePage, start, bytes))
        ::madvise(start, bytes - bytes % hugePage, MADV_HUGEPAGE);
    list.resize(count);
}

template <typename DrawElements>
std::pair<osg::ref_ptr<osg::DrawElements>, std::uint32_t> readElements(const document::AccessorView& view,
                                                                       GLenum mode) {
    const osg::ref_ptr<DrawElements> elements = new DrawElements(mode);
    resizeOnHugePages(elements->asVector(), view.count());
    return {elements, view.readIndices(elements->asVector().data())};
}

} // namespace

template <typename Buffer>
void BufferPool::Open<Buffer>::add(osg::BufferData& data) {
    const std::size_t size = data.getTotalDataSize();
    if (!buffer || bytes + size > bytesPerSharedBuffer || buffer->getNumBufferData() >= arraysPerSharedBuffer) {
        buffer = new Buffer;
        bytes = 0;
    }
    bytes += size;
    data.setBufferObject(buffer.get());
}

void BufferPool::place(osg::Array& array) {
    _vertices.add(array);
}

void BufferPool::place(osg::DrawElements& elements) {
    _elements.add(elements);
}

ArrayImporter::ArrayImporter(const document::Document& document)
    : _document(document), _cache(document.all(document::Collection::Accessors).size()) {
    _allowance.earn(document.bufferBytes() + document.jsonBytes());
}

void ArrayImporter::charge(std::string_view list, int index, std::size_t elements, std::size_t bytesPerElement) {
    if (!_allowance.spend(elements * bytesPerElement))
        throw document::Error("{}[{}]: its {} elements take the model past {} MB, far more than its buffers hold", list,
                              index, elements, _allowance.megabytes());
}

document::AccessorView ArrayImporter::view(int accessor, std::size_t bytesPerElement) {
    document::AccessorView view(_document, accessor);
    charge(accessor, view.count(), bytesPerElement);
    return view;
}

std::vector<float> ArrayImporter::numbers(int accessor, int components) {
    const document::AccessorView from = view(accessor, components * sizeof(float));
    if (from.components() != components)
        throw document::Error("accessors[{}]: must have {} components, not {}", accessor, components,
                              from.components());
    std::vector<float> values(from.count() * components);
    from.readFloats(values.data(), components);
    if (!allFinite(values))
        throw document::Error("accessors[{}]: holds NaN or infinity", accessor);
    return values;
}

template <typename Array>
osg::ref_ptr<Array> ArrayImporter::floats(int accessor, BufferPool& pool, bool alphaIsOptional) {
    constexpr int components = Array::ElementDataType::num_components;
    const auto make = [&] {
        const document::AccessorView source = view(accessor, components * sizeof(float));
        const bool addsAlpha = alphaIsOptional && source.components() == components - 1;
        if (source.components() != components && !addsAlpha)
            throw document::Error("accessors[{}]: must be VEC{}, but has {} components", accessor, components,
                                  source.components());
        osg::ref_ptr<Array> array = new Array(osg::Array::BIND_PER_VERTEX);
        resizeOnHugePages(array->asVector(), source.count());
        if (!array->empty())
            source.readFloats(array->front().ptr(), components);
        if (addsAlpha) {
            for (auto& element : *array)
                element[components - 1] = 1;
        }
        pool.place(*array);
        return array;
    };
    const Cached& cached = _cache[accessor].get([&] {
        const osg::ref_ptr<Array> array = make();
        return Cached{array, 0,
                      allFinite({static_cast<const float*>(array->getDataPointer()), array->size() * components})};
    });
    auto* shared = dynamic_cast<Array*>(cached.data.get());
    return shared ? osg::ref_ptr<Array>(shared) : make();
}

template osg::ref_ptr<osg::Vec2Array> ArrayImporter::floats(int, BufferPool&, bool);
template osg::ref_ptr<osg::Vec3Array> ArrayImporter::floats(int, BufferPool&, bool);
template osg::ref_ptr<osg::Vec4Array> ArrayImporter::floats(int, BufferPool&, bool);

bool ArrayImporter::isFinite(int accessor) {
    return _cache[accessor].get([] { return Cached{}; }).isFinite;
}

ArrayImporter::Elements ArrayImporter::elements(int accessor, GLenum mode, std::size_t vertexCount, BufferPool& pool) {
    const bool isWide = vertexCount > 0xFFFF;
    const auto make = [&] {
        const document::AccessorView source = view(accessor, sizeof(GLuint));
        const auto [elements, greatest] = isWide ? readElements<osg::DrawElementsUInt>(source, mode)
                                                 : readElements<osg::DrawElementsUShort>(source, mode);
        pool.place(*elements);
        return Cached{elements, greatest};
    };
    Cached found = _cache[accessor].get(make);
    const osg::PrimitiveSet* shared = found.data->asPrimitiveSet();
    if (!shared || shared->getMode() != mode ||
        (isWide && shared->getType() != osg::PrimitiveSet::DrawElementsUIntPrimitiveType))
        found = make();
    return {found.data->asPrimitiveSet()->getDrawElements(), found.greatest};
}

std::vector<std::uint32_t> ArrayImporter::indices(int accessor) {
    const document::AccessorView source = view(accessor, sizeof(std::uint32_t));
    std::vector<std::uint32_t> result(source.count());
    source.readIndices(result.data());
    return result;
}

} // namespace osgTessera::import
