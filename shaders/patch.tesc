// Culls a patch, or sets its levels.

#include "common.glsl"
#include "vertex.glsl"
#include "corner.glsl"

layout(vertices = CORNERS) out;

in Corner loaded[];
out Corner measured[];

void main() {
    TAKE_CORNERS(loaded);
    measureFace();
    Dicing dicing = capped(measureTile(wholeFace()));
    Corner corner = loaded[gl_InvocationID];
    corner.tag = viewTag(int(corner.tag), float(max(dicing.inside.x, dicing.inside.y)));
    measured[gl_InvocationID] = corner;

    // Mesa 22.3 draws nothing if a level is written through an index that is not constant.
    vec4 edges = dicing.isVisible ? vec4(dicing.edges) : vec4(0.0);
#if CORNERS == 3
    gl_TessLevelOuter[0] = edges.y;
    gl_TessLevelOuter[1] = edges.z;
    gl_TessLevelOuter[2] = edges.x;
#else
    gl_TessLevelOuter[0] = edges.w;
    gl_TessLevelOuter[1] = edges.x;
    gl_TessLevelOuter[2] = edges.y;
    gl_TessLevelOuter[3] = edges.z;
    gl_TessLevelInner[1] = float(dicing.inside.y);
#endif
    gl_TessLevelInner[0] = float(dicing.inside.x);
}
