// Colours a pixel, in every pipeline.

#include "common.glsl"

in Attributes {
#include "attributes.glsl"
} inputs;

layout(location = 0) out vec4 fragmentColor;

uniform vec4 tessera_baseColor;
uniform float tessera_alphaCutoff;
uniform vec3 tessera_emissive;
uniform vec4 tessera_surface; // metallic, roughness, normal scale, occlusion strength
MAP_UNIFORMS
#ifdef MESH_SHADER
uniform bool tessera_showSpare; // never set: it keeps the linker from removing that input
#endif

#ifdef OUTLINE
#include "outline.glsl"
#endif

#include "atmosphere.glsl"
#include "normal.glsl"
#include "views.glsl"

#if defined(CLASSIC)
#include "classic.glsl"
#elif defined(LIT)
#include "material.glsl"
#endif

// Leaves colours up to the knee as they are, and eases brighter ones towards white, keeping their hue.
vec3 compressHighlights(vec3 color, float knee) {
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float eased = 1.0 - (1.0 - knee) * (1.0 - knee) / max(peak + 1.0 - 2.0 * knee, 1e-6);
    return mix(vec3(eased), color * (eased / peak), 1.0 / (1.0 + 0.15 * (peak - eased)));
}

// OSG's windows are not sRGB framebuffers.
vec3 encodeSrgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

void main() {
    READ_MAPS
    vec4 color = tessera_baseColor;
#ifdef BASE_COLOR_MAP
    color *= BASE_COLOR_MAP;
#endif
#ifdef COLORS
    color *= inputs.color;
#endif

    bool isOrthographic = gl_ProjectionMatrix[2][3] == 0.0;
    vec3 view = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-inputs.position.xyz);
    vec3 seen = seenNormal(view);
    float side = facing(seen);
    vec3 normal = smoothNormal(side * seen, view);
#ifdef SLOPE_MAP
    normal = displaceNormal(normal, SLOPE_MAP, SLOPE_MAP_UV);
#endif
    vec3 plainNormal = normal;
#ifdef NORMAL_MAP
    normal = perturbNormal(normal, decodeNormal(NORMAL_MAP), tessera_surface.z, NORMAL_MAP_UV);
#endif
    normal *= side;

    float bare = 1.0;
#if defined(LIT) && !defined(CLASSIC)
    vec3 behind;
    color.rgb = compressHighlights(shadeMaterial(color.rgb, view, normal, plainNormal, side, behind, bare), 0.8);
#ifdef TRANSMISSION
    color.rgb += behind;
#endif
#endif

#ifdef EMISSIVE
    vec3 emissive = tessera_emissive * bare;
#ifdef EMISSIVE_MAP
    emissive *= EMISSIVE_MAP;
#endif
    color.rgb = compressHighlights(color.rgb + emissive, 1.0);
#endif

    fragmentColor = vec4(encodeSrgb(color.rgb), 1.0);
#ifdef CLASSIC
    fragmentColor = shadeClassic(inputs.position.xyz, normal);
#ifdef BASE_COLOR_MAP
    fragmentColor *= BASE_COLOR_MAP;
#endif
#endif
#ifdef VIEW
    fragmentColor.rgb = viewColor(normal, view);
#endif
#ifdef ALPHA_BLEND
    fragmentColor.a = color.a;
#endif
#ifdef OUTLINE
    fragmentColor = addOutline(fragmentColor, outlineOpacity(view));
#endif
    fragmentColor.rgb = addFog(fragmentColor.rgb, inputs.position.xyz);
    // Last, because derivatives are undefined after it.
#ifdef ALPHA_MASK
    if (color.a < tessera_alphaCutoff)
        discard;
#endif
#ifdef MESH_SHADER
    if (isClipped(inputs.position.xyz))
        discard;
    if (tessera_showSpare)
        fragmentColor = inputs.spare;
#endif
}
