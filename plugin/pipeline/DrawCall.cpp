#include "pipeline/DrawCall.h"

#include "mesh/Meshlets.h"
#include "render/SurfaceProgram.h"
#include "surface/Evaluator.h"

#include <fmt/core.h>

namespace osgTessera::pipeline {
namespace {

/// Sets the arrays that stand for gl_Vertex and the like, in whichever way the state feeds them.
class ArraySetter {
public:
    ArraySetter(osg::State& state, int slots) : _state(state), _stride(slots * 16) {}

    void generic(GLuint location, int size, int offset, bool isPresent) const {
        if (!isPresent)
            return glDisableVertexAttribArray(location);
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, _stride, pointer(offset));
    }

    void standard(const surface::VertexLayout& layout) const {
        if (_state.getUseVertexAttributeAliasing()) {
            generic(_state.getVertexAlias()._location, 3, 0, true);
            generic(_state.getNormalAlias()._location, 3, layout.normal, true);
            generic(_state.getColorAlias()._location, 4, layout.color, layout.color != 0);
            for (std::size_t set = 0; set < layout.uvs.size(); ++set)
                generic(_state.getTexCoordAliasList()[set]._location, 2, layout.uvs[set], layout.uvs[set] != 0);
            return;
        }
        enable(GL_VERTEX_ARRAY, true);
        glVertexPointer(3, GL_FLOAT, _stride, pointer(0));
        enable(GL_NORMAL_ARRAY, true);
        glNormalPointer(GL_FLOAT, _stride, pointer(layout.normal));
        enable(GL_COLOR_ARRAY, layout.color != 0);
        glColorPointer(4, GL_FLOAT, _stride, pointer(layout.color));
        for (unsigned set = 0; set < layout.uvs.size(); ++set) {
            glClientActiveTexture(GL_TEXTURE0 + set);
            enable(GL_TEXTURE_COORD_ARRAY, layout.uvs[set] != 0);
            glTexCoordPointer(2, GL_FLOAT, _stride, pointer(layout.uvs[set]));
        }
        glClientActiveTexture(GL_TEXTURE0 + _state.getClientActiveTextureUnit());
    }

private:
    static const void* pointer(int floats) { return bufferOffset(static_cast<std::size_t>(floats) * sizeof(float)); }
    static void enable(GLenum array, bool isOn) { isOn ? glEnableClientState(array) : glDisableClientState(array); }

    osg::State& _state;
    GLsizei _stride;
};

} // namespace

DrawCall::DrawCall(osg::State& state, TableCache& tables, const surface::Plan& plan, std::size_t primitive,
                   const render::ProgramKey* material, const osg::StateSet* stateSet, render::View view)
    : _state(state), _resources(render::ContextResources::of(state)), _tables(tables), _plan(plan), _index(primitive),
      _part(&plan.parts[primitive]), _material(material), _stateSet(stateSet), _view(view),
      _original(state.getLastAppliedProgramObject()) {}

DrawCall DrawCall::narrowed(const surface::Part& piece) const {
    DrawCall call = *this;
    call._part = &piece;
    return call;
}

std::vector<Run> DrawCall::runsOf(std::span<const std::uint32_t> meshlets, bool keepsApart) const {
    std::vector<Run> runs;
    for (const std::uint32_t number : meshlets) {
        const surface::Meshlet& meshlet = primitive().meshlets[number];
        if (!keepsApart && !runs.empty() && runs.back().first + runs.back().count == meshlet.firstFace)
            runs.back().count += meshlet.faceCount;
        else
            runs.push_back({meshlet.firstFace, meshlet.faceCount, number});
    }
    return runs;
}

std::string DrawCall::surfaceDefines() const {
    const surface::SurfacePrimitive& source = primitive();
    const surface::VertexLayout& layout = source.layout;
    const surface::Evaluator face(*_plan.request.surface, source, _plan.rule, _plan.regionOf(_index));
    std::string defines = fmt::format(
        "#define CORNERS {}\n#define DISPLACED {:d}\n#define HEIGHTS {:d}\n#define SEAMS {:d}\n#define REGION {:d}\n"
        "#define TAGGED {:d}\n#define GROUP_SIZE {}\n#define SLOTS {}\n#define TANGENT_SLOT {}\n#define COLOR_SLOT {}\n"
        "#define EDGE_SLOT {}\n",
        face.corners, face.isDisplaced, face.hasHeights, face.hasHeights && face.hasSeams,
        _plan.request.region != nullptr, isTagged(), mesh::facesPerMeshlet, layout.slots, layout.tangent / 4,
        layout.color / 4, layout.edges / 4);
    for (std::size_t set = 0; set < layout.uvs.size(); ++set) {
        if (const int u = layout.uvs[set]; u != 0)
            defines += fmt::format("#define SLOT_UV{} vec2(vertex.slot[{}][{}], vertex.slot[{}][{}])\n", set, u / 4,
                                   u % 4, (u + 1) / 4, (u + 1) % 4);
    }
    return defines;
}

GLuint DrawCall::useProgram(render::Stages stages) const {
    const bool draws = stages != render::Stages::Compute;
    const render::Surroundings surroundings = draws ? render::Surroundings::of(_state) : render::Surroundings();
    _resources.program(draws ? *_material : render::ProgramKey(), stages, surroundings.defines() + surfaceDefines())
        .apply(_state);
    const osg::Program::PerContextProgram* program = _state.getLastAppliedProgramObject();
    if (!program)
        return 0;
    if (draws) {
        render::SurfaceProgram::applyUniforms(_state, *program, _stateSet);
        surroundings.applyUniforms(*program);
    }
    applyRule(program->getHandle());
    bindTables(program->getHandle());
    return program->getHandle();
}

