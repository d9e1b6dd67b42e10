// Projects a plain mesh's vertices, or hands a patch's corners on as they are.

#include "common.glsl"

out Vertex {
#include "attributes.glsl"
} outputs;

#ifdef TANGENTS
in vec4 tessera_tangent;
#endif

#if CORNERS == 0
#include "project.glsl"
#ifdef OUTLINE
in vec4 tessera_edges;
out vec4 edges;
#endif
#else
#define emitPosition(value) outputs.position = value
#define emitNormal(value) outputs.normal = unitOrZero(value)
#define emitTangent(value) outputs.tangent = value
#endif

void main() {
    emitPosition(gl_Vertex.xyz);
#ifdef NORMALS
    emitNormal(gl_Normal);
#endif
#ifdef TANGENTS
    emitTangent(tessera_tangent);
#endif
#ifdef COLORS
    outputs.color = gl_Color;
#endif
#if UV_SETS > 0
    outputs.uv = UV_INPUTS;
#endif
#if CORNERS == 0 && defined(OUTLINE)
    edges = tessera_edges;
#endif
}
