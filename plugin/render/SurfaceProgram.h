#pragma once

#include "render/ProgramKey.h"

#include <osg/Program>

namespace osgTessera::render {

/// Stands in a state set for the program of a key. The source depends on the context, which is not known at load, so
/// each context assembles and keeps its own, for all models.
class SurfaceProgram : public osg::Program {
public:
    SurfaceProgram() = default;
    explicit SurfaceProgram(ProgramKey key) : _key(std::move(key)) {}
    SurfaceProgram(const SurfaceProgram& other, const osg::CopyOp& copyOp)
        : osg::Program(other, copyOp), _key(other._key) {}

    // An empty program is what OSG applies to go back to fixed function.
    osg::Object* cloneType() const override { return new osg::Program; }
    osg::Object* clone(const osg::CopyOp& copyOp) const override { return new SurfaceProgram(*this, copyOp); }
    const char* libraryName() const override { return "osgTessera"; }
    const char* className() const override { return "SurfaceProgram"; }

    const ProgramKey& key() const { return _key; }

    int compare(const osg::StateAttribute& other) const override;
    void apply(osg::State& state) const override;
    void compileGLObjects(osg::State& state) const override;

private:
    ProgramKey _key;
};

} // namespace osgTessera::render
