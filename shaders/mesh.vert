// Projects vertex arrays: a drawable's own, or those that tessellation made.

#include "common.glsl"

out Attributes {
#include "attributes.glsl"
} outputs;

invariant gl_Position;

in vec4 tessera_tangent;
in vec4 tessera_edges;
in vec4 tessera_marks;

#ifdef INFLUENCE_SETS
uniform samplerBuffer tessera_influences, tessera_offsets, tessera_pose;
uniform ivec2 tessera_poseSize;
const int influenceSets = INFLUENCE_SETS;
const int targetParts = TARGET_PARTS;
#define vertexCount tessera_poseSize.x
#define activeTargets tessera_poseSize.y
#define influenceTexel(index) texelFetch(tessera_influences, index)
#define offsetTexel(index) texelFetch(tessera_offsets, index)
#define poseTexel(index) texelFetch(tessera_pose, index)
#include "deform.glsl"
#endif

// Instances, and the nodes of a batch, each have the three rows of a matrix in a table.
#if defined(INSTANCED) || BATCH
uniform samplerBuffer tessera_places;
uniform int tessera_firstPlace;
#endif

vec3 placedPosition, placedNormal, neighborNormal;
vec4 placedTangent;

void place() {
    placedPosition = gl_Vertex.xyz;
    placedNormal = gl_Normal;
    placedTangent = tessera_tangent;
    neighborNormal = tessera_marks.xyz;
#ifdef INFLUENCE_SETS
    Moved moved = deform(gl_VertexID, placedPosition, placedNormal, placedTangent.xyz);
    placedPosition = moved.position;
    placedNormal = moved.normal;
    placedTangent.xyz = moved.tangent;
    neighborNormal = moved.turn * neighborNormal;
#endif
#if defined(INSTANCED) || BATCH
    int first = 3 * (tessera_firstPlace + gl_InstanceID + BATCH * int(tessera_marks.x));
    mat3x4 rows = mat3x4(texelFetch(tessera_places, first), texelFetch(tessera_places, first + 1), texelFetch(tessera_places, first + 2));
    mat3 turn = normalMatrixOf(transpose(mat3(rows)));
    placedPosition = vec4(placedPosition, 1.0) * rows;
    placedNormal = turn * placedNormal;
    placedTangent = vec4(vec4(placedTangent.xyz, 0.0) * rows, placedTangent.w * sign(determinant(mat3(rows))));
    neighborNormal = turn * neighborNormal;
#endif
}

// A batch's matrices lead straight to eye space.
#if BATCH
#define MODEL_VIEW mat4(1.0)
#define MODEL_VIEW_PROJECTION gl_ProjectionMatrix
#define NORMAL_MATRIX mat3(1.0)
#endif

#define VERTEX_PARAMETERS
#define IN_POSITION placedPosition
#define IN_NORMAL placedNormal
#define IN_TANGENT placedTangent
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

#if SHADES_VERTICES
#define inputs outputs
#include "color.glsl"
#endif

void main() {
    place();
    emitVertex();
#if SHADES_VERTICES
    vec3 view = towardsEye();
    vec3 normal = normalize(outputs.normal.xyz + 1e-6 * view);
    outputs.front = vec4(screenColor(baseColor().rgb, view, normal, normal, 1.0), 1.0);
#ifdef DOUBLE_SIDED
    outputs.back = vec4(screenColor(baseColor().rgb, view, -normal, normal, -1.0), 1.0);
#endif
#endif
#ifdef SILHOUETTES
    // Triangles share no vertices here. Each corner has the normal of the face beyond the opposite edge, and how far it
    // lies from that face's plane. Its coordinate stays at zero, which draws nothing, unless just one of the two faces
    // the eye.
    vec3 onNeighbor = (MODEL_VIEW * vec4(placedPosition - unitOrZero(neighborNormal) * tessera_marks.w, 1.0)).xyz;
    float facing = dot(NORMAL_MATRIX * neighborNormal, gl_ProjectionMatrix[2][3] == 0.0 ? vec3(0.0, 0.0, 1.0) : -onNeighbor);
    vec4 corner = vec4(equal(ivec4(gl_VertexID % 3), ivec4(0, 1, 2, 3)));
    outputs.frontSilhouettes = neighborNormal != vec3(0.0) && facing <= 0.0 ? corner : vec4(0.0);
    outputs.backSilhouettes = facing > 0.0 ? corner : vec4(0.0);
#endif
}
