#include "render/AssembleProgram.h"

#include "render/ShaderFiles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace osgTessera::render {
namespace {

std::string withIncludes(std::string_view name) {
    constexpr std::string_view directive = "#include \"";
    std::string_view rest = shaderFile(name);
    std::string source;
    for (std::size_t at = rest.find(directive); at != std::string_view::npos; at = rest.find(directive)) {
        source += rest.substr(0, at);
        rest.remove_prefix(at + directive.size());
        const std::size_t end = rest.find('"');
        source += withIncludes(rest.substr(0, end));
        rest.remove_prefix(end + 1);
    }
    return source += rest;
}

/// The macros through which the stages pass and read texture coordinates. Only the sets in use become varyings.
struct LookupMacros {
    std::string common;
    std::string vertex; ///< apart, because OSG declares an input wherever it finds gl_MultiTexCoord

    explicit LookupMacros(const std::vector<ProgramKey::Lookup>& lookups) {
        std::vector<std::string> inputs;
        std::string uniforms;
        std::string reads;
        for (std::size_t i = 0; i < lookups.size(); ++i) {
            const std::string input = fmt::format("gl_MultiTexCoord{}.xy", lookups[i].uvSet);
            if (std::ranges::count(inputs, input) == 0)
                inputs.push_back(input);
            std::string uv = fmt::format("inputs.uv[{}]", std::ranges::find(inputs, input) - inputs.begin());
            uniforms += fmt::format("uniform sampler2D tessera_map{};", i);
            if (lookups[i].isTransformed) {
                uniforms += fmt::format("uniform vec3 tessera_mapU{0}, tessera_mapV{0};", i);
                uv = fmt::format("vec3({0}, 1.0) * mat2x3(tessera_mapU{1}, tessera_mapV{1})", uv, i);
            }
            reads += fmt::format("vec2 uv{0} = {1}; vec4 texel{0} = texture(tessera_map{0}, uv{0});", i, uv);
        }
        common = fmt::format("#define UV_SETS {}\n#define MAP_UNIFORMS {}\n#define READ_MAPS {}\n", inputs.size(),
                             uniforms, reads);
        vertex = fmt::format("#define UV_INPUTS vec2[]({})\n", fmt::join(inputs, ", "));
    }
};

} // namespace

osg::ref_ptr<osg::Program> assembleProgram(const ProgramKey& key, const Capabilities& capabilities) {
    const LookupMacros macros(key.lookups);
    const std::string header =
        fmt::format("#version {} {}\n#define FIXED_FUNCTION {:d}\n#define CORNERS {}\n{}{}",
                    key.corners != 0 ? 400 : 330, capabilities.isCoreProfile ? "core" : "compatibility",
                    !capabilities.isCoreProfile, int{key.corners}, key.defines, macros.common);

    osg::ref_ptr<osg::Program> program = new osg::Program;
    program->setName("osgTessera");
    const auto addStage = [&](osg::Shader::Type type, const char* file, const std::string& extra = {}) {
        const osg::ref_ptr<osg::Shader> shader = new osg::Shader(type, header + extra + withIncludes(file));
        shader->setName(file);
        program->addShader(shader.get());
    };
    addStage(osg::Shader::VERTEX, "mesh.vert", macros.vertex);
    if (key.corners != 0) {
        addStage(osg::Shader::TESSCONTROL, "patch.tesc");
        addStage(osg::Shader::TESSEVALUATION, "patch.tese");
    }
    addStage(osg::Shader::FRAGMENT, "shade.frag");
    program->addBindAttribLocation("tessera_tangent", tangentAttribute);
    program->addBindAttribLocation("tessera_edges", edgeAttribute);
    return program;
}

} // namespace osgTessera::render
