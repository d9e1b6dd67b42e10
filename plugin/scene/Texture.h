#pragma once

#include "scene/ImageSource.h"

#include <osg/Texture2D>

namespace osgTessera::scene {

struct Sampler {
    osg::Texture::FilterMode minFilter = osg::Texture::LINEAR_MIPMAP_LINEAR;
    osg::Texture::FilterMode magFilter = osg::Texture::LINEAR;
    osg::Texture::WrapMode wrapS = osg::Texture::REPEAT;
    osg::Texture::WrapMode wrapT = osg::Texture::REPEAT;

    auto operator<=>(const Sampler&) const = default;
};

/// A sampled image that materials share. It becomes an osg::Texture2D when it is first drawn.
class Texture : public Shared<Texture> {
public:
    static constexpr const char* typeName = "Texture";
    Texture() = default;

    /// Colour is sRGB and data is linear. Heights are drawn as their slopes.
    enum class Use : std::uint8_t { Color, Data, Heights };

    /// `sources` are in order of preference: the first that decodes is used.
    Texture(std::vector<osg::ref_ptr<ImageSource>> sources, const Sampler& sampler, Use use);
    /// A converted model's own.
    explicit Texture(osg::Texture2D* texture) : _texture(texture) {}

    /// Heights that a host writes. `outsideFile` is that of the map that they began as.
    Texture(std::shared_ptr<const image::HeightMap> live, const Sampler& sampler, std::string outsideFile)
        : _sampler(sampler), _use(Use::Heights), _live(std::move(live)),
          _liveFile(new ImageSource({}, {}, std::move(outsideFile))) {}

    Use use() const { return _use; }
    const Sampler& sampler() const { return _sampler; }
    /// Null if no source is a height map.
    std::shared_ptr<const image::HeightMap> heights(const ImageSource::Warn& warn) const;

    const std::vector<osg::ref_ptr<ImageSource>>& sources() const { return _sources; }

    /// As in Mesh.
    std::string outsideFile() const;
    /// What to write out: those, or a file of the live heights as they are now.
    std::vector<osg::ref_ptr<ImageSource>> files() const;

    /// Null if no source decodes. Safe on any thread.
    osg::Texture2D* resolve(const ImageSource::Warn& warn);
    osg::Texture2D* resolved() const { return _texture.get(); }

    /// After resolve(): how the GPU holds it, if compressed.
    std::optional<image::BlockFormat> blockFormat() const { return _blockFormat; }

private:
    friend Serializer;

    void create();
    void setImage(const osg::ref_ptr<ImageSource>& source);
    void setSlopes(const std::shared_ptr<const image::HeightMap>& map);

    std::vector<osg::ref_ptr<ImageSource>> _sources;
    Sampler _sampler;
    Use _use = Use::Data;
    std::shared_ptr<const image::HeightMap> _live;
    mutable osg::ref_ptr<ImageSource> _liveFile; ///< writers know an object by its address, so it must outlive them
    std::once_flag _once;
    osg::ref_ptr<osg::Texture2D> _texture;
    std::optional<image::BlockFormat> _blockFormat;
};

} // namespace osgTessera::scene
