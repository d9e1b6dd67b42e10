#pragma once

#include "render/Capabilities.h"
#include "render/ProgramKey.h"
#include "render/Surroundings.h"

#include <osg/GLObjects>
#include <osg/Program>

#include <map>
#include <optional>
#include <set>

namespace osgTessera::render {

/// What all models share in one GL context, until it closes. For that context's thread only.
class ContextResources : public osg::GraphicsObjectManager {
public:
    /// OSG makes one for each context; call of().
    explicit ContextResources(unsigned contextId) : osg::GraphicsObjectManager("osgTessera", contextId) {}

    static ContextResources& of(osg::State& state);

    const Capabilities& capabilities() const { return *_capabilities; }
    /// `defines` are those of the surroundings and, in the stages that tessellate, those that shaders/vertex.glsl
    /// needs.
    osg::Program& program(const ProgramKey& key, Stages stages, const std::string& defines);
    /// The one that draws arrays. It is found without comparing text, by a number that only equal keys share.
    osg::Program& program(const ProgramKey& key, std::size_t number, const Surroundings& surroundings);
    /// llvmpipe does its vertices on the caller's thread, and starts its other threads on the pixels only at a flush.
    /// So there, this flushes now and then, and both go on at once.
    void countDrawn(std::size_t triangles);
    static constexpr std::size_t trianglesPerFlush = 12'000;

    void warnOnce(const std::string& message);

    void flushDeletedGLObjects(double, double&) override {}
    void flushAllDeletedGLObjects() override {}
    void deleteAllGLObjects() override { discardAllGLObjects(); }
    void discardAllGLObjects() override;

protected:
    ~ContextResources() override;

private:
    std::optional<Capabilities> _capabilities;
    std::map<std::tuple<Stages, std::string, ProgramKey>, osg::ref_ptr<osg::Program>, std::less<>> _programs;
    std::map<std::pair<std::size_t, Surroundings>, osg::Program*> _byNumber;
    std::set<std::string> _warnings;
    std::size_t _trianglesWaiting = 0;
};

} // namespace osgTessera::render
