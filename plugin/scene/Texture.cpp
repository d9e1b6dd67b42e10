#include "scene/Texture.h"

#include "parallel/Loops.h"
#include "render/BlockUpload.h"
#include "render/Gl.h"
#include "render/SlopeUpload.h"

#include <algorithm>

namespace osgTessera::scene {

Texture::Texture(std::vector<osg::ref_ptr<ImageSource>> sources, const Sampler& sampler, Use use)
    : _sources(std::move(sources)), _sampler(sampler), _use(use) {}

std::shared_ptr<const image::HeightMap> Texture::heights(const ImageSource::Warn& warn) const {
    for (const osg::ref_ptr<ImageSource>& source : _sources) {
        if (std::shared_ptr<const image::HeightMap> map = source->heights(warn))
            return map;
    }
    return _live;
}

std::string Texture::outsideFile() const {
    for (const osg::ref_ptr<ImageSource>& source : _live ? std::vector{_liveFile} : _sources) {
        if (!source->outsideFile().empty())
            return source->outsideFile();
    }
    return {};
}

std::vector<osg::ref_ptr<ImageSource>> Texture::files() const {
    if (!_live)
        return _sources;
    if (std::vector<std::uint8_t> file = _live->encode(); !std::ranges::equal(file, _liveFile->encoded()))
        _liveFile = new ImageSource("live heights", std::move(file), outsideFile());
    return {_liveFile};
}

osg::Texture2D* Texture::resolve(const ImageSource::Warn& warn) {
    std::call_once(_once, [&] {
        if (_use == Use::Heights) {
            if (const std::shared_ptr<const image::HeightMap> map = heights(warn))
                setSlopes(map);
        } else if (const auto source =
                       std::ranges::find_if(_sources, [&warn](const auto& each) { return each->decode(warn); });
                   source != _sources.end()) {
            setImage(*source);
        }
    });
    return _texture.get();
}

void Texture::create() {
    _texture = new osg::Texture2D;
    _texture->setFilter(osg::Texture::MIN_FILTER, _sampler.minFilter);
    _texture->setFilter(osg::Texture::MAG_FILTER, _sampler.magFilter);
    _texture->setWrap(osg::Texture::WRAP_S, _sampler.wrapS);
    _texture->setWrap(osg::Texture::WRAP_T, _sampler.wrapT);
    _texture->setResizeNonPowerOfTwoHint(false);
}

void Texture::setSlopes(const std::shared_ptr<const image::HeightMap>& map) {
    create();
    // The heights are always filtered, whatever the file's sampler says.
    _texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR_MIPMAP_NEAREST);
    _texture->setFilter(osg::Texture::MAG_FILTER, osg::Texture::LINEAR);
    _texture->setInternalFormat(GL_RG16F);
    if (map->isLive())
        return render::setLiveSlopes(*_texture, map);
    const osg::ref_ptr<osg::Image> slopes = new osg::Image;
    slopes->allocateImage(map->width(), map->height(), 1, GL_RG, GL_FLOAT);
    slopes->setDataVariance(osg::Object::UNSPECIFIED);
    const auto fillRow = [&](int y) {
        auto* slope = reinterpret_cast<glm::vec2*>(slopes->data(0, y));
        for (int x = 0; x < map->width(); ++x)
            slope[x] = map->slopeAt(x, y);
    };
    parallel::forEach(map->height(), fillRow);
    _texture->setImage(slopes.get());
}

void Texture::setImage(const osg::ref_ptr<ImageSource>& source) {
    create();
    if (const image::BlockImage* blocks = source->blocks()) {
        _blockFormat = blocks->format;
        render::setBlockImage(*_texture, *blocks, source.get(), _use == Use::Color);
    } else {
        // OSG's table of sized formats has no sRGB without alpha; an RGB image gets an alpha of 1.
        _texture->setInternalFormat(_use == Use::Color ? GL_SRGB8_ALPHA8 : GL_RGBA8);
        _texture->setImage(source->pixels());
    }
}

} // namespace osgTessera::scene
