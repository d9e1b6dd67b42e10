#include "scene/SurfaceInput.h"

namespace osgTessera::scene {
namespace {

template <typename Element>
std::span<const Element> spanOf(const osg::Array* array) {
    return array ? std::span(static_cast<const Element*>(array->getDataPointer()), array->getNumElements())
                 : std::span<const Element>();
}

int wrapOf(osg::Texture::WrapMode mode) {
    return mode == osg::Texture::REPEAT ? 0 : mode == osg::Texture::MIRROR ? 1 : 2;
}

} // namespace

surface::PrimitiveInput surfaceInputOf(const Primitive& primitive, const ImageSource::Warn& warn) {
    const VertexArrays& arrays = primitive.geometry.vertices;
    const render::MaterialFactors& factors = primitive.material->parameters().factors;
    surface::PrimitiveInput input;
    input.positions = primitive.positions();
    input.normals = spanOf<glm::vec3>(arrays.normals.get());
    input.tangents = spanOf<glm::vec4>(arrays.tangents.get());
    input.colors = spanOf<glm::vec4>(arrays.colors.get());
    for (std::size_t set = 0; set < arrays.uvs.size(); ++set)
        input.uvs[set] = spanOf<glm::vec2>(arrays.uvs[set].get());
    input.triangles = primitive.triangles();
    input.quads = primitive.quads;
    input.outlinePairs = primitive.outlinePairs;
    input.isOutlined = primitive.isOutlined();
    input.deformation = arrays.deformation;
    input.isDoubleSided = factors.isDoubleSided;

    const TextureMap* map = primitive.heightMap();
    const std::shared_ptr<const image::HeightMap> heights = map ? map->texture->heights(warn) : nullptr;
    if (!heights)
        return input;
    const Sampler& sampler = map->texture->sampler();
    input.displacement = {
        heights, factors.heightFactor, factors.heightOffset, {wrapOf(sampler.wrapS), wrapOf(sampler.wrapT)}};
    for (glm::vec2 uv : input.uvs[map->uvSet]) {
        if (const osg::Vec3f point(uv.x, uv.y, 1); map->transform)
            uv = {(*map->transform)[0] * point, (*map->transform)[1] * point};
        // Beyond this, floats cannot tell texels apart. NaN becomes zero.
        const glm::vec2 texel = uv * glm::vec2(heights->width(), heights->height()) - 0.5f;
        input.heightUvs.push_back(mix(glm::vec2(0), texel, lessThan(abs(texel), glm::vec2(0x1p22f))));
    }
    return input;
}

} // namespace osgTessera::scene
