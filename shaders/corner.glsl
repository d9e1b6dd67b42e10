// What the patch stages pass on for each corner. The including stage takes the face in hand with TAKE_CORNERS.

struct Corner {
    Curve side;
#if DISPLACED
    Relief relief;
#endif
    Vertex vertex;
    int flags;
    float tag;
};

void takeCorner(int slot, Corner corner) {
    sides[slot] = corner.side;
#if DISPLACED
    reliefs[slot] = corner.relief;
#endif
    cornerVertices[slot] = corner.vertex;
    faceFlags = corner.flags;
}

#define TAKE_CORNERS(from) takeCorner(0, from[0]), takeCorner(1, from[1]), takeCorner(2, from[2]), takeCorner(3, from[CORNERS - 1])
