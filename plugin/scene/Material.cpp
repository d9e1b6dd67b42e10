#include "scene/Material.h"

#include "render/StateSets.h"

#include <algorithm>

namespace osgTessera::scene {
namespace {

render::NormalEncoding normalEncodingOf(const TextureMap& map) {
    const std::optional<image::BlockFormat> format = map.texture->blockFormat();
    if (format == image::BlockFormat::Bc5Signed)
        return render::NormalEncoding::SignedXy;
    return map.channels.size() == 2 || format == image::BlockFormat::Bc5 ? render::NormalEncoding::Xy
                                                                         : render::NormalEncoding::Xyz;
}

} // namespace

bool Material::isPacked() const {
    return std::ranges::any_of(_parameters.packedMaps, [](const TextureMap& map) { return map.texture.valid(); });
}

const TextureMap* Material::preferredMap(render::Input input, const render::Style& style) const {
    if (!render::usesInput(_parameters.factors, style, input))
        return nullptr;
    const auto isUsable = [&style](const TextureMap& map) {
        return map.texture && map.uvSet < surface::maximumUvSets && (style.uvSets >> map.uvSet & 1U);
    };
    const TextureMap& packed = _parameters.packedMaps[static_cast<std::size_t>(input)];
    const TextureMap& core = _parameters.maps[static_cast<std::size_t>(input)];
    if (style.packedTextures && isUsable(packed))
        return &packed;
    return isUsable(core) ? &core : nullptr;
}

osg::ref_ptr<osg::StateSet> Material::stateSet(const render::Style& style, const ImageSource::Warn& warn) {
    const std::scoped_lock lock(_mutex);
    if (const auto found = _stateSets.find(style); found != _stateSets.end())
        return found->second;
    // Dragging a slider leaves a trail of styles that nothing uses.
    if (_stateSets.size() >= _nextSweep) {
        std::erase_if(_stateSets, [](const auto& entry) { return entry.second->referenceCount() == 1; });
        _nextSweep = 2 * _stateSets.size() + 4;
    }
    return _stateSets[style] = createStateSet(style, warn);
}

osg::ref_ptr<osg::StateSet> Material::createStateSet(const render::Style& style, const ImageSource::Warn& warn) const {
    render::Style unpacked = style;
    unpacked.packedTextures = false;

    render::BoundMaps bound;
    for (std::size_t input = 0; input < render::inputCount; ++input) {
        // A packed texture that does not decode gives way to the core map.
        for (const render::Style& tried : {style, unpacked}) {
            const TextureMap* map = preferredMap(static_cast<render::Input>(input), tried);
            if (osg::Texture2D* texture = map ? map->texture->resolve(warn) : nullptr) {
                bound[input] = {texture, map->channels, map->uvSet, map->transform, normalEncodingOf(*map)};
                break;
            }
        }
    }

    osg::ref_ptr<osg::StateSet> stateSet = render::createStateSet(_parameters.factors, bound, style);
    if (_parameters.underlying) {
        const osg::ref_ptr<osg::StateSet> merged = new osg::StateSet(*_parameters.underlying);
        merged->merge(*stateSet);
        return merged;
    }
    stateSet->setName(_parameters.name);
    stateSet->setUserDataContainer(_parameters.userData.get());
    return stateSet;
}

void Material::forEachTexture(const std::function<void(const Texture&)>& visit) const {
    for (const TextureMaps* maps : {&_parameters.maps, &_parameters.packedMaps}) {
        for (const TextureMap& map : *maps) {
            if (map.texture)
                visit(*map.texture);
        }
    }
}

} // namespace osgTessera::scene
