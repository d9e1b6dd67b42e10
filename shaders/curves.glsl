// PN curves, triangles and quads as pure functions. Both GLSL and C++, like surface.glsl, which puts them to use.
//
// Triangles: Vlachos, Peters, Boyd and Mitchell, "Curved PN triangles" (2001).
// Quads: the same edges, as in Peters, "PN-quads" (2008), around a Coons interior, which keeps a cylinder's side straight.

// A cubic Bezier curve. A face's edges run from each corner to the next.
struct Curve {
    vec3 p0, p1, p2, p3;
};

struct Box {
    vec3 low, high;
};

// Edges

// The control point next to `from`, given the unit normals of the two sides there.
PURE vec3 controlPoint(vec3 from, vec3 to, vec3 normalA, vec3 normalB, float curvature) {
    PRECISE vec3 chord = to - from;
    // A smooth edge leaves in the tangent plane.
    PRECISE vec3 tangent = chord - 0.5f * (dot(chord, normalA) * normalA + dot(chord, normalB) * normalB);
    // A crease leaves along the line where the two tangent planes meet: a cube's edge stays straight, and a cylinder's
    // rim goes round within its cap. That line means nothing if the planes are nearly one, or if it runs across the edge.
    if (normalA != normalB) {
        PRECISE vec3 meeting = cross(normalA, normalB);
        PRECISE vec3 direction = unitOrZero(meeting);
        PRECISE float crease = smoothstep(0.01f, 0.05f, length(meeting)) *
                               smoothstep(0.25f, 0.45f, abs(dot(direction, unitOrZero(chord))));
        tangent = mix(tangent, dot(chord, direction) * direction, crease);
    }

    // A face with no normals is flat, and so holds its edges straight.
    float weight = dot(normalA, normalA) * dot(normalB, normalB) > 0.5f ? curvature : 0.0f;
    PRECISE vec3 point = from + mix(chord, tangent, weight) / 3.0f;
    return point;
}

PURE Curve makeCurve(vec3 p0, vec3 p1, vec3 p2, vec3 p3) {
    Curve curve;
    curve.p0 = p0;
    curve.p1 = p1;
    curve.p2 = p2;
    curve.p3 = p3;
    return curve;
}

PURE Curve edgeCurve(vec3 start, vec3 startA, vec3 startB, vec3 end, vec3 endA, vec3 endB, float curvature) {
    return makeCurve(start, controlPoint(start, end, startA, startB, curvature),
                     controlPoint(end, start, endA, endB, curvature), end);
}

// `s` and `t` weigh the start and the end, and add up to 1.
PURE vec3 curvePoint(Curve curve, float s, float t) {
    PRECISE float both = 3.0f * (s * t);
    PRECISE vec3 point = (curve.p0 * (s * s * s) + curve.p3 * (t * t * t)) + (curve.p1 * (both * s) + curve.p2 * (both * t));
    return point;
}

// The middle control normal: the mean of the two, mirrored in the plane across the edge, so that it can follow an
// inflection.
PURE vec3 edgeNormal(vec3 start, vec3 startNormal, vec3 end, vec3 endNormal, float curvature) {
    vec3 along = unitOrZero(end - start);
    vec3 sum = startNormal + endNormal;
    return mix(0.5f * sum, unitOrZero(sum - 2.0f * dot(along, sum) * along), curvature);
}

// Triangles, at barycentric `w`: the weights of the corners where a, b and c start.

PURE vec3 triangleCenter(Curve a, Curve b, Curve c) {
    return (a.p1 + a.p2 + b.p1 + b.p2 + c.p1 + c.p2) / 4.0f - (a.p0 + b.p0 + c.p0) / 6.0f;
}

PURE vec3 trianglePoint(Curve a, Curve b, Curve c, vec3 w) {
    // The three curves hold the cubic's edge terms, and each corner's term twice.
    PRECISE vec3 onA = curvePoint(a, w.x, w.y);
    PRECISE vec3 onB = curvePoint(b, w.y, w.z);
    PRECISE vec3 onC = curvePoint(c, w.z, w.x);
    vec3 cubes = w * w * w;
    vec3 inside = onA + onB + onC - (a.p0 * cubes.x + b.p0 * cubes.y + c.p0 * cubes.z) +
                  triangleCenter(a, b, c) * (6.0f * w.x * w.y * w.z);
    return w.z == 0.0f ? onA : w.x == 0.0f ? onB : w.y == 0.0f ? onC : inside;
}

// `corner` and `middle` hold the normals at each edge's start and middle.
PURE vec3 triangleNormal(mat3 corner, mat3 middle, vec3 w) {
    return corner * (w * w) + middle * (2.0f * w * vec3(w.y, w.z, w.x));
}

// Quads, at `at` in the unit square: a runs along v = 0, b along u = 1, and c and d run back.

PURE vec4 quadWeights(vec2 at) {
    vec2 rest = 1.0f - at;
    return vec4(rest.x * rest.y, at.x * rest.y, at.x * at.y, rest.x * at.y);
}

