// The surface, defined once: every pipeline includes this as GLSL, and plugin/surface/Evaluator.h includes it as C++.
// Whoever includes it has included curves.glsl and rule.glsl, and supplies what tables.glsl does.
//
// The edge rule: an edge's curve, displacement and level come only from data that its faces share, in expressions
// that give the same bits from either end. That is what keeps the surface closed.

// The face in hand. A triangle's corners are at (0,0), (1,0) and (0,1), and its fourth side is unused.
Curve sides[4];
Relief reliefs[4];
int faceFlags;

// Large steps are loops, since a compiler inlines each call, and its time grows faster than the code. This is
// `array[i] = v` for them, with constant indices, which keep the array in registers. A triangle's third is its
// fourth too.
#define STORE(array, i, v) { if (i == 0) array[0] = v; if (i == 1) array[1] = v; if (i == 2) array[2] = v; if (i >= 2) array[3] = v; }

PURE vec4 cornerWeights(vec2 at) {
    PRECISE float first = (1.0f - at.x) - at.y;
    return corners == 4 ? quadWeights(at) : vec4(first, at.x, at.y, 0.0f);
}

PURE vec3 patchPoint(Curve a, Curve b, Curve c, Curve d, vec2 at) {
    return corners == 4 ? quadPoint(a, b, c, d, at) : trianglePoint(a, b, c, vec3(cornerWeights(at)));
}

PURE bool bordersRegion(int side) {
    return (faceFlags >> side & 1) != 0;
}

// An edge that stays one straight segment: at a region's border, or collapsed, as at a pole.
PURE bool isFixed(int side) {
    return bordersRegion(side) || sides[side].p0 == sides[side].p3;
}

#include "displacement.glsl"

// A point's texels: position, normal and, where the mesh is displaced, direction.
PURE vec3 pointPart(uint point, int part) {
    return vec3(pointTexel(int(point) * (isDisplaced ? 3 : 2) + part));
}

// `ends` are the vertices that shape the edge: two at its start, and two at its end.
PURE Curve loadCurve(uvec4 ends, int side) {
    return edgeCurve(pointPart(ends.x, 0), pointPart(ends.x, 1), pointPart(ends.y, 1), pointPart(ends.z, 0),
                     pointPart(ends.z, 1), pointPart(ends.w, 1), bordersRegion(side) ? 0.0f : rule.curvature);
}

PURE Curve loadDirection(uvec4 ends) {
    return directionCurve(pointPart(ends.x, 2), pointPart(ends.z, 2),
                          normalBulge(pointPart(ends.x, 1), pointPart(ends.z, 1)),
                          normalBulge(pointPart(ends.y, 1), pointPart(ends.w, 1)));
}

PURE void loadSide(int face, int side, int slot) {
    uvec4 ends = sideTexel(face * corners + side);
    Curve curve = loadCurve(ends, side);
    STORE(sides, slot, curve)
    if (isDisplaced) {
        Relief relief = loadRelief(face * corners + side, loadDirection(ends));
        STORE(reliefs, slot, relief)
    }
}

PURE void loadFace(int face) {
    faceFlags = regionFlags(face);
    for (int side = 0; side < corners; ++side)
        loadSide(face, side, side);
}

PURE vec3 surfacePoint(vec2 at) {
    PRECISE vec3 point = patchPoint(sides[0], sides[1], sides[2], sides[3], at);
    if (hasHeights)
        point += patchPoint(reliefs[0].direction, reliefs[1].direction, reliefs[2].direction, reliefs[3].direction, at) *
                 (heightAt(at) * rule.displacementScale);
    return point;
}

#include "levels.glsl"
#include "tiles.glsl"
