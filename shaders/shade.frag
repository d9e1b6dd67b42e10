// Turns a material's factors and maps into a pixel. The assembler defines a *_MAP macro for each input with a texture.

#include "common.glsl"

in Attributes {
#include "attributes.glsl"
} inputs;

layout(location = 0) out vec4 fragmentColor;

uniform vec4 tessera_baseColor;
uniform float tessera_alphaCutoff;
uniform vec3 tessera_emissive;
uniform vec4 tessera_surface;  // metallic, roughness, normal scale, occlusion strength
uniform vec4 tessera_specular; // a dielectric's F0, and its weight
uniform vec4 tessera_sheen;    // colour, roughness
MAP_UNIFORMS
#ifdef MESH_SHADER
uniform bool tessera_showSpare; // never set: it keeps the linker from removing that input
#endif

#ifdef OUTLINE
#include "outline.glsl"
#endif

#include "normal.glsl"
#include "views.glsl"

#if defined(CLASSIC)
#include "classic.glsl"
#elif defined(LIT)
#include "lighting.glsl"

// Below these, a highlight is narrower than a pixel, or than a float can tell.
const float leastRoughness = 0.05;
const float leastSheenRoughness = 0.07;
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
#ifdef NORMAL_MAP
    normal = perturbNormal(normal, decodeNormal(NORMAL_MAP), NORMAL_MAP_UV);
#endif
    normal *= side;

#if defined(LIT) && !defined(CLASSIC)
    Surface surface;
    surface.view = view;
    surface.normal = normal;
    surface.baseColor = color.rgb;
    surface.metallic = tessera_surface.x;
    surface.roughness = tessera_surface.y;
    surface.dielectricF0 = tessera_specular.rgb;
    surface.specularWeight = tessera_specular.a;
    surface.sheenColor = tessera_sheen.rgb;
    surface.sheenRoughness = tessera_sheen.a;
    float occlusion = 1.0;
#ifdef METALLIC_MAP
    surface.metallic *= METALLIC_MAP;
#endif
#ifdef ROUGHNESS_MAP
    surface.roughness *= ROUGHNESS_MAP;
#endif
#ifdef OCCLUSION_MAP
    occlusion = mix(1.0, OCCLUSION_MAP, tessera_surface.w);
#endif
#ifdef SPECULAR_MAP
    surface.specularWeight *= SPECULAR_MAP;
#endif
#ifdef SPECULAR_COLOR_MAP
    surface.dielectricF0 *= SPECULAR_COLOR_MAP;
#endif
#ifdef SHEEN_COLOR_MAP
    surface.sheenColor *= SHEEN_COLOR_MAP;
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    surface.sheenRoughness *= SHEEN_ROUGHNESS_MAP;
#endif
    surface.metallic = clamp(surface.metallic, 0.0, 1.0);
    surface.roughness = clamp(surface.roughness, leastRoughness, 1.0);
    surface.dielectricF0 = min(surface.dielectricF0, 1.0);
    surface.sheenRoughness = clamp(surface.sheenRoughness, leastSheenRoughness, 1.0);
    color.rgb = compressHighlights(shade(surface, inputs.position.xyz, occlusion), 0.8);
#endif

#ifdef EMISSIVE
    vec3 emissive = tessera_emissive;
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
    fragmentColor = addOutline(fragmentColor, outlineOpacity());
#endif
    // Last, because derivatives are undefined after it.
#ifdef ALPHA_MASK
    if (color.a < tessera_alphaCutoff)
        discard;
#endif
#ifdef MESH_SHADER
    if (tessera_showSpare)
        fragmentColor = inputs.spare;
#endif
}