// Fills a square from its sides' values, in line with `at`, and from its corners'.
PURE vec3 coons(mat4x3 side, mat4x3 corner, vec2 at) {
    return side * vec4(1.0f - at.y, at.x, at.y, 1.0f - at.x) - corner * quadWeights(at);
}

PURE vec3 quadPoint(Curve a, Curve b, Curve c, Curve d, vec2 at) {
    PRECISE vec2 rest = 1.0f - at;
    PRECISE vec3 onA = curvePoint(a, rest.x, at.x);
    PRECISE vec3 onB = curvePoint(b, rest.y, at.y);
    PRECISE vec3 onC = curvePoint(c, at.x, rest.x);
    PRECISE vec3 onD = curvePoint(d, at.y, rest.y);
    vec3 inside = coons(mat4x3(onA, onB, onC, onD), mat4x3(a.p0, b.p0, c.p0, d.p0), at);
    return at.y == 0.0f ? onA : at.x == 1.0f ? onB : at.y == 1.0f ? onC : at.x == 0.0f ? onD : inside;
}

PURE vec3 quadratic(vec3 start, vec3 middle, vec3 end, float t) {
    return mix(mix(start, middle, t), mix(middle, end, t), t);
}

PURE vec3 quadNormal(mat4x3 corner, mat4x3 middle, vec2 at) {
    return coons(mat4x3(quadratic(corner[0], middle[0], corner[1], at.x), quadratic(corner[1], middle[1], corner[2], at.y),
                        quadratic(corner[3], middle[2], corner[2], at.x), quadratic(corner[0], middle[3], corner[3], at.y)),
                 corner, at);
}

// Bounds: the box of the control points.

PURE Box grow(Box box, vec3 point) {
    box.low = min(box.low, point);
    box.high = max(box.high, point);
    return box;
}

PURE Box grow(Box box, Curve curve) {
    return grow(grow(grow(box, curve.p0), curve.p1), curve.p2);
}

PURE Box boxOf(vec3 point) {
    Box box;
    box.low = point;
    box.high = point;
    return box;
}

PURE Box triangleBox(Curve a, Curve b, Curve c) {
    return grow(grow(grow(boxOf(triangleCenter(a, b, c)), a), b), c);
}

// The interior control point at the corner where `a` starts.
PURE vec3 quadInterior(Curve a, Curve b, Curve c, Curve d) {
    return coons(mat4x3(a.p1, b.p1, c.p2, d.p2), mat4x3(a.p0, b.p0, c.p0, d.p0), vec2(1.0f / 3.0f));
}

PURE Box quadBox(Curve a, Curve b, Curve c, Curve d) {
    Box box = grow(grow(grow(grow(boxOf(quadInterior(a, b, c, d)), a), b), c), d);
    return grow(grow(grow(box, quadInterior(b, c, d, a)), quadInterior(c, d, a, b)), quadInterior(d, a, b, c));
}

// Bends. A "bend" bounds a second derivative: n equal segments stray at most bend / (8 n^2) from the curve.

PURE float secondDifference(vec3 p0, vec3 p1, vec3 p2) {
    PRECISE float size = 6.0f * length((p0 + p2) - 2.0f * p1);
    return size;
}

PURE float curveBend(Curve curve) {
    return max(secondDifference(curve.p0, curve.p1, curve.p2), secondDifference(curve.p1, curve.p2, curve.p3));
}

// Anywhere on the face, in the direction of each edge.
PURE vec3 triangleBends(Curve a, Curve b, Curve c) {
    vec3 center = triangleCenter(a, b, c);
    return vec3(max(curveBend(a), secondDifference(c.p2, center, b.p1)),
                max(curveBend(b), secondDifference(a.p2, center, c.p1)),
                max(curveBend(c), secondDifference(b.p2, center, a.p1)));
}

// How fast the tangent at the start of `a` turns along `d`, which arrives there.
PURE vec3 quadTwist(Curve a, Curve b, Curve c, Curve d) {
    return 9.0f * (quadInterior(a, b, c, d) - a.p1 - d.p2 + a.p0);
}

// Along u, along v, and the twist.
PURE vec3 quadBends(Curve a, Curve b, Curve c, Curve d, bool isDisplaced) {
    mat4x3 twists = mat4x3(quadTwist(a, b, c, d), quadTwist(b, c, d, a), quadTwist(c, d, a, b), quadTwist(d, a, b, c));
    vec3 normal = unitOrZero(cross(unitOrZero(c.p0 - a.p0), unitOrZero(d.p0 - b.p0)));
    vec3 bends = vec3(max(curveBend(a), curveBend(c)), max(curveBend(b), curveBend(d)), greatest(abs(normal * twists)));
    // Within a face's plane, a twist only slides its texture. That must not happen as levels change, but a flat face's
    // level never does.
    if (isDisplaced || greatest(bends) > 0.002f * length(c.p0 - a.p0))
        bends.z = greatest(vec4(length(twists[0]), length(twists[1]), length(twists[2]), length(twists[3])));
    return bends;
}
