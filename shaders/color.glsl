// From a material and its normals to the colour on screen. The including stage has `inputs`.

uniform vec4 tessera_baseColor;
uniform vec3 tessera_emissive;
uniform vec4 tessera_surface; // metallic, roughness, normal scale, occlusion strength

vec3 towardsEye() {
    bool isOrthographic = gl_ProjectionMatrix[2][3] == 0.0;
    return isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-inputs.position.xyz);
}

vec4 baseColor() {
    vec4 color = tessera_baseColor;
#ifdef BASE_COLOR_MAP
    color *= BASE_COLOR_MAP;
#endif
#ifdef COLORS
    color *= inputs.color;
#endif
    return color;
}

#if defined(LIT) && !defined(CLASSIC)
#include "material.glsl"
#endif

// Leaves colours up to the knee as they are, and eases brighter ones towards white, keeping their hue.
vec3 compressHighlights(vec3 color, float knee) {
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float eased = 1.0 - (1.0 - knee) * (1.0 - knee) / max(peak + 1.0 - 2.0 * knee, 1e-6);
    return mix(vec3(eased), color * (eased / peak), 1.0 / (1.0 + 0.15 * (peak - eased)));
}

// OSG's windows are not sRGB framebuffers. The curve is a minimax fit, within 0.04 of a step of 8 bits, since pow() is
// a long series on a software driver.
vec3 encodeSrgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    vec3 root = sqrt(linear);
    vec3 curve = (((4.0718734 - 0.2862843 * root) * root + 1.4455086) * root - 0.0434847) / (1.0 + 4.1883087 * root);
    return mix(12.92 * linear, min(curve, 1.0), greaterThan(linear, vec3(0.0031308)));
}

// `plainNormal` and `side` are as in material.glsl.
vec3 screenColor(vec3 color, vec3 view, vec3 normal, vec3 plainNormal, float side) {
    float bare = 1.0;
#if defined(LIT) && !defined(CLASSIC)
    vec3 behind;
    color = compressHighlights(shadeMaterial(color, view, normal, plainNormal, side, behind, bare), 0.8);
#ifdef TRANSMISSION
    color += behind;
#endif
#endif
#ifdef EMISSIVE
    vec3 emissive = tessera_emissive * bare;
#ifdef EMISSIVE_MAP
    emissive *= EMISSIVE_MAP;
#endif
    color = compressHighlights(color + emissive, 1.0);
#endif
    return encodeSrgb(color);
}
