#include "scene/Texture.h"

#include "render/BlockUpload.h"
#include "render/Gl.h"

namespace osgTessera::scene {

Texture::Texture(std::vector<osg::ref_ptr<ImageSource>> sources, const Sampler& sampler, bool isSrgb)
    : _sources(std::move(sources)), _sampler(sampler), _isSrgb(isSrgb) {}

osg::Texture2D* Texture::resolve(const ImageSource::Warn& warn) {
    std::call_once(_once, [&] {
        for (const osg::ref_ptr<ImageSource>& source : _sources) {
            if (source->decode(warn))
                return create(source);
        }
    });
    return _texture.get();
}

void Texture::create(const osg::ref_ptr<ImageSource>& source) {
    _texture = new osg::Texture2D;
    _texture->setFilter(osg::Texture::MIN_FILTER, _sampler.minFilter);
    _texture->setFilter(osg::Texture::MAG_FILTER, _sampler.magFilter);
    _texture->setWrap(osg::Texture::WRAP_S, _sampler.wrapS);
    _texture->setWrap(osg::Texture::WRAP_T, _sampler.wrapT);
    _texture->setResizeNonPowerOfTwoHint(false);
    if (const image::BlockImage* blocks = source->blocks()) {
        _blockFormat = blocks->format;
        render::setBlockImage(*_texture, *blocks, source.get(), _isSrgb);
    } else {
        // OSG's table of sized formats has no sRGB without alpha; an RGB image gets an alpha of 1.
        _texture->setInternalFormat(_isSrgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
        _texture->setImage(source->pixels());
    }
}

} // namespace osgTessera::scene
