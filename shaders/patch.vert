// Loads one corner of a patch, and the edge that leaves it.

#include "common.glsl"
#include "vertex.glsl"
#include "corner.glsl"

uniform int tessera_meshlet;

out Corner loaded;

void main() {
    int face = gl_VertexID / corners;
    int corner = gl_VertexID - face * corners;
    faceFlags = regionFlags(face);
    loadSide(face, corner, 0);
    loaded.side = sides[0];
#if DISPLACED
    loaded.relief = reliefs[0];
#endif
    loaded.vertex = loadCorner(face, corner);
    loaded.flags = faceFlags;
    loaded.tag = float(tessera_meshlet);
}
