#pragma once

#include "render/ProgramKey.h"
#include "render/Surroundings.h"

#include <osg/Program>

namespace osgTessera::render {

/// Stands in a state set for the program of a key. The source depends on the context, which is not known at load, so
/// each context assembles and keeps its own, for all models.
class SurfaceProgram : public osg::Program {
public:
    explicit SurfaceProgram(ProgramKey key);
    SurfaceProgram(const SurfaceProgram& other, const osg::CopyOp& copyOp)
        : osg::Program(other, copyOp), _key(other._key), _number(other._number) {}

    // An empty program is what OSG applies to go back to fixed function.
    osg::Object* cloneType() const override { return new osg::Program; }
    osg::Object* clone(const osg::CopyOp& copyOp) const override { return new SurfaceProgram(*this, copyOp); }
    const char* libraryName() const override { return "osgTessera"; }
    const char* className() const override { return "SurfaceProgram"; }

    const ProgramKey& key() const { return _key; }

    /// The one that the state has applied; null where a host's program overrides it.
    static const SurfaceProgram* inForce(const osg::State& state);

    /// OSG applies an attribute only when it changes, but fog, say, can change under the same one. This makes sure of
    /// the right program for a drawable with that state set, and returns it; null if ours is overridden or did not
    /// link.
    static const osg::Program::PerContextProgram* prepare(osg::State& state, const osg::StateSet* stateSet,
                                                          bool shadesVertices = false);
    /// Gives a program that OSG did not apply itself the uniforms that are in force.
    static void applyUniforms(osg::State& state, const PerContextProgram& program, const osg::StateSet* stateSet);

    int compare(const osg::StateAttribute& other) const override;
    void apply(osg::State& state) const override;
    void compileGLObjects(osg::State& state) const override;

private:
    void applyFor(osg::State& state, const Surroundings& surroundings) const;

    ProgramKey _key;
    std::size_t _number;
};

} // namespace osgTessera::render
