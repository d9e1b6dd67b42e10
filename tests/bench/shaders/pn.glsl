// The baselines' surface: textbook PN triangles, or flat ones with a height map. They end in our own shading.

#include "common.glsl"
#include "curves.glsl"

uniform float baseline_density; // the one knob that is tuned
uniform vec3 baseline_eye;
uniform mat4 baseline_toClip;
uniform sampler2D baseline_heights;
uniform vec2 baseline_height; // factor, offset

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec4 color;
};

vec3 displace(vec3 position, vec3 normal, vec2 uv) {
#if TERRAIN
    position += normal * (textureLod(baseline_heights, uv, 0.0).r * baseline_height.x + baseline_height.y);
#endif
    return position;
}

Curve pnEdge(Vertex a, Vertex b) {
    vec3 chord = b.position - a.position;
    return makeCurve(a.position, a.position + (chord - dot(chord, a.normal) * a.normal) / 3.0,
                     b.position - (chord - dot(chord, b.normal) * b.normal) / 3.0, b.position);
}

vec3 pnNormal(Vertex a, Vertex b) {
    return edgeNormal(a.position, a.normal, b.position, b.normal, 1.0);
}

Vertex blend(Vertex a, Vertex b, Vertex c, vec3 w) {
    return Vertex(mat3(a.position, b.position, c.position) * w, mat3(a.normal, b.normal, c.normal) * w,
                  mat3x2(a.uv, b.uv, c.uv) * w, mat3x4(a.color, b.color, c.color) * w);
}

// A box around a flat triangle that holds its surface, against the sides of the view.
bool isOutsideView(vec3 a, vec3 b, vec3 c) {
    vec3 low = min(a, min(b, c)), high = max(a, max(b, c));
#if TERRAIN
    low.y += baseline_height.y;
    high.y += baseline_height.x + baseline_height.y;
#else
    float bulge = 0.1 * length(high - low);
    low -= bulge;
    high += bulge;
#endif
    mat4 rows = transpose(baseline_toClip);
    bool outside = false;
    for (int side = 0; side < 4; ++side) {
        vec4 plane = rows[3] + (side < 2 ? rows[side] : -rows[side - 2]);
        outside = outside || dot(plane, vec4(0.5 * (low + high), 1.0)) + dot(abs(plane.xyz), 0.5 * (high - low)) < 0.0;
    }
    return outside;
}

#ifdef EMITS
out Attributes {
#include "attributes.glsl"
} outputs;

#define VERTEX_PARAMETERS Vertex vertex
#define IN_POSITION vertex.position
#define IN_NORMAL vertex.normal
#define IN_COLOR vertex.color
#define IN_UV(set) vertex.uv
#define OUT outputs
#define OUT_POSITION gl_Position
#include "project.glsl"
#endif

#ifdef FETCHES
layout(std430, binding = 0) readonly buffer Vertices { vec4 vertices[]; };
layout(std430, binding = 1) readonly buffer Indices { uint indices[]; };

Vertex fetch(uint corner) {
    uint first = 3u * indices[corner];
    return Vertex(vertices[first].xyz, vertices[first + 1u].yzw, vec2(vertices[first].w, vertices[first + 1u].x), vertices[first + 2u]);
}

// Khoury's key: a leading 1, then a bit for each bisection. The columns are the corners' barycentric coordinates, with
// the hypotenuse between the last two.
mat3 decode(uint key) {
    mat3 tile = mat3(1.0);
    for (int bit = findMSB(key) - 1; bit >= 0; --bit) {
        vec3 middle = 0.5 * (tile[1] + tile[2]);
        tile = (key >> bit & 1u) == 0u ? mat3(middle, tile[0], tile[1]) : mat3(middle, tile[2], tile[0]);
    }
    return tile;
}
#endif
