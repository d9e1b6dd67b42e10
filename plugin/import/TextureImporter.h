#pragma once

#include "document/Document.h"
#include "document/Lazy.h"
#include "scene/Texture.h"

#include <map>

namespace osgTessera::import {

using ImportedImages = std::map<int, osg::ref_ptr<scene::ImageSource>>;

/// Makes each texture once, reading its image's bytes but not decoding them. Safe on any thread.
class TextureImporter {
public:
    TextureImporter(const document::Document& document, document::Warnings& warnings);

    /// Null, with a warning, if no image can be read for it.
    osg::ref_ptr<scene::Texture> texture(int index, scene::Texture::Use use);

    /// Throws if the images read so far would decode to far more than their files hold.
    void checkPixels() const { checkMemory(_pixelBytes); }

    void takeOver(const ImportedImages& images);
    ImportedImages made() const { return madeValues(_images); }

private:
    osg::ref_ptr<scene::ImageSource> image(int index);
    void checkMemory(std::size_t bytes) const;
    scene::Sampler sampler(int index) const;

    const document::Document& _document;
    document::Warnings& _warnings;
    std::vector<document::Lazy<osg::ref_ptr<scene::ImageSource>>> _images;
    std::atomic<std::size_t> _pixelBytes = 0;
    std::mutex _mutex; ///< for the rest
    document::DistinctBytes _fileBytes;
    std::size_t _copiedBytes = 0;
    /// Files often list the same image and sampler as many textures, which would each be uploaded.
    std::map<std::tuple<std::vector<int>, scene::Sampler, scene::Texture::Use>, osg::ref_ptr<scene::Texture>> _textures;
};

} // namespace osgTessera::import
