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
    if (!resources._capabilities)
        resources._capabilities = Capabilities::query(state);
    return resources;
}

osg::Program& ContextResources::program(const ProgramKey& key) {
    osg::ref_ptr<osg::Program>& program = _programs[key];
    if (program)
        return *program;

    ProgramKey possible = key;
    if (key.corners != 0 && !capabilities().hasTessellation) {
        warnOnce("no tessellation pipeline runs before OpenGL 4.0, so faces are drawn whole");
        possible.corners = 0;
    } else if (key.pipeline == Pipeline::Compute || key.pipeline == Pipeline::Mesh) {
        warnOnce(std::string("pipeline=") + (key.pipeline == Pipeline::Mesh ? "mesh" : "compute") +
                 " is not available, so patches are drawn");
    }
    program = assembleProgram(possible, capabilities());
    return *program;
}

void ContextResources::warnOnce(const std::string& message) {
    if (_warnings.insert(message).second) {
        OSG_WARN << "osgTessera: " << message << std::endl;
    }
}

} // namespace osgTessera::render
