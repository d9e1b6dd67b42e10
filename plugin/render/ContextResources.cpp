#include "render/ContextResources.h"

#include "render/AssembleProgram.h"

#include <osg/ContextData>

namespace osgTessera::render {

ContextResources::~ContextResources() {
    // Programs are left only if the process exits with its context open. Deleting one then would queue its handle in
    // OSG's table of contexts, which is what is being destroyed.
    for (auto& [key, program] : _programs)
        program->ref();
}

ContextResources& ContextResources::of(osg::State& state) {
    ContextResources& resources = *osg::get<ContextResources>(state.getContextID());
    if (!resources._capabilities) {
        resources._capabilities = Capabilities::query(state);
        if (resources._capabilities->isCoreProfile &&
            !(state.getUseModelViewAndProjectionUniforms() && state.getUseVertexAttributeAliasing() &&
              state.useVertexArrayObject(false)))
            resources.warnOnce("in a core profile, OSG draws only with matrix uniforms, attribute aliasing and vertex "
                               "array objects turned on");
    }
    return resources;
}

osg::Program& ContextResources::program(const ProgramKey& key, Stages stages, const std::string& defines) {
    auto found = _programs.find(std::tie(stages, defines, key));
    if (found == _programs.end())
        found =
            _programs.emplace(std::tuple(stages, defines, key), assembleProgram(key, stages, defines, capabilities()))
                .first;
    return *found->second;
}

osg::Program& ContextResources::program(const ProgramKey& key, std::size_t number, const Surroundings& surroundings) {
    osg::Program*& found = _byNumber[{number, surroundings}];
    if (!found)
        found = &program(key, Stages::Arrays, surroundings.defines());
    return *found;
}

void ContextResources::countDrawn(std::size_t triangles) {
    if (capabilities().isSoftware && (_trianglesWaiting += triangles) >= trianglesPerFlush) {
        _trianglesWaiting = 0;
        glFlush();
    }
}

void ContextResources::discardAllGLObjects() {
    _byNumber.clear();
    _programs.clear();
    // OSG gives a closed context's number to the next one, which may be of another kind.
    _capabilities.reset();
}

void ContextResources::warnOnce(const std::string& message) {
    if (_warnings.insert(message).second) {
        OSG_WARN << "osgTessera: " << message << std::endl;
    }
}

} // namespace osgTessera::render
