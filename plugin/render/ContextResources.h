#pragma once

#include "render/Capabilities.h"
#include "render/ProgramKey.h"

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
    /// `surface` holds the defines that shaders/vertex.glsl needs, in the stages that tessellate.
    osg::Program& program(const ProgramKey& key, Stages stages = Stages::Arrays, const std::string& surface = {});
    void warnOnce(const std::string& message);

    void flushDeletedGLObjects(double, double&) override {}
    void flushAllDeletedGLObjects() override {}
    void deleteAllGLObjects() override { _programs.clear(); }
    void discardAllGLObjects() override { _programs.clear(); }

protected:
    ~ContextResources() override;

private:
    std::optional<Capabilities> _capabilities;
    std::map<std::tuple<Stages, std::string, ProgramKey>, osg::ref_ptr<osg::Program>, std::less<>> _programs;
    std::set<std::string> _warnings;
};

} // namespace osgTessera::render
