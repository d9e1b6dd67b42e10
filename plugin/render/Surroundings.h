#pragma once

#include <osg/Program>
#include <osg/State>

#include <string>

namespace osgTessera::render {

// A state set above a primitive changes its program by holding one of these uniforms.
inline constexpr const char* lampsUniform = "tessera_aboveLamps";
inline constexpr const char* harmonicsUniform = "tessera_aboveHarmonics";
inline constexpr const char* batchUniform = "tessera_aboveBatch";

inline constexpr unsigned vectorsPerLamp = 4;

/// The part in a program's source of the state around a primitive, which is known only as it is drawn.
struct Surroundings {
    std::uint8_t lights = 0;     ///< a bit for each of fixed function's
    std::uint8_t clipPlanes = 0; ///< likewise
    std::uint8_t fog = 0;        ///< 1: linear, 2: exponential, 3: squared
    std::uint8_t shadowUnit = 0; ///< of the first shadow map
    std::uint8_t shadowMaps = 0;
    std::uint8_t lamps = 0; ///< the model's own lights
    bool hasEnvironment = false;
    bool hasNearLights = false; ///< some light may be other than directional
    bool isBatch = false;
    bool shadesVertices = false; ///< the drawable's choice, and no part of the state

    static Surroundings of(const osg::State& state);

    /// Whether the light depends only on directions, and changes smoothly with them.
    bool isEven() const { return !hasNearLights && shadowMaps == 0 && lamps == 0 && !hasEnvironment; }

    std::string defines() const;
    auto operator<=>(const Surroundings&) const = default;
    /// Sets the uniforms that no state set has, in the current program.
    void applyUniforms(const osg::Program::PerContextProgram& program) const;
};

} // namespace osgTessera::render
