#include "render/BlockUpload.h"

#include "render/Gl.h"

#include <osg/GLExtensions>
#include <osg/State>

namespace osgTessera::render {
namespace {

using image::BlockFormat;

GLint internalFormatOf(BlockFormat format, bool isSrgb) {
    switch (format) {
    case BlockFormat::Bc1:
        return isSrgb ? GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT : GL_COMPRESSED_RGBA_S3TC_DXT1_EXT;
    case BlockFormat::Bc2:
        return isSrgb ? GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT : GL_COMPRESSED_RGBA_S3TC_DXT3_EXT;
    case BlockFormat::Bc3:
        return isSrgb ? GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT : GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
    case BlockFormat::Bc4:
        return GL_COMPRESSED_RED_RGTC1;
    case BlockFormat::Bc4Signed:
        return GL_COMPRESSED_SIGNED_RED_RGTC1;
    case BlockFormat::Bc5:
        return GL_COMPRESSED_RG_RGTC2;
    case BlockFormat::Bc5Signed:
        return GL_COMPRESSED_SIGNED_RG_RGTC2;
    case BlockFormat::Bc7:
        break;
    }
    return isSrgb ? GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM : GL_COMPRESSED_RGBA_BPTC_UNORM;
}

class BlockUpload : public osg::Texture2D::SubloadCallback {
public:
    BlockUpload(const image::BlockImage& blocks, const osg::Referenced* owner) : _blocks(blocks), _owner(owner) {}

    void load(const osg::Texture2D& texture, osg::State& state) const override {
        GLint level = 0;
        for (const image::BlockImage::Level& mip : _blocks.levels) {
            state.get<osg::GLExtensions>()->glCompressedTexImage2D(
                GL_TEXTURE_2D, level++, static_cast<GLenum>(texture.getInternalFormat()),
                static_cast<GLsizei>(mip.width), static_cast<GLsizei>(mip.height), 0,
                static_cast<GLsizei>(mip.blocks.size()), mip.blocks.data());
        }
        // A chain that stops early is complete only if GL is told.
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level - 1);
    }

    void subload(const osg::Texture2D&, osg::State&) const override {}

private:
    const image::BlockImage& _blocks;
    osg::ref_ptr<const osg::Referenced> _owner;
};

} // namespace

void setBlockImage(osg::Texture2D& texture, const image::BlockImage& blocks, const osg::Referenced* owner,
                   bool isSrgb) {
    texture.setInternalFormat(internalFormatOf(blocks.format, isSrgb || blocks.isSrgb));
    texture.setTextureSize(static_cast<int>(blocks.levels.front().width),
                           static_cast<int>(blocks.levels.front().height));
    texture.setNumMipmapLevels(static_cast<unsigned>(blocks.levels.size()));
    if (blocks.format == BlockFormat::Bc4 || blocks.format == BlockFormat::Bc4Signed)
        texture.setSwizzle({GL_RED, GL_RED, GL_RED, GL_ONE});
    texture.setSubloadCallback(new BlockUpload(blocks, owner));
}

} // namespace osgTessera::render
