#pragma once

#include "scene/Primitive.h"

#include <osg/State>

// A software driver shades at least 16 pixels for each triangle, however small. So there, a crowd whose light barely
// changes across any triangle is shaded at its vertices, which gives the same picture to within a few steps of 8 bits.
namespace osgTessera::scene {

/// How much can change across one triangle.
struct Grain {
    float longestEdge = 0;
    float greatestTurn = 0; ///< of the normal, in radians
    float greatestTint = 0; ///< of a channel of the vertex colour

    static Grain of(const DrawData& data);
};

/// Whether the driver is one that gains by it. On others, nothing below need be worked out.
bool mayShadeVertices(osg::State& state);

/// Whether triangles that are at least `distance` from the eye, in their own units, are better shaded at their
/// vertices, if the program allows it.
bool shadesVertices(const osg::State& state, const Material& material, const Grain& grain, float distance);

/// Of a box's nearest point, in its own units. `rows` are those of its model-view matrix.
float distanceFromEye(const osg::BoundingBox& box, const std::array<glm::vec4, 3>& rows);

} // namespace osgTessera::scene
