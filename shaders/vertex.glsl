// A vertex of the surface with all its attributes, laid out as plugin/surface/VertexLayout.h says.

#include "tables.glsl"

uniform samplerBuffer tessera_vertices;
uniform usamplerBuffer tessera_corners;
uniform int tessera_view;

struct Vertex {
    vec4 slot[SLOTS]; // position and u; v and normal; then the rest
};

Vertex cornerVertices[4];
vec3 middleNormals[4];

Vertex loadCorner(int face, int corner) {
    int first = SLOTS * int(texelFetch(tessera_corners, face * corners + corner).r);
    Vertex vertex;
    for (int i = 0; i < SLOTS; ++i)
        vertex.slot[i] = texelFetch(tessera_vertices, first + i);
    return vertex;
}

#define NORMAL_OF(i) cornerVertices[i].slot[1].yzw
#define MIDDLE_NORMAL(i) edgeNormal(sides[i].p0, NORMAL_OF(i), sides[i].p3, NORMAL_OF((i + 1) % corners), rule.curvature)

// Once the face and its corners are in hand.
void findMiddleNormals() {
    middleNormals = vec3[](MIDDLE_NORMAL(0), MIDDLE_NORMAL(1), MIDDLE_NORMAL(2), MIDDLE_NORMAL(3));
}

void loadCorners(int face) {
    cornerVertices = Vertex[](loadCorner(face, 0), loadCorner(face, 1), loadCorner(face, 2), loadCorner(face, corners - 1));
    findMiddleNormals();
}

Vertex surfaceVertex(vec2 at) {
    vec4 w = cornerWeights(at);
    Vertex vertex;
    for (int i = 0; i < SLOTS; ++i) {
        vertex.slot[i] = cornerVertices[0].slot[i] * w.x + cornerVertices[1].slot[i] * w.y + cornerVertices[2].slot[i] * w.z;
        if (corners == 4)
            vertex.slot[i] += cornerVertices[3].slot[i] * w.w;
    }
    vertex.slot[0].xyz = surfacePoint(at);
    vertex.slot[1].yzw = corners == 4 ? quadNormal(mat4x3(NORMAL_OF(0), NORMAL_OF(1), NORMAL_OF(2), NORMAL_OF(3)),
                                                   mat4x3(middleNormals[0], middleNormals[1], middleNormals[2], middleNormals[3]), at)
                                      : triangleNormal(mat3(NORMAL_OF(0), NORMAL_OF(1), NORMAL_OF(2)),
                                                       mat3(middleNormals[0], middleNormals[1], middleNormals[2]), w.xyz);
    return vertex;
}

// What views.glsl colours by, in the order of render::View. `level` is 0 on the plain path.
float viewTag(int meshlet, float level) {
    return tessera_view == 1 ? float(meshlet) : level;
}
