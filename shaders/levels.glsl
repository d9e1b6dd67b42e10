// Part of surface.glsl: the error rule. A line gets the fewest segments that keep it within the pixel error.

// Of the face in hand, in the rule's metric; see measureFace().
vec4 sideBends;
vec3 innerBends;
vec4 sideReaches; // the length of a unit of height along each side

PURE vec3 toMetric(vec3 point) {
    PRECISE vec3 result = rule.metric * point;
    return result;
}

PURE Curve toMetric(Curve curve) {
    return makeCurve(toMetric(curve.p0), toMetric(curve.p1), toMetric(curve.p2), toMetric(curve.p3));
}

PURE float reachOf(Relief relief) {
    PRECISE float reach = max(length(toMetric(relief.direction.p0)), length(toMetric(relief.direction.p3))) * rule.displacementScale;
    return reach;
}

PURE void measureFace() {
    Curve a = toMetric(sides[0]), b = toMetric(sides[1]), c = toMetric(sides[2]), d = toMetric(sides[3]);
    sideBends = vec4(curveBend(a), curveBend(b), curveBend(c), curveBend(d));
    innerBends = corners == 4 ? quadBends(a, b, c, d, hasHeights) : triangleBends(a, b, c);
    sideReaches = isDisplaced ? vec4(reachOf(reliefs[0]), reachOf(reliefs[1]), reachOf(reliefs[2]), reachOf(reliefs[3])) : vec4(0.0f);
}

// A grid of triangles strays from a bend by up to a sixth of it, where a line strays by an eighth.
PURE Errors combineErrors(float bend, Errors rough, float reach) {
    PRECISE vec4 curved = (bend / 6.0f) * vec4(1.0f, 0.25f, 0.0625f, 0.015625f);
    PRECISE vec4 coarse = curved + rough.coarse * reach;
    PRECISE vec4 fine = curved * 0.00390625f + rough.fine * reach;
    return makeErrors(coarse, fine);
}

PURE Errors larger(Errors a, Errors b) {
    return makeErrors(max(a.coarse, b.coarse), max(a.fine, b.fine));
}

// The error, in the rule's metric, that covers no more than the pixel error at this distance from the rule's eye.
PURE float toleranceAt(float distance) {
    // Where a tile's edges have different levels, the triangles that join them stray more than the grid's.
    const float margin = 1.3f;
    PRECISE float tolerance = rule.pixelError / margin / (rule.pixelScale.x + rule.pixelScale.y / max(distance - rule.slack, rule.nearest));
    return tolerance;
}

// Up to twice the highest level. Between the powers of two, the errors are taken to fall as a power.
PURE int levelFor(Errors errors, float tolerance) {
    PRECISE float level = sqrt(errors.coarse.x / tolerance);
    if (isDisplaced) {
        PRECISE vec4 coarse = log2(max(errors.coarse / tolerance, vec4(1e-6f)));
        PRECISE vec4 fine = log2(max(errors.fine / tolerance, vec4(1e-6f)));
        PRECISE vec4 first = coarse / max(coarse - vec4(coarse.y, coarse.z, coarse.w, fine.x), vec4(1e-4f));
        PRECISE vec4 second = fine / max(fine - vec4(fine.y, fine.z, fine.w, fine.w), vec4(1e-4f));
        level = exp2(dot(clamp(first, 0.0f, 1.0f) + clamp(second, 0.0f, 1.0f), vec4(1.0f)));
    }
    return level > 1.0f ? int(ceil(min(level, float(2 * highestLevel)))) : 1;
}

PURE vec2 toFraction(ivec2 point) {
    return vec2(point) * (1.0f / float(one));
}

// From each side of the face.
PURE ivec4 distancesFromSides(ivec2 point) {
    return corners == 4 ? ivec4(point.y, one - point.x, one - point.y, point.x)
                        : ivec4(point.y, one - point.x - point.y, point.x, one);
}

PURE vec4 excessOf(int part) {
    return vec4(reliefs[0].excess[part], reliefs[1].excess[part], reliefs[2].excess[part], reliefs[3].excess[part]);
}

