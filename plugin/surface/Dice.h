#pragma once

#include "surface/BuildSurface.h"
#include "surface/Plan.h"

// The tessellated surface as ordinary faces, made on the CPU.

namespace osgTessera::surface {

/// A point of a face.
struct Sample {
    std::uint32_t face; ///< numbered as in the file
    vec2 at;
    vec4 weights; ///< of the face's corners
};

/// One primitive's faces, cut up. Faces that shared vertices share samples.
struct Diced {
    std::vector<Sample> samples;
    std::vector<std::uint32_t> quads;
    std::vector<std::uint32_t> triangles;
    std::vector<std::uint32_t> outlinePairs;
};

/// Cuts every edge into `detail.level` segments, as the pipelines do. `region` may be null.
Diced dice(const SurfaceMesh& surface, std::size_t primitive, const PrimitiveInput& input, const Detail& detail,
           const RegionMask* region);

/// The least level, up to 64, that keeps to `detail.pixelError` when the mesh's diagonal spans `pixels`.
int uniformLevelFor(const SurfaceMesh& surface, const Detail& detail, float pixels);

struct Shape {
    std::vector<vec3> positions;
    std::vector<vec3> normals; ///< none if the primitive has none
};

/// Where each primitive's samples lie. `surface` may be a deformed twin of the one that was diced.
/// A displaced surface gets the normals of its new faces, smooth wherever the old ones were.
std::vector<Shape> placeSamples(const SurfaceMesh& surface, std::span<const PrimitiveInput> inputs,
                                std::span<const Diced> diced, const Detail& detail, const RegionMask* region);

} // namespace osgTessera::surface
