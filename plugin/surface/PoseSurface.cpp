#include "surface/PoseSurface.h"

#include "surface/MeasureMeshlets.h"

namespace osgTessera::surface {
namespace {

void posePoints(const SurfaceMesh& rest, const SurfacePrimitive& primitive, Deformer deformer, SurfaceMesh& posed) {
    for (int vertex = 0; vertex < deformer.vertexCount; ++vertex) {
        const std::size_t first = (primitive.firstPoint + vertex) * rest.texelsPerPoint();
        const vec3 normal = rest.points[first + 1];
        const Deformer::Moved moved = deformer.deform(vertex, rest.points[first], normal, {});
        posed.points[first] = vec4(moved.position, 1);
        posed.points[first + 1] = vec4(unitOrZero(moved.normal), 0);
        if (rest.isDisplaced) {
            // It turns with the skin, and leans as morph targets make the normal lean.
            const vec3 direction = rest.points[first + 2];
            const vec3 lean = unitOrZero(moved.normal) - unitOrZero(moved.turn * normal);
            posed.points[first + 2] =
                vec4(unitOrZero(unitOrZero(moved.turn * direction) + lean) * length(direction), 0);
        }
    }
}

void poseVertices(const SurfaceMesh& posed, const SurfacePrimitive& rest, const PoseTable& pose,
                  SurfacePrimitive& primitive) {
    const auto slots = static_cast<std::size_t>(rest.layout.slots);
    for (std::size_t i = 0; i < rest.sourceVertices.size(); ++i) {
        const vec4* point = &posed.points[(rest.firstPoint + rest.sourceVertices[i]) * posed.texelsPerPoint()];
        vec4* vertex = &primitive.vertices[i * slots];
        vertex[0] = vec4(vec3(point[0]), vertex[0].w);
        vertex[1] = vec4(vertex[1].x, vec3(point[1]));
        if (const int slot = rest.layout.tangent / 4; slot != 0 && rest.deformation) {
            const vec4 tangent = rest.vertices[i * slots + slot];
            const auto source = static_cast<int>(rest.sourceVertices[i]);
            vertex[slot] = vec4(Deformer(*rest.deformation, pose).deform(source, {}, {}, tangent).tangent, tangent.w);
        }
    }
}

} // namespace

void poseSurface(const SurfaceMesh& rest, const PoseTable& pose, SurfaceMesh& posed) {
    for (const SurfacePrimitive& primitive : rest.primitives) {
        if (primitive.deformation)
            posePoints(rest, primitive, Deformer(*primitive.deformation, pose), posed);
    }
    // Points that move alike get the same bits, which is what keeps the surface closed.
    const std::size_t texels = rest.texelsPerPoint();
    for (std::size_t point = 0; point < rest.welded.size(); ++point) {
        for (std::size_t part = 0; part < texels; part += 2)
            posed.points[point * texels + part] = posed.points[rest.welded[point] * texels + part];
    }
    for (std::size_t i = 0; i < rest.primitives.size(); ++i)
        poseVertices(posed, rest.primitives[i], pose, posed.primitives[i]);
    measureMeshlets(posed);
    posed.faceTree = {};
    ++posed.revision;
}

} // namespace osgTessera::surface
