// Part of surface.glsl: splitting a face into tiles, and dicing a tile into triangles.
//
// After Khoury, Dupuy and Riccio, "Adaptive GPU tessellation with compute shaders" (2019), a tile is a binary key, and
// its corners follow from the key by barycentric maps. Their tiles always halve the same edge, so neighbours match only
// under a rule of distance on a suitable mesh. Here a tile halves just those edges that ask for it, which closes any
// mesh under any rule.

PURE Tile makeTile(ivec2 a, ivec2 b, ivec2 c) {
    Tile tile;
    tile.a = a;
    tile.b = b;
    tile.c = tile.d = c;
    tile.isQuad = false;
    return tile;
}

PURE Tile wholeFace() {
    Tile tile = makeTile(ivec2(0), ivec2(one, 0), ivec2(corners == 4 ? one : 0, one));
    tile.d = ivec2(0, one);
    tile.isQuad = corners == 4;
    return tile;
}

// What splitting starts from: a triangle itself, or the two halves of a quad.
PURE Tile rootTile(int index) {
    Tile face = wholeFace();
    return index == 0 ? makeTile(face.a, face.b, face.c) : makeTile(face.a, face.c, face.d);
}

PURE ivec2 midpoint(ivec2 a, ivec2 b) {
    return (a + b) >> 1;
}

// Four bits of a key. 15 is the middle quarter; any other is 5 times a turn of the corners, plus one of five shapes.
PURE Tile childTile(Tile tile, int code) {
    int turn = code >= 10 ? 2 : code >= 5 ? 1 : 0;
    int shape = code - 5 * turn;
    ivec2 a = turn == 0 ? tile.a : turn == 1 ? tile.b : tile.c;
    ivec2 b = turn == 0 ? tile.b : turn == 1 ? tile.c : tile.a;
    ivec2 c = turn == 0 ? tile.c : turn == 1 ? tile.a : tile.b;
    ivec2 ab = midpoint(a, b), bc = midpoint(b, c), ca = midpoint(c, a);
    // 0: a ab ca   1: a ab c   2: ab b c   3: ab bc c   4: a ab bc   5: ab bc ca
    bool hasA = shape < 2 || shape == 4;
    return makeTile(hasA ? a : ab, hasA ? ab : shape == 2 ? b : bc, shape == 0 || shape == 5 ? ca : shape == 4 ? bc : c);
}

// The children that halve the chosen edges: their number, then their codes, four bits each.
PURE int childCodes(Tile tile, bvec3 halve) {
    int count = int(halve.x) + int(halve.y) + int(halve.z);
    if (count == 3)
        return 4 | 0xFA50 << 4;
    // Turn the first halved edge to the front, and the second after it.
    int turn = halve.x && !halve.z ? 0 : halve.y && !halve.x ? 1 : 2;
    int front = 5 * turn;
    int next = turn == 2 ? 0 : front + 5;
    if (count == 1)
        return 2 | (front + 1) << 4 | (front + 2) << 8;
    // A corner comes off, and the rest is cut along its shorter diagonal.
    Tile first = childTile(tile, front + 1);
    Tile other = childTile(tile, front + 4);
    bool isFirstShorter = length(toFraction(first.c - first.b)) <= length(toFraction(other.c - other.a));
    return 3 | next << 4 | (isFirstShorter ? front + 1 : front + 4) << 8 | (isFirstShorter ? front + 3 : next + 2) << 12;
}

PURE bvec3 edgesToHalve(Dicing dicing) {
    return greaterThan(ivec3(dicing.edges), ivec3(splitLevel));
}

PURE bool wantsSplit(Dicing dicing) {
    return any(greaterThan(dicing.edges, ivec4(splitLevel)));
}

// The level at which the whole face would have triangles of this size.
PURE float levelOnFace(Tile tile, Dicing dicing) {
    vec2 extent = toFraction(max(abs(tile.b - tile.a), abs(tile.d - tile.a)));
    return float(max(dicing.inside.x, dicing.inside.y)) / max(extent.x, extent.y);
}

PURE Dicing capped(Dicing dicing) {
    dicing.edges = min(dicing.edges, ivec4(highestLevel));
    dicing.inside = min(dicing.inside, ivec2(highestLevel));
    return dicing;
}

