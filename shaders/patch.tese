// Places one tessellated vertex on the surface.

#include "common.glsl"
#include "surface.glsl"

#if CORNERS == 3
layout(triangles, equal_spacing, ccw) in;
#else
layout(quads, equal_spacing, ccw) in;
#endif

in Vertex {
#include "attributes.glsl"
} inputs[];

in vec3 firstControl[];
in vec4 secondControlAndLevel[];
#ifdef NORMALS
in vec3 middleNormal[];
#endif

out Vertex {
#include "attributes.glsl"
} outputs;

#ifdef OUTLINE
in vec4 cornerEdges[];
out vec4 edges;
#if CORNERS == 4
out vec2 diagonals;
#endif
#endif

#include "project.glsl"

#define EDGE(i) makeCurve(inputs[i].position, firstControl[i], secondControlAndLevel[i].xyz, inputs[(i + 1) % CORNERS].position)
#if CORNERS == 3
#define BLEND(member) (w.x * inputs[0].member + w.y * inputs[1].member + w.z * inputs[2].member)
#else
#define BLEND(member) (w.x * inputs[0].member + w.y * inputs[1].member + w.z * inputs[2].member + w.w * inputs[3].member)
#endif

void main() {
#if CORNERS == 3
    vec3 w = gl_TessCoord;
    emitPosition(trianglePoint(EDGE(0), EDGE(1), EDGE(2), w));
#ifdef NORMALS
    emitNormal(triangleNormal(mat3(inputs[0].normal, inputs[1].normal, inputs[2].normal),
                              mat3(middleNormal[0], middleNormal[1], middleNormal[2]), w));
#endif
#ifdef OUTLINE
    edges = mat3x4(cornerEdges[0], cornerEdges[1], cornerEdges[2]) * w;
#endif

#else
    vec2 at = gl_TessCoord.xy;
    vec4 w = quadWeights(at);
    emitPosition(quadPoint(EDGE(0), EDGE(1), EDGE(2), EDGE(3), at));
#ifdef NORMALS
    emitNormal(quadNormal(mat4x3(inputs[0].normal, inputs[1].normal, inputs[2].normal, inputs[3].normal),
                          mat4x3(middleNormal[0], middleNormal[1], middleNormal[2], middleNormal[3]), at));
#endif
#ifdef OUTLINE
    edges = cornerEdges[0] * vec4(at.y, 1.0 - at.x, 1.0 - at.y, at.x);
    diagonals = cornerEdges[1].xy * vec2(at.x - at.y, at.x + at.y - 1.0);
#endif
#endif

#ifdef TANGENTS
    emitTangent(BLEND(tangent));
#endif
#ifdef COLORS
    outputs.color = BLEND(color);
#endif
#if UV_SETS > 0
    for (int set = 0; set < UV_SETS; ++set)
        outputs.uv[set] = BLEND(uv[set]);
#endif
}
