// Outlines, drawn by the faces that they border. plugin/mesh/Outline.h defines the edge coordinates.

uniform vec4 tessera_outlineColor; // sRGB
uniform float tessera_outlineWidth;

// The distance in pixels to the nearest line on which a coordinate is zero.
float distanceToEdges(vec4 coordinates) {
    // Over w, a coordinate is linear on screen, so its gradient gives the exact distance at any slant.
    vec4 value = coordinates * gl_FragCoord.w;
    vec4 dx = dFdx(value);
    vec4 dy = dFdy(value);
    // The tiny terms put an unused channel, which is 0 over 0, far away.
    vec4 squared = (value * value + 1e-30) / (dx * dx + dy * dy + 1e-36);
    return sqrt(min(min(squared.x, squared.y), min(squared.z, squared.w)));
}

// How much of this pixel the outline hides.
float outlineOpacity(vec3 view) {
    float distance = distanceToEdges(inputs.edges);
#ifdef OUTLINE_DIAGONALS
    distance = min(distance, distanceToEdges(inputs.diagonals.xyxy));
#endif
#ifdef SILHOUETTES
    distance = min(distance, distanceToEdges(gl_FrontFacing ? inputs.frontSilhouettes : inputs.backSilhouettes));
#endif
#if defined(CONTOURS) && defined(NORMALS)
    // A curved surface turns away between its faces' edges. Near there, this square grows as the distance on screen.
    float slant = dot(unitOrZero(inputs.normal.xyz), view);
    float rate = length(vec2(dFdx(slant * slant), dFdy(slant * slant)));
    distance = min(distance, (slant * slant + 1e-30) / (rate + 1e-36));
#endif
    // The overlap of the line and a box one pixel wide.
    float coverage = clamp(0.5 * tessera_outlineWidth + 0.5 - distance, 0.0, min(tessera_outlineWidth, 1.0));
    return coverage * tessera_outlineColor.a;
}

vec4 addOutline(vec4 color, float opacity) {
    float alpha = mix(color.a, 1.0, opacity);
#ifdef ALPHA_BLEND
    opacity /= max(alpha, 1e-6);
#endif
    return vec4(mix(color.rgb, tessera_outlineColor.rgb, opacity), alpha);
}
