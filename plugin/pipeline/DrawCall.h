#pragma once

#include "pipeline/GlObjects.h"
#include "render/ContextResources.h"
#include "surface/Plan.h"

namespace osgTessera::pipeline {

/// Consecutive faces.
struct Run {
    std::uint32_t first;
    std::uint32_t count;
    std::uint32_t meshlet; ///< the first of them
    std::uint32_t isPlain = 0;
};

/// One primitive being drawn by a plan: what every pipeline needs in order to set GL up for it.
class DrawCall {
public:
    /// `material` is null where a host's program overrides ours. `stateSet` is the drawable's.
    DrawCall(osg::State& state, TableCache& tables, const surface::Plan& plan, std::size_t primitive,
             const render::ProgramKey* material, const osg::StateSet* stateSet, render::View view);

    osg::State& state() const { return _state; }
    const render::Capabilities& capabilities() const { return _resources.capabilities(); }
    const surface::Plan& plan() const { return _plan; }
    const surface::Part& part() const { return *_part; }
    /// The same, for one of the part's pieces.
    DrawCall narrowed(const surface::Part& piece) const;
    const surface::SurfacePrimitive& primitive() const { return _plan.request.surface->primitives[_index]; }
    render::View view() const { return _view; }
    bool isTagged() const { return render::needsTags(_view); }

    /// The meshlets' faces, with neighbours joined unless `keepsApart`.
    std::vector<Run> runsOf(std::span<const std::uint32_t> meshlets, bool keepsApart) const;

    /// Makes the program of these stages current, with the material's uniforms, the rule and the tables.
    /// Returns its name, or 0 if it did not link. restoreProgram() undoes it.
    GLuint useProgram(render::Stages stages) const;
    void restoreProgram() const;

    /// Points the bound vertex array object at vertices in the primitive's layout, which may end in a slot with a tag.
    void setArrays(GLuint vertices, GLuint indices, bool hasTagSlot) const;
    /// Likewise, at the primitive's whole faces.
    void setWholeArrays() const;

    /// Draws runs of faces that have `indicesPerFace` each, from the arrays that are set.
    static void drawRuns(std::span<const Run> runs, std::size_t indicesPerFace);

    /// The plain path: the part's plain meshlets, with the program that was current.
    void drawPlain() const;

private:
    std::string surfaceDefines() const;
    void applyRule(GLuint program) const;
    void bindTables(GLuint program) const;

    osg::State& _state;
    render::ContextResources& _resources;
    TableCache& _tables;
    const surface::Plan& _plan;
    std::size_t _index;
    const surface::Part* _part;
    const render::ProgramKey* _material;
    const osg::StateSet* _stateSet;
    render::View _view;
    const osg::Program::PerContextProgram* _original;
};

} // namespace osgTessera::pipeline
