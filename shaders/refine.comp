// The compute pipeline. In pass 0, each group takes a meshlet and each invocation a face; in later passes, each
// invocation takes a tile that the pass before left. A tile is culled, split, or diced into the vertex and index buffers.

#include "common.glsl"
#include "vertex.glsl"

layout(local_size_x = GROUP_SIZE) in;

struct Pass {
    uint groups, y, z; // an indirect dispatch
    uint tiles;
};

// plugin/pipeline/Refinement.cpp mirrors this.
layout(std430, binding = 0) buffer Counters {
    uint refinedDraw[5]; // indirect draws
    uint wholeDraw[5];
    uint usedVertices;
    uint hasOverflowed;
    Pass passes[];
};
// A meshlet's first face, face count and number; or a tile's key (two words), face, and meshlet and root.
layout(std430, binding = 1) readonly buffer Work { uvec4 work[]; };
layout(std430, binding = 2) writeonly buffer NextWork { uvec4 nextWork[]; };
layout(std430, binding = 3) writeonly buffer Vertices { vec4 vertices[]; };
layout(std430, binding = 4) writeonly buffer Indices { uint indices[]; };

uniform int tessera_pass; // -1 to finish
uniform int tessera_lastPass;
uniform int tessera_firstGroup;
uniform uvec3 tessera_capacity; // vertices, indices, tiles
uniform bool tessera_isFixed;   // every face has the same size, and so its own place
uniform uint tessera_wholeIndices;

// Returns the first of `count` places in the next pass, or ~0.
uint reserveTiles(uint count) {
    uint first = atomicAdd(passes[tessera_pass + 1].tiles, count);
    if (first + count > tessera_capacity.z) {
        hasOverflowed = 1u;
        return ~0u;
    }
    atomicMax(passes[tessera_pass + 1].groups, (first + count + GROUP_SIZE - 1u) / GROUP_SIZE);
    return first;
}

Tile decode(uvec4 key) {
    Tile tile = rootTile(int(key.w & 1u));
    for (int depth = 0; depth < tessera_pass - 1; ++depth)
        tile = childTile(tile, int((depth < 8 ? key.x : key.y) >> 4 * (depth & 7) & 15u));
    return tile;
}

// Pass 0 halves no edge, and only hands the face on as root tiles. So the faces on an edge reach each of its halves in
// the same pass, and the last pass, which splits nothing, leaves no crack.
void split(uvec4 key, Tile tile, Dicing dicing) {
    int codes = tessera_pass == 0 ? corners - 2 : childCodes(tile, edgesToHalve(dicing));
    uint count = uint(codes & 15);
    uint first = reserveTiles(count);
    int depth = tessera_pass - 1;
    for (uint child = 0u; child < count && first != ~0u; ++child) {
        uint bits = uint(codes >> 4u + 4u * child & 15) << 4 * (depth & 7);
        nextWork[first + child] = key | (depth < 0 ? uvec4(0, 0, 0, child) : depth < 8 ? uvec4(bits, 0, 0, 0) : uvec4(0, bits, 0, 0));
    }
}

ivec2 nextInRows(ivec2 at, int lastColumn) {
    return at.x < lastColumn ? ivec2(at.x + 1, at.y) : ivec2(0, at.y + 1);
}

void dice(int face, Tile tile, Dicing dicing, float tag) {
    uint vertexTotal = uint(vertexCount(tile, dicing));
    Dicing full = dicing;
    full.edges = tessera_isFixed ? ivec4(dicing.inside.x) : dicing.edges;
    uint indexTotal = 3u * uint(triangleCount(tile, full));
    uint firstVertex = uint(face) * vertexTotal;
    uint index = uint(face) * indexTotal;
    if (!tessera_isFixed) {
        firstVertex = atomicAdd(usedVertices, vertexTotal);
        index = atomicAdd(refinedDraw[0], indexTotal);
    }
    if (firstVertex + vertexTotal > tessera_capacity.x || index + indexTotal > tessera_capacity.y) {
        hasOverflowed = 1u;
        return;
    }

    uint endIndex = index + indexTotal;
    loadCorners(face);
    ivec2 n = dicing.inside;
    int slope = tile.isQuad ? 0 : 1;
    uint slot = firstVertex * (SLOTS + TAGGED);
    for (ivec2 at = ivec2(0); at.y <= n.y; at = nextInRows(at, n.x - slope * at.y)) {
        Vertex vertex = surfaceVertex(gridPoint(tile, dicing, at));
        for (int i = 0; i < SLOTS; ++i)
            vertices[slot++] = vertex.slot[i];
#if TAGGED
        vertices[slot++] = vec4(0.0, 0.0, tag, 0.0);
#endif
    }

#define POINT(offset) (firstVertex + uint(gridIndex(tile, dicing, mergedPoint(tile, dicing, cell + offset))))
    for (ivec2 cell = ivec2(0); cell.y < n.y; cell = nextInRows(cell, n.x - 1 - slope * cell.y)) {
        uint origin = POINT(ivec2(0, 0)), right = POINT(ivec2(1, 0)), up = POINT(ivec2(0, 1)), far = POINT(ivec2(1, 1));
        for (int triangle = 0; triangle < 2; ++triangle) {
            uvec3 points = cellTriangle(tile, triangle, uvec4(origin, right, far, up));
            if (hasTriangle(tile, dicing, cell, triangle) && all(notEqual(points, points.yzx))) {
                indices[index++] = points.x;
                indices[index++] = points.y;
                indices[index++] = points.z;
            }
        }
    }
    // In a fixed place, a face with a collapsed edge leaves some room, which triangles with no area fill.
    while (index < endIndex)
        indices[index++] = firstVertex;
}

// If the buffers were too small, the faces are drawn whole, and never with holes.
void finish() {
    if (gl_LocalInvocationIndex == 0u && hasOverflowed != 0u) {
        refinedDraw[1] = 0u;
        wholeDraw[0] = tessera_wholeIndices;
    }
}

void main() {
    uint item = tessera_pass == 0 ? gl_WorkGroupID.x + uint(tessera_firstGroup) : gl_GlobalInvocationID.x;
    if (tessera_pass < 0)
        finish();
    if (tessera_pass < 0 || hasOverflowed != 0u || (tessera_pass > 0 && item >= passes[tessera_pass].tiles))
        return;
    uvec4 key = work[item];
    if (tessera_pass == 0) {
        if (gl_LocalInvocationIndex >= key.y)
            return;
        key = uvec4(0, 0, key.x + gl_LocalInvocationIndex, key.z << 1);
    }

    int face = int(key.z);
    loadFace(face);
    measureFace();
    Tile tile = wholeFace();
    if (tessera_pass > 0)
        tile = decode(key);
    Dicing dicing = measureTile(tile);
    if (!dicing.isVisible && !tessera_isFixed)
        return;
    if (tessera_pass < tessera_lastPass && wantsSplit(dicing)) {
        split(key, tile, dicing);
    } else {
        dicing = capped(dicing);
        dice(face, tile, dicing, viewTag(int(key.w >> 1), levelOnFace(tile, dicing)));
    }
}
