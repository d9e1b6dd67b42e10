#include "export/TextureExporter.h"

#include "document/AddObjects.h"
#include "document/Encode.h"
#include "image/Pixels.h"
#include "parallel/Loops.h"

#include <osgDB/FileUtils>

namespace osgTessera::exporting {
namespace {

std::optional<image::BlockFormat> blockFormatOf(GLenum format) {
    using enum image::BlockFormat;
    static const std::map<GLenum, image::BlockFormat> formats{
        {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, Bc1},  {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, Bc1},
        {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, Bc2}, {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, Bc3},
        {GL_COMPRESSED_RED_RGTC1_EXT, Bc4},      {GL_COMPRESSED_RED_GREEN_RGTC2_EXT, Bc5}};
    const auto found = formats.find(format);
    return found == formats.end() ? std::nullopt : std::optional(found->second);
}

/// In GL's order, which has the bottom row first.
image::Rgba rowsOf(const osg::Image& source) {
    const auto width = static_cast<unsigned>(source.s());
    const auto height = static_cast<unsigned>(source.t());
    const GLenum format = source.getPixelFormat();
    if (const std::optional<image::BlockFormat> blocks = blockFormatOf(format)) {
        const std::size_t size =
            std::size_t{(width + 3) / 4} * ((height + 3) / 4) * osg::Image::computeBlockSize(format, 0);
        image::Rgba rows = image::decodeBlocks({*blocks, false, {{width, height, {source.data(), size}}}});
        for (glm::u8vec4& texel : rows.texels)
            texel.a = format == GL_COMPRESSED_RGB_S3TC_DXT1_EXT ? 255 : texel.a;
        return rows;
    }
    const bool isPlain = source.getDataType() == GL_UNSIGNED_BYTE && (format == GL_RGB || format == GL_RGBA);
    const std::size_t channels = format == GL_RGB ? 3 : 4;
    image::Rgba rows(width, height, glm::u8vec4(255));
    for (unsigned y = 0; y < height; ++y) {
        const std::uint8_t* row = source.data(0, y);
        for (unsigned x = 0; x < width; ++x) {
            if (isPlain)
                std::copy_n(row + x * channels, channels, &rows.at(x, y).r);
            else if (const osg::Vec4f color = source.getColor(x, y); color.valid())
                rows.at(x, y) =
                    clamp(glm::vec4(color.r(), color.g(), color.b(), color.a()), 0.0f, 1.0f) * 255.0f + 0.5f;
        }
    }
    return rows;
}

/// The file that the image came from, if that still has the same pixels. A JPEG would grow tenfold as a PNG.
std::optional<document::Bytes> originalFile(const osg::Image& source, const image::Rgba& pixels) {
    try {
        document::Bytes file = document::copyOf(document::mapFile(osgDB::findDataFile(source.getFileName())));
        if (!image::isDds(file.data) && !file.text().starts_with("RIFF")) {
            const image::Rgba decoded = image::decodeRgba(file.data);
            if (decoded.width == pixels.width && decoded.texels == pixels.texels)
                return file;
        }
    } catch (const std::runtime_error&) {
        // It is gone, or of a format that glTF does not take.
    }
    return {};
}

document::Bytes encode(const osg::Image& source) {
    image::Rgba pixels = rowsOf(source);
    for (std::size_t y = 0; y < pixels.height / 2; ++y)
        std::swap_ranges(&pixels.at(0, y), &pixels.at(0, y) + pixels.width, &pixels.at(0, pixels.height - 1 - y));
    std::optional<document::Bytes> original = originalFile(source, pixels);
    return original ? std::move(*original) : document::ownBytes(image::encodePng(pixels));
}

} // namespace

int TextureExporter::textureOf(const std::vector<int>& images, const scene::Sampler& sampler) {
    using osg::Texture;
    const auto wrap = [](Texture::WrapMode mode) {
        return int{mode == Texture::REPEAT || mode == Texture::MIRROR ? mode : Texture::CLAMP_TO_EDGE};
    };
    const auto [entry, isNew] = _textures.try_emplace({images, sampler});
    if (isNew) {
        const Tree json{{"magFilter", int{sampler.magFilter == Texture::NEAREST ? Texture::NEAREST : Texture::LINEAR}},
                        {"minFilter", int{sampler.minFilter}},
                        {"wrapS", wrap(sampler.wrapS)},
                        {"wrapT", wrap(sampler.wrapT)}};
        entry->second = document::addTexture(_out.asset, images, _out.addOnce(Collection::Samplers, json));
    }
    return entry->second;
}

int TextureExporter::texture(const scene::Texture& texture) {
    std::vector<int> images;
    for (const osg::ref_ptr<scene::ImageSource>& source : texture.files()) {
        _out.checkOutside(source->outsideFile());
        const document::Bytes file{std::make_shared<osg::ref_ptr<scene::ImageSource>>(source), source->encoded()};
        if (!document::imageTypeOf(file.text())) {
            _out.lose("it is no image, and is left out", *source);
            continue;
        }
        if (!_images.contains(source.get()))
            _images[source.get()] = document::addImage(_out.asset, file);
        images.push_back(_images[source.get()]);
    }
    return images.empty() ? -1 : textureOf(images, texture.sampler());
}

int TextureExporter::texture(const osg::Texture& texture) {
    const osg::Image* image = texture.getImage(0);
    if (!image || !image->valid() || (image->isCompressed() && !blockFormatOf(image->getPixelFormat()))) {
        _out.lose("its image is missing or in a compressed format that is not read, so it is left out", texture);
        return -1;
    }
    if (!_images.contains(image)) {
        Tree json = Tree::object();
        if (const std::string name = std::filesystem::path(image->getFileName()).stem(); !name.empty())
            json["name"] = asUtf8(name);
        _images[image] = _out.asset.add(Collection::Images, std::move(json));
        _unencoded.push_back(image);
    }
    return textureOf({_images[image]},
                     {texture.getFilter(osg::Texture::MIN_FILTER), texture.getFilter(osg::Texture::MAG_FILTER),
                      texture.getWrap(osg::Texture::WRAP_S), texture.getWrap(osg::Texture::WRAP_T)});
}

void TextureExporter::finish() {
    std::vector<document::Bytes> files(_unencoded.size());
    std::atomic<std::size_t> done = 0;
    parallel::forEach(files.size(), [&](std::size_t i) {
        files[i] = encode(*_unencoded[i]);
        _out.reporter().progress(++done, files.size());
    });
    for (std::size_t i = 0; i < files.size(); ++i) {
        document::Item& item = _out.asset.changeItem(Collection::Images, _images[_unencoded[i]]);
        item.json["mimeType"] = document::imageTypeOf(files[i].text())->mimeType;
        item.bytes = std::move(files[i]);
    }
}

bool setPlacement(Export& out, Tree& info, unsigned uvSet, const std::optional<std::array<osg::Vec3f, 2>>& transform) {
    if (uvSet != 0)
        info["texCoord"] = uvSet;
    if (!transform)
        return true;
    const auto& [u, v] = *transform;
    const float rotation = u.x() != 0 || v.x() != 0 ? std::atan2(-v.x(), u.x()) : std::atan2(u.y(), v.y());
    const float cosine = std::cos(rotation);
    const float sine = std::sin(rotation);
    const float height = sine * u.y() + cosine * v.y();
    out.asset.setExtension(info, "KHR_texture_transform",
                           {{"offset", {shortest(u.z()), shortest(v.z())}},
                            {"rotation", shortest(rotation + 0.0f)},
                            {"scale", {shortest(std::hypot(u.x(), v.x())), shortest(height)}}});
    return std::abs(cosine * u.y() - sine * v.y()) <= 1e-4f * std::abs(height);
}

} // namespace osgTessera::exporting
