// Each invocation derives one edge's curve and level; the first then culls the patch and sets its levels.

#include "common.glsl"
#include "surface.glsl"

layout(vertices = CORNERS) out;

uniform samplerBuffer tessera_vertices; // position, normal
uniform usamplerBuffer tessera_patches; // each edge's sides, then the outline if there is one
uniform int tessera_texelsPerPatch;
uniform int tessera_firstPatch;
uniform vec3 tessera_detail; // uniform level or 0, pixel error, curvature
uniform vec2 tessera_pixelScale;

in Vertex {
#include "attributes.glsl"
} inputs[];

out Vertex {
#include "attributes.glsl"
} outputs[];

out vec3 firstControl[];
out vec4 secondControlAndLevel[];
#ifdef NORMALS
out vec3 middleNormal[];
#endif
#ifdef OUTLINE
out vec4 cornerEdges[];
#endif

vec3 positionAt(uint vertex) {
    return texelFetch(tessera_vertices, 2 * int(vertex)).xyz;
}

vec3 normalAt(uint vertex) {
    return texelFetch(tessera_vertices, 2 * int(vertex) + 1).xyz;
}

vec3 toEye(vec3 point) {
    precise vec3 eye = (gl_ModelViewMatrix * vec4(point, 1.0)).xyz;
    return eye;
}

Curve toEye(Curve curve) {
    return makeCurve(toEye(curve.p0), toEye(curve.p1), toEye(curve.p2), toEye(curve.p3));
}

float levelOf(float bend, float distance) {
    return tessera_detail.x > 0.0 ? tessera_detail.x
                                  : levelFor(bend, pixelsPerUnit(tessera_pixelScale, distance), tessera_detail.y);
}

bool isOutsideView(Box box) {
    mat4 rows = transpose(gl_ModelViewProjectionMatrix);
    vec4 center = vec4(0.5 * (box.high + box.low), 1.0);
    vec3 extent = 0.5 * (box.high - box.low);
    bool outside = false;
    for (int side = 0; side < 4; ++side) {
        vec4 plane = rows[3] + (side < 2 ? rows[side] : -rows[side - 2]);
        outside = outside || dot(plane, center) + dot(abs(plane.xyz), extent) < 0.0;
    }
    return outside;
}

float distanceTo(Box box) {
    return length(0.5 * (box.high + box.low)) - 0.5 * length(box.high - box.low);
}

#define EDGE(i) makeCurve(outputs[i].position, firstControl[i], secondControlAndLevel[i].xyz, outputs[(i + 1) % CORNERS].position)
#define LEVEL(i) secondControlAndLevel[i].w

// Mesa 22.3 draws nothing if a level is written through an index that is not constant.
void setLevels() {
    Curve a = EDGE(0), b = EDGE(1), c = EDGE(2);
#if CORNERS == 3
    float visible = isOutsideView(triangleBox(a, b, c)) ? 0.0 : 1.0;
    a = toEye(a), b = toEye(b), c = toEye(c);
    gl_TessLevelOuter[0] = visible * LEVEL(1);
    gl_TessLevelOuter[1] = visible * LEVEL(2);
    gl_TessLevelOuter[2] = visible * LEVEL(0);
    gl_TessLevelInner[0] = levelOf(triangleBend(a, b, c), distanceTo(triangleBox(a, b, c)));
#else
    Curve d = EDGE(3);
    float visible = isOutsideView(quadBox(a, b, c, d)) ? 0.0 : 1.0;
    a = toEye(a), b = toEye(b), c = toEye(c), d = toEye(d);
    gl_TessLevelOuter[0] = visible * LEVEL(3);
    gl_TessLevelOuter[1] = visible * LEVEL(0);
    gl_TessLevelOuter[2] = visible * LEVEL(1);
    gl_TessLevelOuter[3] = visible * LEVEL(2);
    vec2 bend = quadBend(a, b, c, d);
    float distance = distanceTo(quadBox(a, b, c, d));
    gl_TessLevelInner[0] = levelOf(bend.x, distance);
    gl_TessLevelInner[1] = levelOf(bend.y, distance);
#endif
}

void main() {
    int record = (tessera_firstPatch + gl_PrimitiveID) * tessera_texelsPerPatch;
    uvec4 sides = texelFetch(tessera_patches, record + gl_InvocationID);
    Curve curve = edgeCurve(positionAt(sides.x), normalAt(sides.x), normalAt(sides.y), positionAt(sides.z),
                            normalAt(sides.z), normalAt(sides.w), tessera_detail.z);
    Curve eye = toEye(curve);

    outputs[gl_InvocationID].position = curve.p0;
    firstControl[gl_InvocationID] = curve.p1;
    secondControlAndLevel[gl_InvocationID] = vec4(curve.p2, levelOf(curveBend(eye), curveDistance(eye)));
#ifdef NORMALS
    outputs[gl_InvocationID].normal = inputs[gl_InvocationID].normal;
    middleNormal[gl_InvocationID] = edgeNormal(curve.p0, inputs[gl_InvocationID].normal, curve.p3,
                                               inputs[(gl_InvocationID + 1) % CORNERS].normal, tessera_detail.z);
#endif
#ifdef TANGENTS
    outputs[gl_InvocationID].tangent = inputs[gl_InvocationID].tangent;
#endif
#ifdef COLORS
    outputs[gl_InvocationID].color = inputs[gl_InvocationID].color;
#endif
#if UV_SETS > 0
    outputs[gl_InvocationID].uv = inputs[gl_InvocationID].uv;
#endif
#ifdef OUTLINE
    cornerEdges[gl_InvocationID] = unpackUnorm4x8(texelFetch(tessera_patches, record + CORNERS)[gl_InvocationID]);
#endif

    barrier();
    if (gl_InvocationID == 0)
        setLevels();
}
