#include "pipeline/ImmediatePipelines.h"

#include <glm/gtc/type_ptr.hpp>
#include <osg/PatchParameter>

namespace osgTessera::pipeline {
namespace {

/// Mesa's software drivers count a patch draw's vertices in 16 bits, and garble a draw that yields more.
constexpr std::uint32_t verticesPerLimitedDraw = 65535;

/// The refined meshlets, in runs that cannot yield too many vertices.
std::vector<Run> limitedRuns(const DrawCall& call, bool keepsApart) {
    std::vector<Run> runs;
    std::uint32_t room = 0;
    for (std::size_t i = 0; i < call.part().refined.size(); ++i) {
        const surface::Meshlet& meshlet = call.primitive().meshlets[call.part().refined[i]];
        const auto side =
            static_cast<std::uint32_t>(std::clamp<int>(call.part().levels[i], 2, surface::highestLevel) + 1);
        if (keepsApart || runs.empty() || runs.back().first + runs.back().count != meshlet.firstFace)
            room = 0;
        for (std::uint32_t done = 0; done < meshlet.faceCount;) {
            if (room < side * side) {
                runs.push_back({meshlet.firstFace + done, 0, call.part().refined[i]});
                room = verticesPerLimitedDraw;
            }
            const std::uint32_t count = std::min(meshlet.faceCount - done, room / (side * side));
            runs.back().count += count;
            room -= count * side * side;
            done += count;
        }
    }
    return runs;
}

} // namespace

bool drawPatches(const DrawCall& call) {
    if (!call.part().refined.empty()) {
        const GLuint program = call.useProgram(render::Stages::Patches);
        if (program == 0) {
            call.restoreProgram();
            return false;
        }
        static const std::array<osg::ref_ptr<osg::PatchParameter>, 2> sizes{new osg::PatchParameter(3),
                                                                            new osg::PatchParameter(4)};
        const int corners = call.primitive().corners;
        call.state().applyAttribute(sizes[corners - 3].get());
        const bool showsMeshlets = call.view() == render::View::Meshlets;
        for (const Run& run : call.capabilities().isSoftware ? limitedRuns(call, showsMeshlets)
                                                             : call.runsOf(call.part().refined, showsMeshlets)) {
            if (showsMeshlets)
                glUniform1i(glGetUniformLocation(program, "tessera_meshlet"), static_cast<GLint>(run.meshlet));
            glDrawArrays(GL_PATCHES, corners * static_cast<GLint>(run.first),
                         corners * static_cast<GLsizei>(run.count));
        }
        call.restoreProgram();
    }
    return true;
}

bool drawMeshTasks(const DrawCall& call, Buffer& work) {
    std::vector<Run> meshlets = call.runsOf(call.part().refined, true);
    for (Run& run : call.runsOf(call.part().plain, true)) {
        run.isPlain = 1;
        meshlets.push_back(run);
    }
    const GLuint program = call.useProgram(render::Stages::Mesh);
    if (program != 0 && !meshlets.empty()) {
        const osg::Matrixd& modelView = call.state().getModelViewMatrix();
        const glm::mat3 normalMatrix = transpose(inverse(glm::dmat3(glm::make_mat4(modelView.ptr()))));
        glUniformMatrix4fv(glGetUniformLocation(program, "tessera_modelView"), 1, GL_FALSE,
                           osg::Matrixf(modelView).ptr());
        glUniformMatrix4fv(glGetUniformLocation(program, "tessera_modelViewProjection"), 1, GL_FALSE,
                           osg::Matrixf(modelView * call.state().getProjectionMatrix()).ptr());
        glUniformMatrix3fv(glGetUniformLocation(program, "tessera_normalMatrix"), 1, GL_FALSE, &normalMatrix[0].x);
        work.upload(std::span<const Run>(meshlets), GL_STREAM_DRAW);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, work.name());
        for (std::size_t first = 0; first < meshlets.size(); first += render::groupsPerDispatch) {
            glUniform1i(glGetUniformLocation(program, "tessera_firstGroup"), static_cast<GLint>(first));
            call.capabilities().drawMeshTasks(
                static_cast<GLuint>(std::min(meshlets.size() - first, render::groupsPerDispatch)), 1, 1);
        }
    }
    call.restoreProgram();
    // llvmpipe gives the task and mesh stages new uniforms only after it has drawn with another program. This triangle
    // has no arrays, and so no area.
    if (call.capabilities().isSoftware)
        glDrawArrays(GL_TRIANGLES, 0, 3);
    return program != 0;
}

} // namespace osgTessera::pipeline
