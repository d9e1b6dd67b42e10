// Places one tessellated vertex on the surface.

#include "common.glsl"
#include "vertex.glsl"
#include "corner.glsl"

#if CORNERS == 3
layout(triangles, equal_spacing, ccw) in;
#else
layout(quads, equal_spacing, ccw) in;
#endif

in Corner measured[];

out Attributes {
#include "attributes.glsl"
} outputs;

invariant gl_Position;

#define OUT outputs
#define OUT_POSITION gl_Position
#include "slots.glsl"

void main() {
    TAKE_CORNERS(measured);
    findMiddleNormals();
    emitVertex(surfaceVertex(corners == 3 ? gl_TessCoord.yz : gl_TessCoord.xy), measured[0].tag);
}
