#include "render/SurfaceProgram.h"

#include "render/ContextResources.h"

#include <mutex>

namespace osgTessera::render {

namespace {

std::size_t numberOf(const ProgramKey& key) {
    static std::mutex mutex;
    static std::map<ProgramKey, std::size_t> numbers;
    const std::scoped_lock lock(mutex);
    return numbers.try_emplace(key, numbers.size()).first->second;
}

} // namespace

SurfaceProgram::SurfaceProgram(ProgramKey key) : _key(std::move(key)), _number(numberOf(_key)) {}

int SurfaceProgram::compare(const osg::StateAttribute& other) const {
    COMPARE_StateAttribute_Types(SurfaceProgram, other);
    COMPARE_StateAttribute_Parameter(_number);
    return 0;
}

void SurfaceProgram::apply(osg::State& state) const {
    applyFor(state, Surroundings::of(state));
}

void SurfaceProgram::applyFor(osg::State& state, const Surroundings& surroundings) const {
    ContextResources::of(state).program(_key, _number, surroundings).apply(state);
    if (const PerContextProgram* program = state.getLastAppliedProgramObject())
        surroundings.applyUniforms(*program);
}

void SurfaceProgram::compileGLObjects(osg::State& state) const {
    // Compiling ahead knows nothing of what will be above, so it takes what was above the last thing drawn.
    Surroundings likely = Surroundings::of(state);
    likely.lights = std::max<std::uint8_t>(likely.lights, 1);
    ContextResources::of(state).program(_key, _number, likely).compileGLObjects(state);
}

const SurfaceProgram* SurfaceProgram::inForce(const osg::State& state) {
    const osg::StateAttribute* applied = state.getLastAppliedAttribute(PROGRAM);
    return applied && typeid(*applied) == typeid(SurfaceProgram) ? static_cast<const SurfaceProgram*>(applied)
                                                                 : nullptr;
}

const osg::Program::PerContextProgram* SurfaceProgram::prepare(osg::State& state, const osg::StateSet* stateSet,
                                                               bool shadesVertices) {
    const SurfaceProgram* ours = inForce(state);
    if (!ours)
        return nullptr;
    Surroundings surroundings = Surroundings::of(state);
    surroundings.shadesVertices = shadesVertices && ours->_key.isEven && surroundings.isEven();
    const osg::Program& wanted = ContextResources::of(state).program(ours->_key, ours->_number, surroundings);
    if (const PerContextProgram* program = state.getLastAppliedProgramObject();
        program && program->getProgram() == &wanted)
        return program;
    ours->applyFor(state, surroundings);
    const PerContextProgram* program = state.getLastAppliedProgramObject();
    if (program)
        applyUniforms(state, *program, stateSet);
    return program;
}

void SurfaceProgram::applyUniforms(osg::State& state, const PerContextProgram& program, const osg::StateSet* stateSet) {
    if (stateSet) {
        for (const auto& [name, uniform] : stateSet->getUniformList())
            program.apply(*uniform.first);
    }
    for (const auto& [name, stack] : state.getUniformMap()) {
        if (!stack.uniformVec.empty() &&
            ((stack.uniformVec.back().second & OVERRIDE) != 0 || !stateSet || !stateSet->getUniform(name)))
            program.apply(*stack.uniformVec.back().first);
    }
    if (state.getUseModelViewAndProjectionUniforms())
        state.applyModelViewAndProjectionUniformsIfRequired();
}

} // namespace osgTessera::render
