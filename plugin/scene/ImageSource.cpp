#include "scene/ImageSource.h"

#include "image/Pixels.h"

#include <fmt/core.h>

namespace osgTessera::scene {
namespace {

osg::ref_ptr<osg::Image> makeImage(image::Pixels pixels) {
    const GLenum format = pixels.channels == 4 ? GL_RGBA : GL_RGB;
    osg::ref_ptr<osg::Image> result = new osg::Image;
    result->setImage(static_cast<int>(pixels.width), static_cast<int>(pixels.height), 1, static_cast<GLint>(format),
                     format, GL_UNSIGNED_BYTE, pixels.data.release(), osg::Image::USE_NEW_DELETE);
    // The Optimizer lets a texture drop a STATIC image after its first upload, which leaves a second window none.
    result->setDataVariance(osg::Object::UNSPECIFIED);
    return result;
}

} // namespace

ImageSource::ImageSource(std::string name, std::vector<std::uint8_t> encoded)
    : _name(std::move(name)), _encoded(std::move(encoded)) {}

bool ImageSource::decode(const Warn& warn) {
    std::call_once(_once, [&] {
        try {
            if (image::isDds(_encoded))
                _blocks = image::parseDds(_encoded);
            else
                _pixels = makeImage(image::decodePixels(_encoded));
            _isDecoded = true;
        } catch (const image::Error& error) {
            warn(fmt::format("{}: {}; the model draws without it", _name, error.what()));
        }
    });
    return _isDecoded;
}

} // namespace osgTessera::scene
