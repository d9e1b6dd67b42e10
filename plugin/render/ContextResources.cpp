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

osg::Program& ContextResources::program(const ProgramKey& key, Stages stages, const std::string& surface) {
    auto found = _programs.find(std::tie(stages, surface, key));
    if (found == _programs.end())
        found =
            _programs.emplace(std::tuple(stages, surface, key), assembleProgram(key, stages, surface, capabilities()))
                .first;
    return *found->second;
}

void ContextResources::warnOnce(const std::string& message) {
    if (_warnings.insert(message).second) {
        OSG_WARN << "osgTessera: " << message << std::endl;
    }
}

} // namespace osgTessera::render
