#include "render/AssembleProgram.h"

#include "render/ShaderFiles.h"

#include <fmt/format.h>

#include <array>
#include <set>

namespace osgTessera::render {
namespace {

std::string withIncludes(std::string_view rest) {
    constexpr std::string_view directive = "#include \"";
    std::string source;
    for (std::size_t at = rest.find(directive); at != std::string_view::npos; at = rest.find(directive)) {
        source += rest.substr(0, at);
        rest.remove_prefix(at + directive.size());
        const std::size_t end = rest.find('"');
        source += withIncludes(shaderFile(rest.substr(0, end)));
        rest.remove_prefix(end + 1);
    }
    return source += rest;
}

/// The macros through which the stages pass and read texture coordinates. Only the sets in use become varyings.
std::string lookupMacros(const std::vector<ProgramKey::Lookup>& lookups) {
    std::set<unsigned> sets;
    std::string members;
    std::string passes;
    std::string uniforms;
    std::string reads;
    for (std::size_t i = 0; i < lookups.size(); ++i) {
        const unsigned set = lookups[i].uvSet;
        if (sets.insert(set).second) {
            members += fmt::format("vec4 uv{};", set);
            passes += fmt::format("OUT.uv{0} = vec4(IN_UV({0}), 0.0, 0.0);", set);
        }
        std::string uv = fmt::format("inputs.uv{}.xy", set);
        uniforms += fmt::format("uniform sampler2D tessera_map{0}; vec2 uv{0}; vec4 texel{0};", i);
        if (lookups[i].isTransformed) {
            uniforms += fmt::format("uniform vec3 tessera_mapU{0}, tessera_mapV{0};", i);
            uv = fmt::format("vec3({0}, 1.0) * mat2x3(tessera_mapU{1}, tessera_mapV{1})", uv, i);
        }
        reads += fmt::format("uv{0} = {1}; texel{0} = texture(tessera_map{0}, uv{0});", i, uv);
    }
    return fmt::format("#define UV_MEMBERS {}\n#define PASS_UVS {}\n#define MAP_UNIFORMS {}\n#define READ_MAPS {}\n",
                       members, passes, uniforms, reads);
}

// OSG has no names for these, but passes on whatever it is given.
const auto taskShader = static_cast<osg::Shader::Type>(0x955A);
const auto meshShader = static_cast<osg::Shader::Type>(0x9559);

} // namespace

std::string assembleSource(std::string_view source, int version, const ProgramKey& key,
                           const Capabilities& capabilities) {
    return fmt::format("#version {} {}\n#define FIXED_FUNCTION {:d}\n{}{}{}", version,
                       capabilities.isCoreProfile ? "core" : "compatibility", !capabilities.isCoreProfile, key.defines,
                       lookupMacros(key.lookups), withIncludes(source));
}

osg::ref_ptr<osg::Program> assembleProgram(const ProgramKey& key, Stages stages, const std::string& defines,
                                           const Capabilities& capabilities) {
    using Files = std::vector<std::pair<osg::Shader::Type, const char*>>;
    const Files::value_type fragment{osg::Shader::FRAGMENT, "shade.frag"};
    const std::array<std::tuple<int, const char*, Files>, 4> recipes{{
        {330, "", {{osg::Shader::VERTEX, "mesh.vert"}, fragment}},
        {400,
         "#define PATCHES\n",
         {{osg::Shader::VERTEX, "patch.vert"},
          {osg::Shader::TESSCONTROL, "patch.tesc"},
          {osg::Shader::TESSEVALUATION, "patch.tese"},
          fragment}},
        {450,
         "#extension GL_EXT_mesh_shader : require\n#define MESH_SHADER\n",
         {{taskShader, "meshlet.task"}, {meshShader, "meshlet.mesh"}, fragment}},
        {430, "", {{osg::Shader::COMPUTE, "refine.comp"}}},
    }};
    const auto& [version, preamble, files] = recipes[static_cast<std::size_t>(stages)];

    osg::ref_ptr<osg::Program> program = new osg::Program;
    program->setName("osgTessera");
    for (const auto& [type, file] : files) {
        const osg::ref_ptr<osg::Shader> shader = new osg::Shader(
            type, assembleSource(preamble + defines + std::string(shaderFile(file)), version, key, capabilities));
        shader->setName(file);
        program->addShader(shader.get());
    }
    program->addBindAttribLocation("tessera_marks", marksAttribute);
    program->addBindAttribLocation("tessera_tangent", tangentAttribute);
    program->addBindAttribLocation("tessera_edges", edgeAttribute);
    return program;
}

} // namespace osgTessera::render
