// Part of surface.glsl: heights, and how they are sealed where faces would disagree.
//
// One face's texture coordinates decide the height of each corner and edge. Every other face eases its own heights
// into those over a narrow band, so the surface is continuous, and its shading still uses its own coordinates.

PURE int wrapTexel(float texel, int size, int mode) {
    if (texel >= 0.0f && texel < float(size))
        return int(texel);
    float period = float(mode == 1 ? 2 * size : size);
    float repeated = texel - period * floor((texel + 0.5f) / period);
    float mirrored = min(repeated, period - 1.0f - repeated);
    return int(clamp(mode == 2 ? texel : mode == 1 ? mirrored : repeated, 0.0f, float(size - 1)));
}

PURE ivec2 wrapTexels(vec2 texel) {
    return ivec2(wrapTexel(texel.x, heights.size.x, heights.wrap.x), wrapTexel(texel.y, heights.size.y, heights.wrap.y));
}

// Filtered here, because a sampler's weights have only 8 bits, which shows as stairs under a near camera.
PURE float sampleHeight(vec2 uv) {
    PRECISE vec2 first = floor(uv);
    PRECISE vec2 t = uv - first;
    ivec2 low = wrapTexels(first);
    ivec2 high = wrapTexels(first + 1.0f);
    PRECISE float above = heightTexel(low) * (1.0f - t.x) + heightTexel(ivec2(high.x, low.y)) * t.x;
    PRECISE float below = heightTexel(ivec2(low.x, high.y)) * (1.0f - t.x) + heightTexel(high) * t.x;
    PRECISE float height = (above * (1.0f - t.y) + below * t.y) * heights.factor + heights.offset;
    return height;
}

// How far the mean of two unit normals falls short of unit length.
PURE vec3 normalBulge(vec3 start, vec3 end) {
    PRECISE vec3 bulge = unitOrZero(start + end) - 0.5f * (start + end);
    return bulge;
}

// Along an edge, the direction of displacement swings as the normals do, and keeps its length.
PURE Curve directionCurve(vec3 start, vec3 end, vec3 bulgeA, vec3 bulgeB) {
    PRECISE vec3 bulge = (bulgeA + bulgeB) * (2.0f / 3.0f);
    PRECISE vec3 first = start + (end - start) / 3.0f + bulge;
    PRECISE vec3 second = end + (start - end) / 3.0f + bulge;
    return makeCurve(start, first, second, end);
}

PURE Relief loadRelief(int corner, Curve direction) {
    vec4 cornerUvs = reliefTexel(3 * corner);
    vec4 excess = reliefTexel(3 * corner + 2);
    Relief relief;
    relief.direction = direction;
    relief.uv = vec2(cornerUvs.x, cornerUvs.y);
    relief.sharedUvs = reliefTexel(3 * corner + 1);
    relief.excess = vec3(excess);
    relief.kind = int(excess.w);
    relief.corner = relief.own = 0.0f;
    relief.ends = vec2(0.0f);
    if (hasHeights && hasSeams) {
        relief.own = sampleHeight(relief.uv);
        if ((relief.kind & cornerIsFlat) == 0)
            relief.corner = sampleHeight(vec2(cornerUvs.z, cornerUvs.w));
        if ((relief.kind & edgeIsFlat) == 0)
            relief.ends = vec2(sampleHeight(vec2(relief.sharedUvs.x, relief.sharedUvs.y)),
                               sampleHeight(vec2(relief.sharedUvs.z, relief.sharedUvs.w)));
    }
    return relief;
}

PURE vec2 uvAt(vec2 at) {
    vec4 w = cornerWeights(at);
    PRECISE vec2 uv = (reliefs[0].uv * w.x + reliefs[1].uv * w.y) + (reliefs[2].uv * w.z + reliefs[3].uv * w.w);
    return uv;
}

// 1 at no distance, easing to 0 across the band.
PURE float nearness(float distance) {
    PRECISE float x = max(1.0f - distance / rule.band, 0.0f);
    PRECISE float eased = x * x * (3.0f - 2.0f * x);
    return eased;
}

PURE float cornerShift(Relief corner, float weight) {
    return nearness(1.0f - weight) * (corner.corner - corner.own);
}

