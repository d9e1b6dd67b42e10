#pragma once

#include "pipeline/GlObjects.h"
#include "surface/Deformation.h"

#include <osg/GLObjects>
#include <osg/Program>
#include <osg/RenderInfo>

namespace osgTessera::pipeline {

/// The textures that shaders/mesh.vert and transmission.glsl read, in one GL context. For that context's thread only.
class DrawTables : public osg::GraphicsObjectManager {
public:
    using Program = osg::Program::PerContextProgram;

    /// OSG makes one for each context; call of().
    explicit DrawTables(unsigned contextId) : osg::GraphicsObjectManager("osgTessera", contextId) {}
    static DrawTables& of(const osg::State& state);

    void bindPose(osg::State& state, const Program& program,
                  const std::shared_ptr<const surface::Deformation>& deformation, const surface::PoseTable& pose);
    /// Three rows for each matrix. With no `owner` to keep them unchanged, they are uploaded each time.
    void bindPlaces(osg::State& state, std::span<const glm::vec4> rows, const TableCache::Owner& owner);
    static void setFirstPlace(const Program& program, int place);

    /// What the camera has drawn so far, which is copied once in a frame.
    void bindBackdrop(osg::RenderInfo& renderInfo);

    void flushDeletedGLObjects(double, double&) override { flushAllDeletedGLObjects(); }
    void flushAllDeletedGLObjects() override;
    void deleteAllGLObjects() override;
    void discardAllGLObjects() override;

private:
    void bindStream(osg::State& state, int unit, std::span<const glm::vec4> texels);
    void copyBackdrop(const glm::ivec4& viewport);

    Garbage _garbage; // first, so that it outlives what is put in it
    TableCache _tables{_garbage};
    std::unique_ptr<Buffer> _stream;
    GLuint _streamTexture = 0;
    GLuint _backdrop = 0;
    GLuint _backdropFramebuffer = 0;
    glm::ivec2 _backdropSize{};
    std::tuple<unsigned, const void*, glm::ivec4> _backdropSource{};
};

} // namespace osgTessera::pipeline
