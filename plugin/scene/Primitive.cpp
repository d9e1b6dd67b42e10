#include "scene/Primitive.h"

#include <osg/TriangleIndexFunctor>

#include <algorithm>

namespace osgTessera::scene {
namespace {

struct TriangleCollector {
    std::vector<std::uint32_t> indices;

    void operator()(unsigned a, unsigned b, unsigned c) { indices.insert(indices.end(), {a, b, c}); }
};

} // namespace

bool VertexArrays::hasTranslucentColors() const {
    return colors && std::ranges::any_of(*colors, [](const osg::Vec4f& color) { return color.a() < 1; });
}

unsigned VertexArrays::arraysPresent() const {
    unsigned bits = edgeCoordinates ? 1 : 0;
    forEach(*this, [&bits](std::string_view, const auto& array) { bits = bits << 1 | (array ? 1 : 0); });
    return bits;
}

std::vector<std::uint32_t> DrawData::triangles() const {
    osg::TriangleIndexFunctor<TriangleCollector> collector;
    collector.indices.reserve(elements->getNumIndices());
    elements->accept(collector);
    return std::move(collector.indices);
}

void DrawData::forEachGLObject(const render::ObjectVisitor& visit) const {
    std::vector<osg::Object*> objects{elements.get(),          vertices.positions.get(), vertices.normals.get(),
                                      vertices.tangents.get(), vertices.colors.get(),    vertices.edgeCoordinates.get(),
                                      vertices.marks.get()};
    for (const osg::ref_ptr<osg::Vec2Array>& uvs : vertices.uvs)
        objects.push_back(uvs.get());
    for (osg::Object* object : objects) {
        if (object)
            visit(*object);
    }
}

mesh::Positions Primitive::positions() const {
    const osg::Vec3Array& array = *geometry.vertices.positions;
    return {static_cast<const glm::vec3*>(array.getDataPointer()), array.size()};
}

const TextureMap* Primitive::heightMap() const {
    const TextureMap& map = material->parameters().maps[static_cast<std::size_t>(render::Input::Height)];
    return hasFaces() && map.texture && map.uvSet < surface::maximumUvSets && geometry.vertices.uvs[map.uvSet]
               ? &map
               : nullptr;
}

std::size_t Primitive::triangleCount() const {
    if (!hasFaces())
        return 0;
    const unsigned count = elements().getNumIndices();
    return elements().getMode() == GL_TRIANGLES ? count / 3 : count - 2;
}

std::array<std::uint32_t, 3> Primitive::triangle(std::size_t index) const {
    const auto at = [this](std::size_t place) { return elements().index(static_cast<unsigned>(place)); };
    if (elements().getMode() == GL_TRIANGLE_STRIP)
        return {at(index), at(index + 1 + index % 2), at(index + 2 - index % 2)};
    if (elements().getMode() == GL_TRIANGLE_FAN)
        return {at(0), at(index + 1), at(index + 2)};
    return {at(3 * index), at(3 * index + 1), at(3 * index + 2)};
}

std::array<std::uint32_t, 2> Primitive::side(std::size_t index) const {
    // glTF puts a fan's hub last, where OSG puts it first.
    const std::size_t first = index + (elements().getMode() == GL_TRIANGLE_FAN ? 1 : 0);
    const std::array<std::uint32_t, 3> corners = triangle(index / 3);
    return {corners[first % 3], corners[(first + 1) % 3]};
}

std::vector<std::uint32_t> Primitive::indices() const {
    if (const auto* wide = dynamic_cast<const osg::DrawElementsUInt*>(&elements()))
        return wide->asVector();
    if (const auto* narrow = dynamic_cast<const osg::DrawElementsUShort*>(&elements()))
        return {narrow->begin(), narrow->end()};
    return {};
}

} // namespace osgTessera::scene
