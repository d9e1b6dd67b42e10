// Projects vertex arrays: a drawable's own, or those that tessellation made.

#include "common.glsl"

out Attributes {
#include "attributes.glsl"
} outputs;

invariant gl_Position;

in vec4 tessera_tangent;
in vec4 tessera_edges;
in vec4 tessera_marks;

#define VERTEX_PARAMETERS
#define IN_POSITION gl_Vertex.xyz
#define IN_NORMAL gl_Normal
#define IN_TANGENT tessera_tangent
#define IN_COLOR gl_Color
#define IN_UV(set) IN_UV##set
#define IN_UV0 gl_MultiTexCoord0.xy
#define IN_UV1 gl_MultiTexCoord1.xy
#define IN_UV2 gl_MultiTexCoord2.xy
#define IN_UV3 gl_MultiTexCoord3.xy
#define IN_UV4 gl_MultiTexCoord4.xy
#define IN_EDGES tessera_edges
#define IN_MARKS tessera_marks
#define IN_TAG tessera_marks.z
#define OUT outputs
#define OUT_POSITION gl_Position

#include "project.glsl"

void main() {
    emitVertex();
}
