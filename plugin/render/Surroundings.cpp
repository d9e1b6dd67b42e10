#include "render/Surroundings.h"

#include "render/Gl.h"

#include <fmt/core.h>
#include <osg/Fog>
#include <osg/Light>
#include <osg/Texture>

namespace osgTessera::render {
namespace {

constexpr unsigned mostShadowMaps = 2;

std::uint8_t enabledOfEight(const osg::State::ModeMap& modes, GLenum first) {
    unsigned bits = 0;
    for (auto mode = modes.lower_bound(first); mode != modes.end() && mode->first < first + 8; ++mode)
        bits |= mode->second.last_applied_value ? 1U << (mode->first - first) : 0;
    return static_cast<std::uint8_t>(bits);
}

/// osgShadow's techniques all bind a depth texture that compares, and generate its coordinates from the eye's.
bool isShadowMap(const osg::State& state, unsigned unit) {
    if (!state.getLastAppliedTextureMode(unit, GL_TEXTURE_GEN_Q))
        return false;
    const osg::StateAttribute* texture = state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXTURE);
    return texture && texture->asTexture()->getTextureTarget() == GL_TEXTURE_2D &&
           texture->asTexture()->getShadowComparison();
}

} // namespace

Surroundings Surroundings::of(const osg::State& state) {
    Surroundings found{enabledOfEight(state.getModeMap(), GL_LIGHT0),
                       enabledOfEight(state.getModeMap(), GL_CLIP_PLANE0)};
    for (unsigned number = 0; found.lights >> number != 0; ++number) {
        if ((found.lights >> number & 1) == 0)
            continue;
        const auto* light =
            dynamic_cast<const osg::Light*>(state.getLastAppliedAttribute(osg::StateAttribute::LIGHT, number));
        found.hasNearLights = found.hasNearLights || !light || light->getPosition().w() != 0;
    }
    if (state.getLastAppliedMode(GL_FOG)) {
        const auto* fog = static_cast<const osg::Fog*>(state.getLastAppliedAttribute(osg::StateAttribute::FOG));
        found.fog = !fog || fog->getMode() == osg::Fog::EXP ? 2 : fog->getMode() == osg::Fog::LINEAR ? 1 : 3;
    }
    for (unsigned unit = 1; unit < std::min<std::size_t>(state.getTextureModeMapList().size(), 8); ++unit) {
        const bool follows = found.shadowMaps == 0 || found.shadowUnit + found.shadowMaps == unit;
        if (follows && found.shadowMaps < mostShadowMaps && isShadowMap(state, unit))
            found.shadowUnit = unit - found.shadowMaps++;
    }

    static const std::string prefix = "tessera_above";
    const osg::State::UniformMap& uniforms = state.getUniformMap();
    for (auto each = uniforms.lower_bound(prefix); each != uniforms.end() && each->first.starts_with(prefix); ++each) {
        if (each->second.uniformVec.empty())
            continue;
        if (each->first == lampsUniform)
            found.lamps = each->second.uniformVec.back().first->getNumElements() / vectorsPerLamp;
        found.hasEnvironment = found.hasEnvironment || each->first == harmonicsUniform;
        found.isBatch = found.isBatch || each->first == batchUniform;
    }
    return found;
}

std::string Surroundings::defines() const {
    return fmt::format("#define LIGHTS {}\n#define CLIP_PLANES {}\n#define FOG {}\n#define SHADOW_UNIT {}\n"
                       "#define SHADOW_MAPS {}\n#define LAMPS {}\n#define ENVIRONMENT {:d}\n#define BATCH {:d}\n"
                       "#define NEAR_LIGHTS {:d}\n#define SHADES_VERTICES {:d}\n",
                       lights, clipPlanes, fog, shadowUnit, shadowMaps, lamps, hasEnvironment, isBatch, hasNearLights,
                       shadesVertices);
}

void Surroundings::applyUniforms(const osg::Program::PerContextProgram& program) const {
    static const std::array names{osg::Uniform::getNameID("tessera_shadow0"),
                                  osg::Uniform::getNameID("tessera_shadow1")};
    for (int map = 0; map < shadowMaps; ++map)
        glUniform1i(program.getUniformLocation(names[map]), shadowUnit + map);
}

} // namespace osgTessera::render
