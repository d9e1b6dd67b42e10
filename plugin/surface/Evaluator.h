#pragma once

#include "surface/SurfaceMesh.h"

#include <bit>
#include <span>

namespace osgTessera::surface {

/// surface.glsl over one primitive's tables, as the GPU runs it: call loadFace(), then any of the rest.
class Evaluator {
public:
    Evaluator(const SurfaceMesh& mesh, const SurfacePrimitive& primitive, const Rule& givenRule,
              std::span<const std::uint8_t> region = {})
        : corners(primitive.corners), isDisplaced(mesh.isDisplaced), hasHeights(primitive.displacement.map != nullptr),
          hasSeams(primitive.hasSeams || !region.empty()), rule(givenRule), heights(heightsOf(primitive.displacement)),
          _mesh(mesh), _primitive(primitive), _region(region) {}

    static Heights heightsOf(const Displacement& displacement) {
        const ivec2 size = displacement.map ? ivec2(displacement.map->width(), displacement.map->height()) : ivec2(1);
        return {size, displacement.wrap, displacement.factor, displacement.offset};
    }

    const int corners;
    const bool isDisplaced;
    const bool hasHeights;
    const bool hasSeams;
    bool cullsBackFaces = false;
    Rule rule;
    const Heights heights;

#include "surface.glsl"

private:
    vec4 pointTexel(int index) const {
        return _mesh.points[index];
    }
    uvec4 sideTexel(int index) const {
        return _primitive.sides[index];
    }
    vec4 reliefTexel(int index) const {
        return _primitive.reliefs[index];
    }
    float heightTexel(ivec2 at) const {
        return _primitive.displacement.map->at(at.x, at.y);
    }
    int regionFlags(int face) const {
        return _region.empty() ? 0 : _region[face];
    }
    vec4 roughnessTexel(int index) const {
        const image::HeightMap::Texel& texel = _primitive.displacement.map->roughness()[index];
        return {texel[0], texel[1], texel[2], texel[3]};
    }

    const SurfaceMesh& _mesh;
    const SurfacePrimitive& _primitive;
    std::span<const std::uint8_t> _region;
};

/// The full surface in the mesh's own space, seen from nowhere.
inline Rule fullSurface(const SurfaceMesh& mesh) {
    Rule rule{};
    rule.metric = mat3(1);
    rule.curvature = rule.displacementScale = rule.level = 1;
    rule.band = mesh.band;
    return rule;
}

/// Of the control points of a triangle or a quad.
inline Box patchBox(int corners, const Curve& a, const Curve& b, const Curve& c, const Curve& d) {
    return corners == 4 ? quadBox(a, b, c, d) : triangleBox(a, b, c);
}

} // namespace osgTessera::surface
