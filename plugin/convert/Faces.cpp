#include "convert/Faces.h"

#include "convert/PrimitiveSplitter.h"
#include "mesh/EqualVertices.h"

#include <algorithm>
#include <stdexcept>

namespace osgTessera::convert {
namespace {

/// A vertex as a primitive set uses it.
struct Corner {
    unsigned index;
    unsigned set;
};

const osg::Array* bound(const osg::Array* array) {
    return array && array->getBinding() != osg::Array::BIND_OFF && array->getNumElements() > 0 ? array : nullptr;
}

template <typename Component, typename Array>
void gatherAs(const osg::Array& source, std::span<const Corner> corners, bool isNormalized, Array& target) {
    const float scale = std::is_integral_v<Component> && isNormalized
                            ? 1 / static_cast<float>(std::numeric_limits<Component>::max())
                            : 1;
    const auto stride = static_cast<std::size_t>(source.getDataSize());
    const int components = std::min<int>(source.getDataSize(), Array::ElementDataType::num_components);
    const auto* values = static_cast<const Component*>(source.getDataPointer());
    const osg::Array::Binding binding = source.getBinding();
    const unsigned count = source.getNumElements();
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const unsigned index = binding == osg::Array::BIND_OVERALL             ? 0
                               : binding == osg::Array::BIND_PER_PRIMITIVE_SET ? corners[i].set
                                                                               : corners[i].index;
        if (index >= count)
            throw std::invalid_argument("an index is past the end of an array");
        osg::Vec4f value(0, 0, 0, 1);
        for (int c = 0; c < components; ++c)
            value[c] = scale * static_cast<float>(values[index * stride + c]);
        std::copy_n(value.ptr(), Array::ElementDataType::num_components, target[i].ptr());
    }
}

/// Any of the array types that fixed function takes, as floats. It normalises integer normals and colours.
template <typename Array>
void gather(const osg::Array* source, std::span<const Corner> corners, bool isNormalized, osg::ref_ptr<Array>& target) {
    if (!source)
        return;
    target = new Array(osg::Array::BIND_PER_VERTEX, static_cast<unsigned>(corners.size()));
    switch (source->getDataType()) {
    case GL_FLOAT:
        return gatherAs<float>(*source, corners, isNormalized, *target);
    case GL_DOUBLE:
        return gatherAs<double>(*source, corners, isNormalized, *target);
    case GL_BYTE:
        return gatherAs<std::int8_t>(*source, corners, isNormalized, *target);
    case GL_UNSIGNED_BYTE:
        return gatherAs<std::uint8_t>(*source, corners, isNormalized, *target);
    case GL_SHORT:
        return gatherAs<std::int16_t>(*source, corners, isNormalized, *target);
    case GL_UNSIGNED_SHORT:
        return gatherAs<std::uint16_t>(*source, corners, isNormalized, *target);
    case GL_INT:
        return gatherAs<std::int32_t>(*source, corners, isNormalized, *target);
    case GL_UNSIGNED_INT:
        return gatherAs<std::uint32_t>(*source, corners, isNormalized, *target);
    default:
        throw std::invalid_argument("an array is of a type that GL does not draw");
    }
}

std::array<std::vector<std::uint32_t>*, 4> listsOf(Faces& faces) {
    return {&faces.quads, &faces.triangles, &faces.lines, &faces.points};
}

/// Fills the index lists, with vertices numbered in the order of first use, and returns those vertices.
std::vector<Corner> numberCorners(const osg::Geometry& geometry, Faces& faces) {
    osg::Geometry::ArrayList arrays;
    geometry.getArrayList(arrays);
    const bool variesBySet = std::ranges::any_of(
        arrays, [](const auto& array) { return array->getBinding() == osg::Array::BIND_PER_PRIMITIVE_SET; });
    std::vector<std::uint32_t> numbers(geometry.getVertexArray()->getNumElements(), mesh::noIndex);
    std::vector<Corner> corners;
    for (unsigned set = 0; set < geometry.getNumPrimitiveSets(); ++set) {
        const auto take = [&](std::initializer_list<unsigned> indices) {
            std::vector<std::uint32_t>& list = *listsOf(faces)[4 - indices.size()];
            for (const unsigned index : indices) {
                if (index >= numbers.size())
                    throw std::invalid_argument("an index is past the end of an array");
                if (numbers[index] == mesh::noIndex || (variesBySet && corners[numbers[index]].set != set)) {
                    numbers[index] = static_cast<std::uint32_t>(corners.size());
                    corners.push_back({index, set});
                }
                list.push_back(numbers[index]);
            }
        };
        PrimitiveSplitter splitter(take);
        geometry.getPrimitiveSet(set)->accept(splitter);
    }
    return corners;
}

void mergeEqualVertices(Faces& faces) {
    std::vector<std::span<const float>> attributes;
    scene::VertexArrays::forEach(faces.vertices, [&attributes](std::string_view, const auto& array) {
        if (array)
            attributes.emplace_back(array->front().ptr(), array->getTotalDataSize() / sizeof(float));
    });
    std::vector<std::uint32_t> numbers = mesh::firstEqualVertices(attributes, faces.vertices.positions->size());
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] = numbers[i] == i ? count++ : numbers[numbers[i]];
    scene::VertexArrays::forEach(faces.vertices, [&](std::string_view, auto& array) {
        for (std::size_t i = 0; array && i < numbers.size(); ++i)
            (*array)[numbers[i]] = (*array)[i];
        if (array)
            array->resize(count);
    });
    for (std::vector<std::uint32_t>* list : listsOf(faces)) {
        for (std::uint32_t& index : *list)
            index = numbers[index];
    }
}

void splitConcaveQuads(Faces& faces) {
    const std::vector<std::uint32_t> all = std::exchange(faces.quads, {});
    for (auto quad = all.begin(); quad != all.end(); quad += 4) {
        const auto at = [&](int corner) { return (*faces.vertices.positions)[quad[corner % 4]]; };
        const osg::Vec3f normal = (at(2) - at(0)) ^ (at(3) - at(1));
        bool isConvex = true;
        for (int corner = 0; corner < 4; ++corner)
            isConvex = isConvex && ((at(corner + 1) - at(corner)) ^ (at(corner + 3) - at(corner))) * normal >= 0;
        if (isConvex)
            faces.quads.insert(faces.quads.end(), quad, quad + 4);
        else
            faces.triangles.insert(faces.triangles.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
    }
}

} // namespace

Faces readFaces(const osg::Geometry& geometry) {
    Faces faces;
    const std::vector<Corner> corners =
        geometry.getVertexArray() ? numberCorners(geometry, faces) : std::vector<Corner>();
    if (corners.empty())
        return faces;
    scene::VertexArrays& vertices = faces.vertices;
    gather(geometry.getVertexArray(), corners, false, vertices.positions);
    gather(bound(geometry.getNormalArray()), corners, true, vertices.normals);
    gather(bound(geometry.getColorArray()), corners, true, vertices.colors);
    for (unsigned set = 0; set < vertices.uvs.size(); ++set)
        gather(bound(geometry.getTexCoordArray(set)), corners, false, vertices.uvs[set]);
    if (!std::ranges::all_of(*vertices.positions, [](const osg::Vec3f& each) { return std::isfinite(each.length2()); }))
        throw std::invalid_argument("a position is NaN or infinite");

    // Whoever indexed a geometry has merged its vertices already.
    if (!std::ranges::all_of(geometry.getPrimitiveSetList(), [](const auto& set) { return set->getDrawElements(); }))
        mergeEqualVertices(faces);
    splitConcaveQuads(faces);
    return faces;
}

} // namespace osgTessera::convert
