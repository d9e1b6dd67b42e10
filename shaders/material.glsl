// Turns a material's factors and maps into light. The assembler defines a *_MAP macro for each input with a
// texture.

uniform vec4 tessera_specular;   // a dielectric's F0, and its weight
uniform vec4 tessera_sheen;      // colour, roughness
uniform vec3 tessera_coat;       // factor, roughness, normal scale
uniform vec3 tessera_anisotropy; // direction, strength
uniform vec4 tessera_film;       // factor, index of refraction, least and greatest thickness

// Below these, a highlight is narrower than a pixel, or than a float can tell.
const float leastRoughness = 0.05;
const float leastSheenRoughness = 0.07;

#include "lighting.glsl"
#ifdef FILM
#include "film.glsl"
#endif
#ifdef TRANSMISSION
#include "transmission.glsl"
#endif

void readBase(inout Surface surface) {
    surface.metallic = tessera_surface.x;
    surface.roughness = tessera_surface.y;
    surface.dielectricF0 = tessera_specular.rgb;
    surface.specularWeight = tessera_specular.a;
#ifdef METALLIC_MAP
    surface.metallic *= METALLIC_MAP;
#endif
#ifdef ROUGHNESS_MAP
    surface.roughness *= ROUGHNESS_MAP;
#endif
#ifdef GLOSS_MAP
    surface.dielectricF0 *= GLOSS_MAP.rgb;
    surface.roughness = 1.0 - (1.0 - surface.roughness) * GLOSS_MAP.a;
#endif
#ifdef SPECULAR_MAP
    surface.specularWeight *= SPECULAR_MAP;
#endif
#ifdef SPECULAR_COLOR_MAP
    surface.dielectricF0 *= SPECULAR_COLOR_MAP;
#endif
    surface.metallic = clamp(surface.metallic, 0.0, 1.0);
    surface.roughness = clamp(surface.roughness, leastRoughness, 1.0);
    surface.dielectricF0 = min(surface.dielectricF0, 1.0);
}

void readSheen(inout Surface surface) {
    vec4 sheen = tessera_sheen;
#ifdef SHEEN_COLOR_MAP
    sheen.rgb *= SHEEN_COLOR_MAP;
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    sheen.a *= SHEEN_ROUGHNESS_MAP;
#endif
    surface.sheenColor = sheen.rgb;
    surface.sheenRoughness = clamp(sheen.a, leastSheenRoughness, 1.0);
}

// `normal` is that of the front, before the normal map; `side` is -1 on the back.
void readCoat(inout Surface surface, vec3 normal, float side) {
    vec2 coat = tessera_coat.xy;
#ifdef COAT_MAP
    coat.x *= COAT_MAP;
#endif
#ifdef COAT_ROUGHNESS_MAP
    coat.y *= COAT_ROUGHNESS_MAP;
#endif
#ifdef COAT_NORMAL_MAP
    normal = perturbNormal(normal, 2.0 * COAT_NORMAL_MAP - 1.0, tessera_coat.z, COAT_NORMAL_MAP_UV);
#endif
    surface.coat = min(coat.x, 1.0);
    surface.coatRoughness = clamp(coat.y, leastRoughness, 1.0);
    surface.coatNormal = normal * side;
}

#ifdef ANISOTROPY
void readAnisotropy(inout Surface surface, vec3 normal) {
    vec3 grain = tessera_anisotropy;
    vec2 uv = vec2(0.0);
#ifdef ANISOTROPY_MAP
    grain = vec3(mat2(grain.x, grain.y, -grain.y, grain.x) * (2.0 * ANISOTROPY_MAP.xy - 1.0), grain.z * ANISOTROPY_MAP.z);
    uv = ANISOTROPY_MAP_UV;
#endif
#ifdef NORMAL_MAP
    uv = NORMAL_MAP_UV;
#endif
    vec3 along = tangentFrame(normal, uv) * vec3(grain.xy, 0.0);
    surface.grain = unitOrZero(along - dot(along, surface.normal) * surface.normal);
    surface.anisotropy = min(grain.z, 1.0);
}
#endif

void readFilm(inout Surface surface) {
#ifdef FILM
    float thickness = tessera_film.w;
    surface.film = min(tessera_film.x, 1.0);
#ifdef FILM_MAP
    surface.film *= FILM_MAP;
#endif
#ifdef FILM_THICKNESS_MAP
    thickness = mix(tessera_film.z, thickness, FILM_THICKNESS_MAP);
#endif
    surface.film *= thickness > 0.0 ? 1.0 : 0.0;
    float cosine = clamp(dot(surface.normal, surface.view), 0.0, 1.0);
    surface.dielectricFilm = filmReflectance(surface.dielectricF0, tessera_film.y, thickness, cosine);
    surface.metalFilm = filmReflectance(surface.baseColor, tessera_film.y, thickness, cosine);
#endif
}

// `plainNormal` and `side` are as in readCoat(). `behind` is the light that comes through, which has been compressed
// already, and `bare` the share of the surface's own light that passes its coat.
vec3 shadeMaterial(vec3 color, vec3 view, vec3 normal, vec3 plainNormal, float side, out vec3 behind, out float bare) {
    Surface surface;
    surface.view = view;
    surface.normal = normal;
    surface.baseColor = color;
    readBase(surface);
    readSheen(surface);
    readFilm(surface);
    bare = 1.0;
#ifdef COAT
    readCoat(surface, plainNormal, side);
    bare -= coatReflectance(surface);
#endif
#ifdef ANISOTROPY
    readAnisotropy(surface, plainNormal);
#endif
    float occlusion = 1.0;
#ifdef OCCLUSION_MAP
    occlusion = mix(1.0, OCCLUSION_MAP, tessera_surface.w);
#endif
    vec3 light = vec3(0.0);
#ifdef TRANSMISSION
    surface.transmission = min(tessera_transmission.x, 1.0);
#ifdef TRANSMISSION_MAP
    surface.transmission *= TRANSMISSION_MAP;
#endif
    float thickness = 0.0;
#ifdef VOLUME
    thickness = tessera_transmission.z * inputs.scale.x;
#endif
#ifdef THICKNESS_MAP
    thickness *= THICKNESS_MAP;
#endif
    light = lightFromBehind(surface, inputs.position.xyz, thickness);
#endif
    vec3 own = shade(surface, inputs.position.xyz, occlusion, behind);
    behind *= light;
    return own;
}
