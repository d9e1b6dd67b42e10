#include "scene/ImageSource.h"

#include "image/Pixels.h"

#include <fmt/core.h>
#include <osg/Notify>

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

void logWarning(const std::string& message) {
    OSG_WARN << "osgTessera: " << message << std::endl;
}

ImageSource::ImageSource(std::string name, std::vector<std::uint8_t> encoded, std::string outsideFile)
    : _outsideFile(std::move(outsideFile)), _encoded(std::move(encoded)) {
    _name = std::move(name);
}

void ImageSource::attempt(const Warn& warn, const std::function<void()>& work) {
    try {
        work();
        _isDecoded = true;
    } catch (const image::Error& error) {
        warn(fmt::format("{}: {}; the model draws without it", _name, error.what()));
    }
}

bool ImageSource::decode(const Warn& warn) {
    std::call_once(_once, &ImageSource::attempt, this, warn, [this] {
        if (image::isDds(_encoded))
            _blocks = image::parseDds(_encoded);
        else
            _pixels = makeImage(image::decodePixels(_encoded));
    });
    return _blocks || _pixels;
}

std::shared_ptr<const image::HeightMap> ImageSource::heights(const Warn& warn) {
    std::call_once(_heightsOnce, &ImageSource::attempt, this, warn, [this] {
        if (image::isDds(_encoded))
            throw image::Error("a height map must be PNG or JPEG, not DDS");
        _heights = std::make_shared<const image::HeightMap>(_encoded);
    });
    return _heights;
}

} // namespace osgTessera::scene
