#include "pipeline/Refinement.h"

#include <numeric>
#include <utility>

namespace osgTessera::pipeline {
namespace {

constexpr std::size_t slotSize = sizeof(glm::vec4);
constexpr std::size_t tileSize = sizeof(glm::uvec4);
constexpr std::size_t greatestGrowth = 16;

std::size_t vertexSize(const surface::SurfacePrimitive& primitive, bool isTagged) {
    return slotSize * static_cast<std::size_t>(primitive.layout.slots + (isTagged ? 1 : 0));
}

} // namespace

/// As in shaders/refine.comp.
struct Refinement::Counters {
    struct IndirectDraw {
        GLuint count = 0;
        GLuint instances = 1;
        std::array<GLuint, 3> firsts{};
    };

    struct Pass {
        std::array<GLuint, 3> groups{0, 1, 1};
        GLuint tiles = 0;
    };

    IndirectDraw refined;
    IndirectDraw whole;
    GLuint usedVertices = 0;
    GLuint hasOverflowed = 0;
    std::array<Pass, surface::highestPass + 1> passes;
};

Refinement::Refinement(Garbage& garbage)
    : _garbage(garbage), _counters(garbage), _vertices(garbage), _indices(garbage) {}

Refinement::~Refinement() {
    if (_fence)
        _garbage.fences.push_back(_fence);
}

std::size_t Refinement::bytesFor(const surface::SurfacePrimitive& primitive, const surface::Part& part, bool isTagged) {
    return static_cast<std::size_t>(
        Buffer::mostRoom *
        static_cast<double>(part.vertices * vertexSize(primitive, isTagged) + part.triangles * 3 * sizeof(GLuint)));
}

std::size_t Refinement::largestBufferFor(const surface::SurfacePrimitive& primitive, const surface::Part& part,
                                         bool isTagged) {
    return std::max(part.vertices * vertexSize(primitive, isTagged), part.triangles * 3 * sizeof(GLuint));
}

bool Refinement::refine(const DrawCall& call, Scratch& scratch) {
    const GLuint program = call.useProgram(render::Stages::Compute);
    if (program == 0) {
        call.restoreProgram();
        return false;
    }
    const surface::Plan& plan = call.plan();
    const bool isFixed = plan.request.isFixed();
    std::vector<std::uint32_t> all(isFixed ? call.primitive().meshlets.size() : 0);
    std::iota(all.begin(), all.end(), 0);
    const std::vector<Run> meshlets = call.runsOf(isFixed ? all : call.part().refined, true);
    scratch.meshlets.upload(std::span(meshlets), GL_STREAM_DRAW);

    const std::size_t stride = vertexSize(call.primitive(), call.isTagged());
    _vertices.fit(_growth * call.part().vertices * stride);
    _indices.fit(_growth * call.part().triangles * 3 * sizeof(GLuint));
    // A tile is split only if an edge needs more than splitLevel segments, so it stands for several triangles.
    const std::size_t tileBytes = plan.lastPass > 0 ? (_growth * call.part().triangles / 4 + 256) * tileSize : tileSize;
    for (Buffer& tiles : scratch.tiles) {
        if (tiles.size() < tileBytes)
            tiles.fit(tileBytes);
    }
    const Counters zero;
    _counters.upload(std::span(&zero, 1), GL_DYNAMIC_COPY);

    const auto at = [program](const char* name) { return glGetUniformLocation(program, name); };
    const std::size_t limit = call.capabilities().largestStorageBuffer;
    const auto bind = [limit](GLuint index, const Buffer& buffer) {
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer.name(), 0,
                          static_cast<GLsizeiptr>(std::min(buffer.size(), limit)));
    };
    const auto capacity = [limit](const Buffer& buffer, std::size_t size) {
        return static_cast<GLuint>(std::min(buffer.size(), limit) / size);
    };
    glUniform3ui(at("tessera_capacity"), capacity(_vertices, stride), capacity(_indices, sizeof(GLuint)),
                 std::min<GLuint>(capacity(scratch.tiles[0], tileSize), render::groupsPerDispatch * 64));
    glUniform1i(at("tessera_isFixed"), isFixed ? 1 : 0);
    glUniform1i(at("tessera_lastPass"), plan.lastPass);
    glUniform1ui(at("tessera_wholeIndices"), static_cast<GLuint>(call.primitive().wholeIndices.size()));
    bind(0, _counters);
    bind(3, _vertices);
    bind(4, _indices);

    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, _counters.name());
    for (int pass = 0; pass <= plan.lastPass; ++pass) {
        glUniform1i(at("tessera_pass"), pass);
        bind(1, pass == 0 ? scratch.meshlets : scratch.tiles[pass % 2]);
        bind(2, scratch.tiles[(pass + 1) % 2]);
        for (std::size_t first = 0; pass == 0 && first < meshlets.size(); first += render::groupsPerDispatch) {
            glUniform1i(at("tessera_firstGroup"), static_cast<GLint>(first));
            glDispatchCompute(static_cast<GLuint>(std::min(meshlets.size() - first, render::groupsPerDispatch)), 1, 1);
        }
        if (pass > 0)
            glDispatchComputeIndirect(
                static_cast<GLintptr>(offsetof(Counters, passes) + sizeof(Counters::Pass) * pass));
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
    }
    glUniform1i(at("tessera_pass"), -1);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, 0);

    if (_fence)
        _garbage.fences.push_back(_fence);
    _fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    call.restoreProgram();
    return true;
}

