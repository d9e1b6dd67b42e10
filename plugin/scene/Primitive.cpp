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

void DrawData::forEachGLObject(const render::ObjectVisitor& visit) const {
    std::vector<osg::Object*> objects{elements.get(),         vertices.positions.get(),
                                      vertices.normals.get(), vertices.tangents.get(),
                                      vertices.colors.get(),  vertices.edgeCoordinates.get()};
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

std::vector<std::uint32_t> Primitive::triangles() const {
    osg::TriangleIndexFunctor<TriangleCollector> collector;
    collector.indices.reserve(3 * triangleCount());
    elements().accept(collector);
    return std::move(collector.indices);
}

std::size_t Primitive::triangleCount() const {
    if (!hasFaces())
        return 0;
    const unsigned count = elements().getNumIndices();
    return elements().getMode() == GL_TRIANGLES ? count / 3 : count - 2;
}

std::vector<std::uint32_t> Primitive::indices() const {
    if (const auto* wide = dynamic_cast<const osg::DrawElementsUInt*>(&elements()))
        return wide->asVector();
    if (const auto* narrow = dynamic_cast<const osg::DrawElementsUShort*>(&elements()))
        return {narrow->begin(), narrow->end()};
    return {};
}

} // namespace osgTessera::scene