// At the point of an edge where its ends weigh `weights`: the height that all its faces use, and this face's own.
PURE vec2 edgeHeights(Relief start, Relief end, vec2 weights, bool isStraight) {
    PRECISE vec2 w = weights.x + weights.y == 1.0f ? weights : weights / max(weights.x + weights.y, 1e-20f);
    PRECISE vec2 uv = vec2(start.sharedUvs.x, start.sharedUvs.y) * w.x + vec2(start.sharedUvs.z, start.sharedUvs.w) * w.y;
    PRECISE float agreed = ((start.kind & edgeIsFlat) != 0 ? 0.0f : sampleHeight(uv)) +
                           (nearness(w.y) * (start.corner - start.ends.x) + nearness(w.x) * (end.corner - start.ends.y));
    PRECISE float straight = start.corner * w.x + end.corner * w.y;
    float own = sampleHeight(start.uv * w.x + end.uv * w.y) + cornerShift(start, w.x) + cornerShift(end, w.y);
    return vec2(isStraight || w.x == 0.0f || w.y == 0.0f ? straight : agreed, own);
}

PURE float heightAt(vec2 at) {
    float height = sampleHeight(uvAt(at));
    if (!hasSeams)
        return height;

    vec4 w = cornerWeights(at);
    vec4 away = corners == 4 ? vec4(at.y, 1.0f - at.x, 1.0f - at.y, at.x) : vec4(w.z, w.x, w.y, 1e9f);
    if (greatest(-away) <= -rule.band)
        return height;

    height += cornerShift(reliefs[0], w.x) + cornerShift(reliefs[1], w.y) + cornerShift(reliefs[2], w.z) +
              cornerShift(reliefs[3], w.w);
    vec2 a = edgeHeights(reliefs[0], reliefs[1], vec2(w.x, w.y), isFixed(0));
    vec2 b = edgeHeights(reliefs[1], reliefs[2], vec2(w.y, w.z), isFixed(1));
    vec2 c = corners == 4 ? edgeHeights(reliefs[2], reliefs[3], vec2(w.z, w.w), isFixed(2))
                          : edgeHeights(reliefs[2], reliefs[0], vec2(w.z, w.x), isFixed(2));
    vec2 d = corners == 4 ? edgeHeights(reliefs[3], reliefs[0], vec2(w.w, w.x), isFixed(3)) : vec2(0.0f);

    // Each edge's correction counts by inverse distance, so that on an edge no other's does.
    vec4 pull = 1.0f / max(away, vec4(1e-9f));
    vec4 near = vec4(nearness(away.x), nearness(away.y), nearness(away.z), nearness(away.w));
    height += dot(pull * near, vec4(a.x - a.y, b.x - b.y, c.x - c.y, d.x - d.y)) / dot(pull, vec4(1.0f));
    return away.x == 0.0f ? a.x : away.y == 0.0f ? b.x : away.z == 0.0f ? c.x : away.w == 0.0f ? d.x : height;
}

PURE Errors makeErrors(vec4 coarse, vec4 fine) {
    Errors errors;
    errors.coarse = coarse;
    errors.fine = fine;
    return errors;
}

// Errors that fall with the number of segments, as they do across a crease.
PURE Errors creaseErrors(float whole) {
    PRECISE vec4 coarse = whole * vec4(1.0f, 0.5f, 0.25f, 0.125f);
    return makeErrors(coarse, coarse * 0.0625f);
}

// How rough the map is around a line, in heights. plugin/image/HeightMap.h describes the table.
PURE Errors heightErrors(vec2 start, vec2 end) {
    PRECISE float span = length(end - start);
    PRECISE float octave = log2(max(span, 1.0f));
    int level = clamp(int(ceil(octave)) - 1, 2, 23);
    vec4 grid = roughnessTexel(level);
    PRECISE vec2 middle = floor(0.5f * (start + end));
    ivec2 texel = wrapTexels(middle);
    int cell = 4 * int(grid.x) + (texel.y >> level) * int(grid.y) + (texel.x >> level);
    PRECISE vec4 coarse = roughnessTexel(2 * cell) * abs(heights.factor);
    PRECISE vec4 fine = roughnessTexel(2 * cell + 1) * abs(heights.factor);

    // The table has spacings that are powers of two, and the line's length lies between two of them.
    PRECISE float t = clamp(float(level + 1) - octave, 0.0f, 1.0f);
    PRECISE vec4 nextCoarse = coarse * (1.0f - t) + vec4(coarse.y, coarse.z, coarse.w, fine.x) * t;
    PRECISE vec4 nextFine = fine * (1.0f - t) + vec4(fine.y, fine.z, fine.w, 0.5f * fine.w) * t;
    // Over a few texels, what is left is the creases between them.
    PRECISE float crease = span * max(coarse.w, max(span > 1.0f ? 0.5f * coarse.z : 0.0f, span > 2.0f ? 0.25f * coarse.y : 0.0f));
    Errors creases = creaseErrors(crease);
    return makeErrors(span < 4.0f ? creases.coarse : nextCoarse, span < 4.0f ? creases.fine : nextFine);
}