void Refinement::draw(const DrawCall& call) const {
    call.setArrays(_vertices.name(), _indices.name(), call.isTagged());
    if (call.plan().request.isFixed())
        return DrawCall::drawRuns(call.runsOf(call.part().refined, false),
                                  3 * call.part().triangles / call.primitive().faceCount());

    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, _counters.name());
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr);
    // Until the refinement is known to have fitted, the whole faces stand by. Their count is zero if it did.
    if (_fence || _hasFailed) {
        call.setWholeArrays();
        glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, bufferOffset(offsetof(Counters, whole)));
    }
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, 0);
}

Refinement::Outcome Refinement::poll() {
    if (!_fence)
        return Outcome::Done;
    if (glClientWaitSync(_fence, 0, 0) == GL_TIMEOUT_EXPIRED)
        return Outcome::Pending;
    _garbage.fences.push_back(std::exchange(_fence, nullptr));
    Counters counters;
    _counters.download(&counters, sizeof counters);
    _hasFailed = counters.hasOverflowed != 0;
    if (!_hasFailed || _growth == greatestGrowth)
        return Outcome::Done;
    _growth *= 2;
    return Outcome::TooSmall;
}

osg::ref_ptr<osg::Geometry> Refinement::download(const surface::VertexLayout& layout) const {
    if (_hasFailed)
        return nullptr;
    Counters counters;
    _counters.download(&counters, sizeof counters);
    const auto stride = 4 * static_cast<std::size_t>(layout.slots);
    std::vector<float> floats(counters.usedVertices * stride);
    _vertices.download(floats.data(), floats.size() * sizeof(float));
    const osg::ref_ptr<osg::DrawElementsUInt> triangles =
        new osg::DrawElementsUInt(GL_TRIANGLES, counters.refined.count);
    _indices.download(triangles->asVector().data(), triangles->size() * sizeof(GLuint));

    // Grid points that merged are left out.
    std::vector<GLuint> numbers(counters.usedVertices, ~0U);
    std::vector<const float*> kept;
    for (GLuint& index : *triangles) {
        if (numbers[index] == ~0U) {
            numbers[index] = static_cast<GLuint>(kept.size());
            kept.push_back(&floats[index * stride]);
        }
        index = numbers[index];
    }
    const auto gather = [&kept]<typename Array>(Array* array, int offset) {
        array->setBinding(osg::Array::BIND_PER_VERTEX);
        array->resize(kept.size());
        for (std::size_t i = 0; i < kept.size(); ++i)
            std::copy_n(kept[i] + offset, Array::ElementDataType::num_components, (*array)[i].ptr());
        return array;
    };
    osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setVertexArray(gather(new osg::Vec3Array, 0));
    osg::Vec3Array* normals = gather(new osg::Vec3Array, layout.normal);
    for (osg::Vec3& normal : *normals)
        normal.normalize();
    geometry->setNormalArray(normals);
    if (layout.color != 0)
        geometry->setColorArray(gather(new osg::Vec4Array, layout.color));
    for (unsigned set = 0; set < layout.uvs.size(); ++set) {
        if (layout.uvs[set] != 0)
            geometry->setTexCoordArray(set, gather(new osg::Vec2Array, layout.uvs[set]));
    }
    geometry->addPrimitiveSet(triangles.get());
    return geometry;
}

} // namespace osgTessera::pipeline
