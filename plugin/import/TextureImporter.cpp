#include "import/TextureImporter.h"

#include "image/Pixels.h"

namespace osgTessera::import {

using document::Collection;
using document::memberOf;

TextureImporter::TextureImporter(const document::Document& document, document::Warnings& warnings)
    : _document(document), _warnings(warnings), _images(document.all(Collection::Images).size()) {}

osg::ref_ptr<scene::Texture> TextureImporter::texture(int index, scene::Texture::Use use) {
    const tinygltf::Texture texture = _document.texture(index);
    const document::Json& extensions = memberOf(_document.all(Collection::Textures)[index], "extensions");
    std::vector<int> images;
    for (const std::string_view name : {"MSFT_texture_dds", "EXT_texture_webp"}) {
        if (const document::Json& source = memberOf(memberOf(extensions, name), "source"); source.IsInt())
            images.push_back(source.GetInt());
    }
    if (texture.source >= 0)
        images.push_back(texture.source);
    if (images.empty())
        _warnings.add("textures[{}]: has no PNG, JPEG, WebP or DDS source{}; the model draws without it", index,
                      memberOf(extensions, "KHR_texture_basisu").IsObject() ? ", and KHR_texture_basisu is not decoded"
                                                                            : "");

    std::vector<osg::ref_ptr<scene::ImageSource>> sources;
    for (const int each : images) {
        if (osg::ref_ptr<scene::ImageSource> source = image(each))
            sources.push_back(source);
    }
    if (sources.empty())
        return nullptr;

    const scene::Sampler parameters = sampler(texture.sampler);
    const std::scoped_lock lock(_mutex);
    osg::ref_ptr<scene::Texture>& shared = _textures[{images, parameters, use}];
    if (!shared)
        shared = new scene::Texture(std::move(sources), parameters, use);
    return shared;
}

osg::ref_ptr<scene::ImageSource> TextureImporter::image(int index) {
    return _images[index].get([&]() -> osg::ref_ptr<scene::ImageSource> {
        const document::Json& uri = memberOf(_document.all(Collection::Images)[index], "uri");
        const bool isFile = uri.IsString() && !document::textOf(uri).starts_with("data:");
        document::Bytes bytes;
        try {
            bytes = _document.image(index);
        } catch (const document::Error& error) {
            _warnings.add("images[{}]: {}; the model draws without it", index, error.what());
            return nullptr;
        }
        {
            const std::scoped_lock lock(_mutex);
            if (uri.IsString())
                _fileBytes.add(bytes.data);
            _copiedBytes += bytes.data.size();
            checkMemory(_copiedBytes);
        }
        _pixelBytes += 4 * image::statedPixelCount(bytes.data);
        return new scene::ImageSource(
            fmt::format("images[{}]{}", index, isFile ? fmt::format(" (\"{}\")", document::textOf(uri)) : ""),
            {bytes.data.begin(), bytes.data.end()}, bytes.outsideFile);
    });
}

void TextureImporter::checkMemory(std::size_t bytes) const {
    // A blank PNG is about a thousandth of its pixels.
    const std::size_t limit = (std::size_t{512} << 20) + 1024 * (_document.bufferBytes() + _fileBytes.total());
    if (bytes > limit)
        throw document::Error("images: they take more than {} MB, far more than their files hold", limit >> 20);
}

scene::Sampler TextureImporter::sampler(int index) const {
    scene::Sampler result;
    if (index < 0)
        return result;
    // glTF and OSG both use GL's numbers.
    const tinygltf::Sampler sampler = _document.sampler(index);
    if (sampler.minFilter >= 0)
        result.minFilter = static_cast<osg::Texture::FilterMode>(sampler.minFilter);
    if (sampler.magFilter >= 0)
        result.magFilter = static_cast<osg::Texture::FilterMode>(sampler.magFilter);
    result.wrapS = static_cast<osg::Texture::WrapMode>(sampler.wrapS);
    result.wrapT = static_cast<osg::Texture::WrapMode>(sampler.wrapT);
    return result;
}

void TextureImporter::takeOver(const ImportedImages& images) {
    setValues(_images, images);
}

} // namespace osgTessera::import