void DrawCall::restoreProgram() const {
    glUseProgram(_original ? _original->getHandle() : 0);
    _state.setLastAppliedProgramObject(_original);
}

void DrawCall::applyRule(GLuint program) const {
    const auto at = [program](const char* name) { return glGetUniformLocation(program, name); };
    const surface::Rule& rule = _plan.rule;
    glUniformMatrix3fv(at("tessera_rule.metric"), 1, GL_FALSE, &rule.metric[0].x);
    glUniform3fv(at("tessera_rule.eye"), 1, &rule.eye.x);
    glUniform1f(at("tessera_rule.slack"), rule.slack);
    glUniform1f(at("tessera_rule.nearest"), rule.nearest);
    glUniform2fv(at("tessera_rule.pixelScale"), 1, &rule.pixelScale.x);
    glUniformMatrix4fv(at("tessera_rule.planes"), 1, GL_FALSE, &rule.planes[0].x);
    glUniform1f(at("tessera_rule.level"), rule.level);
    glUniform1f(at("tessera_rule.pixelError"), rule.pixelError);
    glUniform1f(at("tessera_rule.curvature"), rule.curvature);
    glUniform1f(at("tessera_rule.displacementScale"), rule.displacementScale);
    glUniform1f(at("tessera_rule.band"), rule.band);
    glUniform1i(at("tessera_cullsBackFaces"), part().cullsBackFaces ? 1 : 0);
    glUniform1i(at("tessera_view"), static_cast<GLint>(_view));
    if (primitive().displacement.map) {
        const surface::Heights heights = surface::Evaluator::heightsOf(primitive().displacement);
        glUniform2iv(at("tessera_heights.size"), 1, &heights.size.x);
        glUniform2iv(at("tessera_heights.wrap"), 1, &heights.wrap.x);
        glUniform1f(at("tessera_heights.factor"), heights.factor);
        glUniform1f(at("tessera_heights.offset"), heights.offset);
    }
}

void DrawCall::bindTables(GLuint program) const {
    int unit = render::firstSurfaceUnit;
    // Every sampler gets a unit of its own, used or not, since two types of sampler may not share one.
    const auto select = [&](const char* name, bool isUsed) {
        glUniform1i(glGetUniformLocation(program, name), unit);
        _state.setActiveTextureUnit(static_cast<unsigned>(unit++));
        return isUsed;
    };
    const auto bind = [&](const char* name, const TableCache::Owner& owner, const auto& table, GLenum format,
                          std::uint64_t revision = 0) {
        if (select(name, !table.empty()))
            _tables.bind(owner, std::span(table), format, revision);
    };
    const std::shared_ptr<const surface::SurfaceMesh>& surface = _plan.request.surface;
    const std::shared_ptr<const image::HeightMap>& map = primitive().displacement.map;
    bind("tessera_points", surface, surface->points, GL_RGBA32F, surface->revision);
    bind("tessera_sides", surface, primitive().sides, GL_RGBA32UI);
    bind("tessera_vertices", surface, primitive().vertices, GL_RGBA32F, surface->revision);
    bind("tessera_corners", surface, primitive().cornerVertices, GL_R32UI);
    bind("tessera_reliefs", surface, primitive().reliefs, GL_RGBA32F);
    bind("tessera_region", _plan.request.region, _plan.regionOf(_index), GL_R8UI);
    if (select("tessera_roughness", map != nullptr))
        _tables.bindRoughness(map);
    if (select("tessera_heightMap", map != nullptr))
        _tables.bindHeights(map);
}

void DrawCall::setArrays(GLuint vertices, GLuint indices, bool hasTagSlot) const {
    const surface::VertexLayout& layout = primitive().layout;
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    const ArraySetter arrays(_state, layout.slots + (hasTagSlot ? 1 : 0));
    arrays.standard(layout);
    arrays.generic(render::tangentAttribute, 4, layout.tangent, layout.tangent != 0);
    arrays.generic(render::edgeAttribute, 4, layout.edges, layout.edges != 0);
    const int marks = hasTagSlot ? 4 * layout.slots : isTagged() ? 0 : layout.marks;
    arrays.generic(render::marksAttribute, 4, marks, marks != 0);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
}

void DrawCall::setWholeArrays() const {
    setArrays(_tables.buffer(_plan.request.surface, std::span(primitive().vertices), _plan.request.surface->revision),
              _tables.buffer(_plan.request.surface, std::span(primitive().wholeIndices)), false);
}

void DrawCall::drawRuns(std::span<const Run> runs, std::size_t indicesPerFace) {
    for (const Run& run : runs)
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(run.count * indicesPerFace), GL_UNSIGNED_INT,
                       bufferOffset(run.first * indicesPerFace * sizeof(GLuint)));
}

void DrawCall::drawPlain() const {
    if (part().plain.empty())
        return;
    setWholeArrays();
    const bool showsMeshlets = _view == render::View::Meshlets;
    for (const Run& run : runsOf(part().plain, showsMeshlets)) {
        if (isTagged())
            glVertexAttrib3f(render::marksAttribute, 0, 0, showsMeshlets ? static_cast<float>(run.meshlet) : 0);
        drawRuns({&run, 1}, primitive().indicesPerFace());
    }
}

} // namespace osgTessera::pipeline
