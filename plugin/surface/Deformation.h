#pragma once

#include "mesh/Types.h"
#include "surface/Glsl.h"

#include <optional>

namespace osgTessera::surface {

/// One node's morph weights and joints, as shaders/deform.glsl reads them: the number and the weight of each target
/// that has any, and then the three rows of each joint's matrix.
struct PoseTable {
    std::vector<vec4> texels;
    int activeTargets = 0;
    bool isSkinned = false;
};

/// How a primitive's vertices can move.
struct Deformation {
    static constexpr int mostInfluenceSets = 4;

    int vertexCount = 0;
    int influenceSets = 0;
    /// For each vertex and set: four joints, and their weights. A vertex's weights fall, and add up to 1.
    std::vector<vec4> influences;
    int targetParts = 0; ///< 1: positions, 2: normals too, 3: tangents too
    /// For each target, vertex and part.
    std::vector<vec4> offsets;

    // From measure().
    Box rest{};
    std::vector<std::optional<Box>> jointBoxes; ///< of the vertices that each joint moves
    std::vector<Box> targetBoxes;               ///< of each target's offsets

    void measure(mesh::Positions positions);
    /// The same, for vertices that are copies of these. It is not measured.
    Deformation gathered(mesh::Indices sources) const;
    bool suits(std::size_t weights, std::size_t joints) const;
    /// All vertices stay within it.
    Box boundsIn(const PoseTable& pose) const;

    std::span<const vec4> influencesOf(std::size_t vertex) const {
        const auto size = 2 * static_cast<std::size_t>(influenceSets);
        return std::span(influences).subspan(vertex * size, size);
    }
    const vec4& offsetOf(std::size_t target, std::size_t vertex, std::size_t part = 0) const {
        return offsets[(target * vertexCount + vertex) * targetParts + part];
    }
};

/// Whether two vertices in one place stay together in every pose. Null stands for no movement.
bool moveAlike(const Deformation* first, std::size_t firstVertex, const Deformation* second, std::size_t secondVertex);

/// deform.glsl over the tables, as the GPU runs it.
class Deformer {
public:
    Deformer(const Deformation& deformation, const PoseTable& pose)
        : vertexCount(deformation.vertexCount), influenceSets(pose.isSkinned ? deformation.influenceSets : 0),
          targetParts(deformation.targetParts), activeTargets(pose.activeTargets), _deformation(deformation),
          _pose(pose) {}

    const int vertexCount;
    const int influenceSets;
    const int targetParts;
    const int activeTargets;

#include "deform.glsl"

private:
    const vec4& influenceTexel(int index) const {
        return _deformation.influences[index];
    }
    const vec4& offsetTexel(int index) const {
        return _deformation.offsets[index];
    }
    const vec4& poseTexel(int index) const {
        return _pose.texels[index];
    }

    const Deformation& _deformation;
    const PoseTable& _pose;
};

} // namespace osgTessera::surface