// A line between two points of the face, whose places in the rule's metric are `from` and `to`. Returns its own
// level, the level that a grid beside it needs, how far the surface there can be from the line, and the
// tolerance.
// `isQuadSide`: that grid has square cells, whose errors along, across and diagonally add up.
PURE vec4 measureLine(ivec2 start, ivec2 end, vec3 from, vec3 to, bool isQuadSide) {
    vec2 step = toFraction(end - start);
    PRECISE float size = max(abs(step.x), abs(step.y));
    vec4 startAway = vec4(distancesFromSides(start));
    vec4 endAway = vec4(distancesFromSides(end));
    // 1 for the side of the face that the line lies on, if any.
    vec4 onSide = vec4(equal(startAway + endAway, vec4(0.0f)));
    bool isOnSide = greatest(onSide) > 0.0f;

    // Each weighs a bend by how much of the line runs in its direction.
    vec3 shares = corners == 4 ? vec3(step.x * step.x, step.y * step.y, isQuadSide ? 1.0f : 2.0f * abs(step.x * step.y))
                               : abs(vec3((step.x + step.y) * step.x, step.x * step.y, (step.x + step.y) * step.y));
    float innerBend = dot(shares, innerBends);
    PRECISE float sideBend = greatest(onSide * sideBends) * (size * size);
    PRECISE float sideReach = greatest(onSide * sideReaches);
    float innerReach = greatest(sideReaches);
    Errors innerRough = creaseErrors(0.0f);
    Errors sideRough = innerRough;
    if (isDisplaced) {
        if (hasHeights)
            innerRough = sideRough = heightErrors(uvAt(toFraction(start)), uvAt(toFraction(end)));
        // Across a seam, only the edge's stored roughness is known to both sides.
        vec4 isSeam = vec4(ivec4(reliefs[0].kind, reliefs[1].kind, reliefs[2].kind, reliefs[3].kind) & ivec4(edgeIsSeam));
        if (greatest(onSide * isSeam) > 0.0f)
            sideRough = creaseErrors(greatest(onSide * excessOf(2)) * size);
        sideBend += greatest(onSide * (excessOf(0) + excessOf(1))) * sideReach * (size * size);

        vec4 inBand = vec4(lessThan(min(startAway, endAway), vec4(rule.band * float(one))));
        innerRough = larger(innerRough, creaseErrors(greatest(inBand * excessOf(2)) * size));
        innerBend += (greatest(excessOf(0)) + greatest(inBand * excessOf(1))) * innerReach * (size * size);
    }
    float cells = isQuadSide ? 1.5f : 1.0f;
    Errors inner = combineErrors(cells * innerBend, innerRough, cells * innerReach);
    Errors own = inner;
    if (isOnSide)
        own = combineErrors(sideBend, sideRough, sideReach);

    // The balls on a tile's edges cover the tile, so measuring from the ball makes the edges answer for the inside.
    PRECISE float distance = length(0.5f * (from + to) - rule.eye) - 0.5f * length(to - from) - own.coarse.x;
    float tolerance = toleranceAt(distance);
    int level = rule.level > 0.0f ? int(rule.level) : levelFor(own, tolerance);
    int inside = rule.level > 0.0f ? level : max(level, levelFor(inner, tolerance));
    // A fixed side is never halved, so the tiles on it would get thinner without end. Lines that hug it stop that.
    vec4 fixedSides = vec4(isFixed(0), isFixed(1), isFixed(2), isFixed(3));
    if (rule.level == 0.0f && !isOnSide && greatest(fixedSides * vec4(lessThan(max(startAway, endAway), vec4(one / 32)))) > 0.0f)
        level = min(level, splitLevel);
    if (greatest(fixedSides * onSide) > 0.0f)
        level = 1;
    return vec4(level, inside, max(own.coarse.x, inner.coarse.x), tolerance);
}

PURE vec4 planeDistances(vec3 point) {
    return vec4(point, 1.0f) * rule.planes;
}

// Whether all of a tile that strays at most `stray` from its corners' plane faces away from the eye.
PURE bool facesAway(vec3 a, vec3 b, vec3 c, vec3 d, bool isQuad, float stray) {
    vec3 normal = isQuad ? 0.5f * cross(c - a, d - b) : cross(b - a, c - a);
    float longest = max(max(length(b - a), length(c - b)), max(length(d - c), length(a - d)));
    // A bend is six times its stray, and tilts the surface by at most its size over the tile's least width.
    float tilt = 7.0f * stray * longest / max(length(normal), 1e-30f);
    vec3 sight = 0.25f * (a + b + c + d) - rule.eye;
    return dot(unitOrZero(normal), sight) - 4.0f * stray - rule.slack > tilt * (length(sight) + longest + rule.slack);
}

// For the face in hand, once it has been measured.
PURE Dicing measureTile(Tile tile) {
    mat4x3 points = mat4x3(0.0f);
    for (int i = 0; i < corners; ++i) {
        vec3 point = toMetric(surfacePoint(toFraction(i == 0 ? tile.a : i == 1 ? tile.b : i == 2 ? tile.c : tile.d)));
        STORE(points, i, point)
    }
    vec3 a = points[0], b = points[1], c = points[2], d = points[3];

    mat4 lines = mat4(0.0f);
    for (int i = 0; i < corners; ++i) {
        bool isLast = i == 3 || (i == 2 && !tile.isQuad);
        vec4 line = measureLine(i == 0 ? tile.a : i == 1 ? tile.b : i == 2 ? tile.c : tile.d,
                                isLast ? tile.a : i == 0 ? tile.b : i == 1 ? tile.c : tile.d,
                                i == 0 ? a : i == 1 ? b : i == 2 ? c : d, isLast ? a : i == 0 ? b : i == 1 ? c : d, tile.isQuad);
        STORE(lines, i, line)
    }
    vec4 first = lines[0], second = lines[1], third = lines[2];
    vec4 fourth = tile.isQuad ? lines[3] : vec4(1.0f, 1.0f, 0.0f, 1.0f);

    Dicing dicing;
    dicing.edges = ivec4(first.x, second.x, third.x, fourth.x);
    vec2 inside = vec2(max(first.y, third.y), max(second.y, fourth.y));
    if (tile.isQuad && rule.level == 0.0f) {
        // Along a side with fewer segments than the grid, as at a pole, long cells feel the twist. Thinner rows help.
        vec2 rows = innerBends.z / (8.0f * vec2(min(second.x * second.w, fourth.x * fourth.w), min(first.x * first.w, third.x * third.w)));
        inside = clamp(ceil(rows), inside, 2.0f * inside - 1.0f);
    }
    dicing.inside = ivec2(tile.isQuad ? inside : vec2(max(inside.x, inside.y)));
    if ((faceFlags & faceIsUnmarked) != 0)
        dicing.inside = ivec2(1);
    float stray = greatest(vec4(first.z, second.z, third.z, fourth.z));
    // Easing into a region's border is no part of the errors.
    if (hasHeights && (faceFlags & 15) != 0)
        stray += abs(heights.factor) * greatest(sideReaches);
    vec4 farthestIn = max(max(planeDistances(a), planeDistances(b)), max(planeDistances(c), planeDistances(d)));
    dicing.isVisible = !(greatest(-farthestIn) > 2.0f * stray) &&
                       !(cullsBackFaces && !hasHeights && facesAway(a, b, c, d, tile.isQuad, stray));
    return dicing;
}
