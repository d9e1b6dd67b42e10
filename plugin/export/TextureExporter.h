#pragma once

#include "export/Export.h"
#include "scene/Texture.h"

namespace osgTessera::exporting {

/// Adds each texture and each image once.
class TextureExporter {
public:
    explicit TextureExporter(Export& out) : _out(out) {}

    /// One of ours, with the files that it was read from.
    int texture(const scene::Texture& texture);
    /// -1 if it has no picture to write.
    int texture(const osg::Texture& texture);

    /// Encodes the images of OSG's textures, side by side.
    void finish();

private:
    int textureOf(const std::vector<int>& images, const scene::Sampler& sampler);

    Export& _out;
    std::map<const osg::Object*, int> _images;
    std::map<std::pair<std::vector<int>, scene::Sampler>, int> _textures;
    std::vector<const osg::Image*> _unencoded;
};

/// Gives a textureInfo its UV set and transform. False if the transform shears, and so is written without that.
bool setPlacement(Export& out, Tree& info, unsigned uvSet, const std::optional<std::array<osg::Vec3f, 2>>& transform);

} // namespace osgTessera::exporting
