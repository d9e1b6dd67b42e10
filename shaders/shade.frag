// Colours a pixel, in every pipeline.

#include "common.glsl"

in Attributes {
#include "attributes.glsl"
} inputs;

layout(location = 0) out vec4 fragmentColor;

uniform float tessera_alphaCutoff;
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

#include "color.glsl"
#ifdef CLASSIC
#include "classic.glsl"
#endif

void main() {
    READ_MAPS
    vec4 color = baseColor();
    vec3 view = towardsEye();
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

#if SHADES_VERTICES
    fragmentColor = vec4(side > 0.0 ? inputs.front.rgb : inputs.back.rgb, 1.0);
#else
    fragmentColor = vec4(screenColor(color.rgb, view, normal, plainNormal, side), 1.0);
#endif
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
