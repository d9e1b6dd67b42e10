#pragma once

#include "image/Dds.h"
#include "image/HeightMap.h"
#include "scene/Shared.h"

#include <osg/Image>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

namespace osgTessera::scene {

/// Where warnings go once a load is over.
void logWarning(const std::string& message);

/// An image file's bytes, decoded on first need.
class ImageSource : public Shared<ImageSource> {
public:
    static constexpr const char* typeName = "ImageSource";
    ImageSource() = default;

    using Warn = std::function<void(const std::string&)>;

    /// `name` is what a warning calls the image. `outsideFile` is as in Mesh.
    ImageSource(std::string name, std::vector<std::uint8_t> encoded, std::string outsideFile = {});

    /// Whether the image can be drawn. The first call, from any thread, does the work and gets the warning.
    bool decode(const Warn& warn);
    /// Likewise, as a height map; null if it cannot be one.
    std::shared_ptr<const image::HeightMap> heights(const Warn& warn);
    const std::string& outsideFile() const { return _outsideFile; }
    bool isDecoded() const { return _isDecoded; }

    std::span<const std::uint8_t> encoded() const { return _encoded; }
    /// After a successful decode(), exactly one of these two is not null.
    osg::Image* pixels() const { return _pixels.get(); }
    const image::BlockImage* blocks() const { return _blocks ? &*_blocks : nullptr; }

private:
    friend Serializer;

    void attempt(const Warn& warn, const std::function<void()>& work);

    std::string _outsideFile;
    std::vector<std::uint8_t> _encoded;
    std::once_flag _once;
    std::once_flag _heightsOnce;
    std::shared_ptr<const image::HeightMap> _heights;
    std::atomic<bool> _isDecoded = false;
    osg::ref_ptr<osg::Image> _pixels;
    std::optional<image::BlockImage> _blocks;
};

} // namespace osgTessera::scene
