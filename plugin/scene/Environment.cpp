#include <osgTessera/Appearance.h>

#include "image/Panorama.h"
#include "render/Gl.h"
#include "render/Style.h"
#include "render/Surroundings.h"

#include <glm/gtc/color_space.hpp>
#include <osg/Texture2D>
#include <osgDB/ReadFile>

#include <span>

namespace osgTessera {
namespace {

constexpr const char* panoramaUniform = "tessera_panorama";

image::Panorama panoramaOf(const osg::Image& source, float strength) {
    // The brightest that a half float holds, with room for filtering.
    constexpr float brightest = 30000;
    image::Panorama panorama{source.s(), source.t(), {}};
    for (int row = 0; row < source.t(); ++row) {
        const int y = source.getOrigin() == osg::Image::TOP_LEFT ? source.t() - 1 - row : row;
        for (int x = 0; x < source.s(); ++x) {
            const osg::Vec4f stored = source.getColor(static_cast<unsigned>(x), static_cast<unsigned>(y));
            const glm::vec3 color = stored.valid() ? glm::vec3(stored.r(), stored.g(), stored.b()) : glm::vec3(0);
            panorama.texels.push_back(clamp(
                strength * (source.getDataType() == GL_FLOAT ? color : convertSRGBToLinear(color)), 0.0f, brightest));
        }
    }
    return panorama;
}

osg::ref_ptr<osg::Texture2D> textureOf(const image::BlurredPanorama& blurred) {
    // OSG wants a whole chain, so the levels past the last, which are never read, are black.
    std::vector<glm::vec3> texels;
    osg::Image::MipmapDataType offsets;
    for (std::size_t level = 0, width = blurred.levels[0].width; width > 0; ++level, width /= 2) {
        const std::size_t first = texels.size();
        if (level > 0)
            offsets.push_back(static_cast<unsigned>(first * sizeof(glm::vec3)));
        if (level < blurred.levels.size())
            texels.insert(texels.end(), blurred.levels[level].texels.begin(), blurred.levels[level].texels.end());
        texels.resize(first + width * std::max<std::size_t>(width / 2, 1));
    }
    const std::span<const std::byte> bytes = std::as_bytes(std::span(texels));
    auto* data = new unsigned char[bytes.size()];
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(data));
    const osg::ref_ptr<osg::Image> chain = new osg::Image;
    chain->setImage(blurred.levels[0].width, blurred.levels[0].height, 1, GL_RGB16F, GL_RGB, GL_FLOAT, data,
                    osg::Image::USE_NEW_DELETE);
    chain->setMipmapLevels(offsets);
    chain->setDataVariance(osg::Object::UNSPECIFIED);
    osg::ref_ptr<osg::Texture2D> texture = new osg::Texture2D(chain.get());
    texture->setWrap(osg::Texture::WRAP_S, osg::Texture::REPEAT);
    texture->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
    return texture;
}

/// A copy, since a draw thread may still be reading the one that is there.
osg::StateSet& replaceStateSet(osg::Node& node) {
    node.setStateSet(node.getStateSet() ? new osg::StateSet(*node.getStateSet()) : new osg::StateSet);
    return *node.getStateSet();
}

} // namespace

Environment::Environment(const osg::Image& panorama, float strength) : _state(new osg::StateSet) {
    if (!panorama.valid() || panorama.isCompressed())
        throw std::invalid_argument("an environment must be an image that is not compressed");
    const image::BlurredPanorama blurred = image::blur(panoramaOf(panorama, strength));
    const osg::ref_ptr<osg::Uniform> harmonics =
        new osg::Uniform(osg::Uniform::FLOAT_VEC3, render::harmonicsUniform, 9);
    for (unsigned i = 0; const glm::vec3& term : blurred.harmonics)
        harmonics->setElement(i++, osg::Vec3f(term.x, term.y, term.z));
    _state->addUniform(harmonics.get());
    _state->addUniform(new osg::Uniform(panoramaUniform, render::environmentUnit));
    _state->setTextureAttribute(render::environmentUnit, textureOf(blurred).get());
}

Environment Environment::open(const std::string& file) {
    const osg::ref_ptr<osg::Image> panorama = osgDB::readRefImageFile(file);
    if (!panorama || !panorama->valid() || panorama->isCompressed())
        throw std::runtime_error(file + ": OSG cannot read it as an uncompressed image");
    return Environment(*panorama);
}

void Environment::applyTo(osg::Node& node) const {
    replaceStateSet(node).merge(*_state);
}

void Environment::removeFrom(osg::Node& node) {
    osg::StateSet& state = replaceStateSet(node);
    state.removeUniform(render::harmonicsUniform);
    state.removeUniform(panoramaUniform);
    state.removeTextureAttribute(render::environmentUnit, osg::StateAttribute::TEXTURE);
}

} // namespace osgTessera
