#include <osgTessera/LiveHeights.h>

#include "image/Pixels.h"
#include "scene/ForEachPrimitive.h"

#include <fmt/core.h>

namespace osgTessera {

struct LiveHeights::State {
    std::shared_ptr<image::HeightMap> map;
    std::vector<osg::ref_ptr<const scene::Mesh>> meshes;

    /// Gives the subgraph copies of its meshes, in which `change` has been given the materials of the primitives that
    /// `takes` picks.
    template <typename Takes, typename Change>
    void attach(osg::Node& subgraph, const Takes& takes, const Change& change) {
        std::map<osg::ref_ptr<const scene::Mesh>, osg::ref_ptr<const scene::Mesh>> copies;
        scene::forEachPrimitive(
            subgraph,
            [&](scene::PrimitiveDrawable& drawable) {
                if (std::ranges::none_of(drawable.mesh()->primitives(), takes) ||
                    std::ranges::count(meshes, drawable.mesh(), &osg::ref_ptr<const scene::Mesh>::get) > 0)
                    return;
                osg::ref_ptr<const scene::Mesh>& copy = copies[drawable.mesh()];
                if (!copy) {
                    std::vector primitives(drawable.mesh()->primitives().begin(), drawable.mesh()->primitives().end());
                    for (scene::Primitive& primitive : primitives) {
                        if (scene::MaterialParameters parameters = primitive.material->parameters(); takes(primitive)) {
                            change(parameters.factors,
                                   parameters.maps[static_cast<std::size_t>(render::Input::Height)]);
                            primitive.material = new scene::Material(std::move(parameters));
                            primitive.variants.clear();
                        }
                    }
                    copy = meshes.emplace_back(new scene::Mesh(std::move(primitives), drawable.mesh()->outsideFile()));
                }
                drawable.setMesh(copy.get());
                drawable.applySettings(effectiveSettings(drawable));
            },
            true);
        if (meshes.empty())
            throw std::invalid_argument("no primitive there has faces with a first UV set, to take live heights");
    }
};

LiveHeights::LiveHeights(osg::Node& subgraph) : _state(std::make_shared<State>()) {
    const auto heightsOf = [](const scene::Primitive& primitive) {
        return primitive.heightMap() ? primitive.heightMap()->texture->heights(scene::logWarning) : nullptr;
    };
    std::shared_ptr<const image::HeightMap> first;
    scene::forEachPrimitive(
        subgraph, [&](const scene::PrimitiveDrawable& each) { first = first ? first : heightsOf(each.primitive()); },
        true);
    if (!first)
        throw std::invalid_argument("no primitive there has a height map");
    _state->map = std::make_shared<image::HeightMap>(first->width(), first->height(),
                                                     std::vector(first->samples().begin(), first->samples().end()));
    std::map<scene::Sampler, osg::ref_ptr<scene::Texture>> textures;
    _state->attach(
        subgraph, [&](const scene::Primitive& primitive) { return heightsOf(primitive) == first; },
        [&](render::MaterialFactors&, scene::TextureMap& map) {
            osg::ref_ptr<scene::Texture>& texture = textures[map.texture->sampler()];
            map.texture = texture =
                texture ? texture.get()
                        : new scene::Texture(_state->map, map.texture->sampler(), map.texture->outsideFile());
        });
}

LiveHeights::LiveHeights(osg::Node& subgraph, int width, int height, float depth, float start)
    : _state(std::make_shared<State>()) {
    if (std::min(width, height) < 1 || std::cmp_greater(std::max(width, height), image::maximumSide) ||
        !std::isfinite(depth) || !(start >= 0 && start <= 1))
        throw std::invalid_argument(fmt::format(
            "live heights need sides from 1 to {}, a finite depth, and a start from 0 to 1", image::maximumSide));
    _state->map = std::make_shared<image::HeightMap>(
        width, height,
        std::vector(static_cast<std::size_t>(width) * height, static_cast<std::uint16_t>(std::lround(start * 65535))));
    const osg::ref_ptr<scene::Texture> texture = new scene::Texture(
        _state->map, {.wrapS = osg::Texture::CLAMP_TO_EDGE, .wrapT = osg::Texture::CLAMP_TO_EDGE}, {});
    _state->attach(
        subgraph,
        [](const scene::Primitive& primitive) { return primitive.hasFaces() && primitive.geometry.vertices.uvs[0]; },
        [&](render::MaterialFactors& factors, scene::TextureMap& map) {
            map = {texture, "rg", 0, {}};
            factors.heightFactor = depth;
            factors.heightOffset = 0;
        });
}

int LiveHeights::width() const {
    return _state->map->width();
}

int LiveHeights::height() const {
    return _state->map->height();
}

float LiveHeights::at(int x, int y) const {
    return _state->map->at(std::clamp(x, 0, width() - 1), std::clamp(y, 0, height() - 1));
}

void LiveHeights::write(int x, int y, int columns, std::span<const float> heights) {
    const std::ptrdiff_t rows = columns > 0 ? std::ssize(heights) / columns : 0;
    if (x < 0 || y < 0 || rows == 0 || rows * columns != std::ssize(heights) || columns > width() - x ||
        rows > height() - y)
        throw std::out_of_range(fmt::format("{} heights in rows of {}, from ({}, {}), do not fit a map of {}x{}",
                                            heights.size(), columns, x, y, width(), height()));
    const image::Rectangle area{{x, y}, {x + columns, y + rows}};
    _state->map->write(area, heights);
    for (const osg::ref_ptr<const scene::Mesh>& mesh : _state->meshes)
        mesh->followHeights(*_state->map, area);
}

} // namespace osgTessera
