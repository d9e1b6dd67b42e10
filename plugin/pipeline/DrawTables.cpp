#include "pipeline/DrawTables.h"

#include "render/Style.h"

#include <osg/ContextData>

#include <utility>

namespace osgTessera::pipeline {

DrawTables& DrawTables::of(const osg::State& state) {
    return *osg::get<DrawTables>(state.getContextID());
}

void DrawTables::bindStream(osg::State& state, int unit, std::span<const glm::vec4> texels) {
    state.setActiveTextureUnit(static_cast<unsigned>(unit));
    const bool isNew = !_stream;
    if (isNew) {
        _stream = std::make_unique<Buffer>(_garbage);
        glGenTextures(1, &_streamTexture);
    }
    const glm::vec4 nothing(0);
    _stream->upload(texels.empty() ? std::span(&nothing, 1) : texels, GL_STREAM_DRAW);
    glBindTexture(GL_TEXTURE_BUFFER, _streamTexture);
    if (isNew)
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, _stream->name());
}

void DrawTables::bindPose(osg::State& state, const Program& program,
                          const std::shared_ptr<const surface::Deformation>& deformation,
                          const surface::PoseTable& pose) {
    for (const auto& [unit, table] : {std::pair(render::influenceUnit, std::span(deformation->influences)),
                                      std::pair(render::offsetUnit, std::span(deformation->offsets))}) {
        if (!table.empty()) {
            state.setActiveTextureUnit(static_cast<unsigned>(unit));
            _tables.bind(deformation, table, GL_RGBA32F);
        }
    }
    bindStream(state, render::poseUnit, pose.texels);
    static const unsigned name = osg::Uniform::getNameID("tessera_poseSize");
    glUniform2i(program.getUniformLocation(name), deformation->vertexCount, pose.activeTargets);
}

void DrawTables::bindPlaces(osg::State& state, std::span<const glm::vec4> rows, const TableCache::Owner& owner) {
    if (!owner)
        return bindStream(state, render::placeUnit, rows);
    state.setActiveTextureUnit(render::placeUnit);
    _tables.bind(owner, rows, GL_RGBA32F);
}

void DrawTables::setFirstPlace(const Program& program, int place) {
    static const unsigned name = osg::Uniform::getNameID("tessera_firstPlace");
    glUniform1i(program.getUniformLocation(name), place);
}

void DrawTables::bindBackdrop(osg::RenderInfo& renderInfo) {
    osg::State& state = *renderInfo.getState();
    state.setActiveTextureUnit(render::backdropUnit);
    if (_backdrop == 0) {
        glGenTextures(1, &_backdrop);
        glGenFramebuffers(1, &_backdropFramebuffer);
    }
    glBindTexture(GL_TEXTURE_2D, _backdrop);
    glm::ivec4 viewport;
    glGetIntegerv(GL_VIEWPORT, &viewport.x);
    const decltype(_backdropSource) source{state.getFrameStamp() ? state.getFrameStamp()->getFrameNumber()
                                                                 : std::get<0>(_backdropSource) + 1,
                                           renderInfo.getCurrentCamera(), viewport};
    if (std::exchange(_backdropSource, source) != source)
        copyBackdrop(viewport);
}

void DrawTables::copyBackdrop(const glm::ivec4& viewport) {
    const auto integer = [](GLenum name) {
        GLint value = 0;
        glGetIntegerv(name, &value);
        return static_cast<GLuint>(value);
    };
    // A shadow's pass has no colour.
    if (integer(GL_DRAW_BUFFER0) == GL_NONE)
        return;
    const GLuint drawn = integer(GL_DRAW_FRAMEBUFFER_BINDING);
    const GLuint read = integer(GL_READ_FRAMEBUFFER_BINDING);
    const glm::ivec2 size(viewport.z, viewport.w);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, _backdropFramebuffer);
    if (std::exchange(_backdropSize, size) != size) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, _backdrop, 0);
    }
    // A blit, since it resolves samples, which a copy from a framebuffer object does not.
    const bool hasScissor = glIsEnabled(GL_SCISSOR_TEST) == GL_TRUE;
    glDisable(GL_SCISSOR_TEST);
    glBlitFramebuffer(viewport.x, viewport.y, viewport.x + size.x, viewport.y + size.y, 0, 0, size.x, size.y,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (hasScissor)
        glEnable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, read);
    glGenerateMipmap(GL_TEXTURE_2D);
}

void DrawTables::flushAllDeletedGLObjects() {
    _tables.dropOrphans();
    _garbage.collect();
}

void DrawTables::deleteAllGLObjects() {
    if (_backdropFramebuffer != 0)
        glDeleteFramebuffers(1, &_backdropFramebuffer);
    _garbage.textures.insert(_garbage.textures.end(), {_streamTexture, _backdrop});
    _stream = nullptr;
    _tables.clear();
    _garbage.collect();
    discardAllGLObjects();
}

void DrawTables::discardAllGLObjects() {
    _stream = nullptr;
    _tables.clear();
    _garbage = {};
    _streamTexture = _backdrop = _backdropFramebuffer = 0;
    _backdropSize = {};
    _backdropSource = {};
}

} // namespace osgTessera::pipeline