// Dicing lays a regular grid over a tile. Along an edge with fewer segments than the grid, runs of grid points merge,
// and the triangles between them vanish.

PURE int rescale(int step, int from, int to) {
    return int(float(step * to) / float(from) + 0.5f);
}

PURE int mergedStep(int step, int steps, int segments) {
    return rescale(rescale(step, steps, segments), segments, steps);
}

// The grid point that stands for `at`.
PURE ivec2 mergedPoint(Tile tile, Dicing dicing, ivec2 at) {
    ivec2 n = dicing.inside;
    bool onSlope = !tile.isQuad && at.x + at.y == n.x;
    bool onRow = at.y == 0 || (tile.isQuad && at.y == n.y);
    bool onColumn = at.x == 0 || at.x == n.x || onSlope;
    int x = mergedStep(at.x, n.x, at.y == 0 ? dicing.edges.x : dicing.edges.z);
    int y = mergedStep(at.y, n.y, at.x != 0 ? dicing.edges.y : tile.isQuad ? dicing.edges.w : dicing.edges.z);
    return onRow ? ivec2(x, at.y) : onColumn ? ivec2(onSlope ? n.x - y : at.x, y) : at;
}

// Measured from the nearer end, so that it is the same from either.
PURE vec2 edgePoint(ivec2 start, ivec2 end, int step, int segments) {
    bool isPastMiddle = 2 * step > segments;
    ivec2 near = isPastMiddle ? end : start;
    PRECISE vec2 offset = vec2((isPastMiddle ? start : end) - near) * (float(isPastMiddle ? segments - step : step) / float(segments));
    return toFraction(2 * step == segments ? midpoint(start, end) : near + ivec2(offset));
}

// Where on the face a grid point lies.
PURE vec2 gridPoint(Tile tile, Dicing dicing, ivec2 at) {
    ivec2 n = dicing.inside;
    bool onFirst = at.y == 0;
    bool onTop = tile.isQuad && at.y == n.y;
    bool onRow = onFirst || onTop;
    bool onLast = at.x == 0;
    int segments = onFirst ? dicing.edges.x : onTop ? dicing.edges.z : !onLast ? dicing.edges.y : tile.isQuad ? dicing.edges.w : dicing.edges.z;
    vec2 onEdge = edgePoint(onFirst ? tile.a : onTop ? tile.d : onLast ? tile.a : tile.b,
                            onFirst ? tile.b : onTop ? tile.c : onLast ? tile.d : tile.c,
                            onRow ? rescale(at.x, n.x, segments) : rescale(at.y, n.y, segments), segments);
    vec2 share = vec2(at) / vec2(n);
    vec2 inside = toFraction(tile.a) + toFraction(tile.b - tile.a) * share.x + toFraction(tile.d - tile.a) * share.y;
    return onRow || onLast || at.x + (tile.isQuad ? 0 : at.y) == n.x ? onEdge : inside;
}

PURE int gridIndex(Tile tile, Dicing dicing, ivec2 at) {
    return at.y * (dicing.inside.x + 1) + at.x - (tile.isQuad ? 0 : at.y * (at.y - 1) >> 1);
}

PURE int vertexCount(Tile tile, Dicing dicing) {
    return gridIndex(tile, dicing, ivec2(tile.isQuad ? dicing.inside.x : 0, dicing.inside.y)) + 1;
}

PURE int triangleCount(Tile tile, Dicing dicing) {
    ivec2 n = dicing.inside;
    int border = dicing.edges.x + dicing.edges.y + dicing.edges.z + (tile.isQuad ? dicing.edges.w : 0);
    return border - 2 + (tile.isQuad ? 2 * (n.x - 1) * (n.y - 1) : (n.x - 1) * (n.x - 2));
}

// One of a cell's two triangles, given its corners anticlockwise. A quad's diagonals rise, and a triangle's fall.
PURE uvec3 cellTriangle(Tile tile, int triangle, uvec4 corner) {
    return triangle == 0 ? uvec3(corner.x, corner.y, tile.isQuad ? corner.z : corner.w)
                         : uvec3(tile.isQuad ? corner.x : corner.y, corner.z, corner.w);
}

PURE bool hasTriangle(Tile tile, Dicing dicing, ivec2 cell, int triangle) {
    return tile.isQuad || cell.x + cell.y + triangle < dicing.inside.x;
}
