// The BRDF of the glTF 2.0 specification (appendix B), with the layers of the material extensions.
// Each lobe is multiplied by pi, so that a white surface facing a light reflects the light's colour.

struct Surface {
    vec3 normal;
    vec3 view; // towards the eye
    vec3 baseColor;
    float metallic;
    float roughness;
    vec3 dielectricF0; // before specularWeight
    float specularWeight;
    vec3 sheenColor;
    float sheenRoughness;
    float coat;
    float coatRoughness;
    vec3 coatNormal;
    float anisotropy;
    vec3 grain; // the direction in which it is rougher
    float film;
    vec3 dielectricFilm, metalFilm; // reflectances
    float transmission;
};

vec3 byMetalness(Surface surface, vec3 dielectric, vec3 metal) {
#if defined(DIELECTRIC)
    return dielectric;
#elif defined(METAL)
    return metal;
#else
    return mix(dielectric, metal, surface.metallic);
#endif
}

float schlickWeight(float cosine) {
    float x = 1.0 - cosine;
    return x * x * x * x * x;
}

// The GGX distribution times the height-correlated Smith visibility.
float ggxLobe(float alpha, float normalHalf, float normalLight, float normalView) {
    float a2 = alpha * alpha;
    float d = normalHalf * normalHalf * (a2 - 1.0) + 1.0;
    float v = normalLight * sqrt(mix(normalView * normalView, 1.0, a2)) +
              normalView * sqrt(mix(normalLight * normalLight, 1.0, a2));
    return 0.5 * a2 / (d * d * v);
}

// Likewise, with another alpha along each of the first two axes of the vectors' frame.
float ggxLobe(vec2 alpha, vec3 halfway, vec3 toLight, vec3 view) {
    vec3 stretched = vec3(halfway.xy / alpha, halfway.z);
    float d = dot(stretched, stretched);
    float v = toLight.z * length(vec3(alpha * view.xy, view.z)) + view.z * length(vec3(alpha * toLight.xy, toLight.z));
    return 0.5 / max(alpha.x * alpha.y * d * d * v, 1e-12);
}

// What the GGX lobe reflects of uniform light is F0 x + F90 y. The fit is from Karis, "Physically based shading on
// mobile" (2014).
vec2 ggxAlbedo(float roughness, float normalView) {
    float gloss = 1.0 - roughness;
    float edge = min(gloss * gloss, exp2(-9.28 * normalView)) * gloss + 0.0425 - 0.0275 * roughness;
    return vec2(1.04 - 0.572 * roughness - 1.04 * edge, 0.022 * roughness - 0.04 + 1.04 * edge);
}

// The "Charlie" distribution times Ashikhmin's visibility.
float sheenLobe(float roughness, float normalHalf, float normalLight, float normalView) {
    float power = 1.0 / (roughness * roughness);
    float sine2 = max(1.0 - normalHalf * normalHalf, 1e-6);
    return (2.0 + power) * pow(sine2, 0.5 * power) / (8.0 * (normalLight + normalView - normalLight * normalView));
}

// A least-squares fit to the integral of sheenLobe.
float sheenAlbedo(float roughness, float normalView) {
    float grazing = -0.005 - 1.100 * roughness + 0.187 / roughness;
    float falloff = -1.013 - 1.694 / roughness + 0.901 * roughness - 0.059 * normalView;
    return min(exp2(grazing + falloff * normalView), 1.0);
}

float coatReflectance(Surface surface) {
    return surface.coat * mix(0.04, 1.0, schlickWeight(clamp(dot(surface.coatNormal, surface.view), 0.0, 1.0)));
}

// Lays the film over what a dielectric and a metal would reflect without it.
void addFilm(Surface surface, inout vec3 dielectric, inout vec3 metal) {
#ifdef FILM
    dielectric = mix(dielectric, surface.dielectricFilm, surface.film);
    metal = mix(metal, surface.metalFilm, surface.film);
#endif
}

// What a dielectric scatters of the light that it does not reflect.
vec3 diffuseColor(Surface surface) {
#ifdef TRANSMISSION
    return surface.baseColor * (1.0 - surface.transmission);
#else
    return surface.baseColor;
#endif
}

// The share of a light's colour that reaches the eye.
vec3 reflectLight(Surface surface, vec3 toLight) {
    vec3 halfway = unitOrZero(toLight + surface.view);
    float normalLight = clamp(dot(surface.normal, toLight), 0.0, 1.0);
    float normalView = clamp(dot(surface.normal, surface.view), 1e-4, 1.0);
    float normalHalf = clamp(dot(surface.normal, halfway), 0.0, 1.0);
    float weight = schlickWeight(clamp(dot(surface.view, halfway), 0.0, 1.0));

    float alpha = surface.roughness * surface.roughness;
#ifdef ANISOTROPY
    mat2x3 axes = mat2x3(surface.grain, cross(surface.normal, surface.grain));
    float lobe = ggxLobe(vec2(mix(alpha, 1.0, surface.anisotropy * surface.anisotropy), alpha), vec3(halfway * axes, normalHalf),
                         vec3(toLight * axes, normalLight), vec3(surface.view * axes, normalView));
#else
    float lobe = ggxLobe(alpha, normalHalf, normalLight, normalView);
#endif
    vec3 fresnel = surface.specularWeight * mix(surface.dielectricF0, vec3(1.0), weight);
    vec3 metalFresnel = mix(surface.baseColor, vec3(1.0), weight);
    addFilm(surface, fresnel, metalFresnel);
    vec3 color = byMetalness(surface, (1.0 - greatest(fresnel)) * diffuseColor(surface) + fresnel * lobe, metalFresnel * lobe);
#ifdef SHEEN
    color = color * (1.0 - greatest(surface.sheenColor) * sheenAlbedo(surface.sheenRoughness, normalView)) +
            surface.sheenColor * sheenLobe(surface.sheenRoughness, normalHalf, normalLight, normalView);
#endif
    color *= normalLight;
#ifdef COAT
    vec3 cosines = clamp(surface.coatNormal * mat3(halfway, toLight, surface.view), vec3(0.0, 0.0, 1e-4), vec3(1.0));
    float coatLobe = ggxLobe(surface.coatRoughness * surface.coatRoughness, cosines.x, cosines.y, cosines.z);
    color = mix(color, vec3(coatLobe * cosines.y), coatReflectance(surface));
#endif
    return color;
}

// Of the layers under the coat. `blurred` is the light around the mirror direction, and `diffuse` the cosine-weighted
// mean around the normal. `passed` is the share of the light from behind that comes through.
vec3 reflectSurroundings(Surface surface, vec3 blurred, vec3 diffuse, out vec3 passed) {
    float normalView = clamp(dot(surface.normal, surface.view), 0.0, 1.0);
    vec2 albedo = ggxAlbedo(surface.roughness, normalView);
    vec3 gloss = surface.specularWeight * max(surface.dielectricF0 * albedo.x + albedo.y, 0.0);
    // Light that bounces more than once between a rough metal's facets comes out diffuse (Fdez-Aguera 2019).
    vec3 once = max(surface.baseColor * albedo.x + albedo.y, 0.0);
    vec3 again = (1.0 - albedo.x - albedo.y) * mix(surface.baseColor, vec3(1.0), 1.0 / 21.0);
    addFilm(surface, gloss, once);
    vec3 dielectric = (1.0 - greatest(gloss)) * diffuseColor(surface) * diffuse + gloss * blurred;
    vec3 color = byMetalness(surface, dielectric, once * (blurred + diffuse * again / (1.0 - again)));
    passed = byMetalness(surface, (1.0 - greatest(gloss)) * (surface.baseColor - diffuseColor(surface)), vec3(0.0));
#ifdef SHEEN
    float sheen = sheenAlbedo(surface.sheenRoughness, normalView);
    color = color * (1.0 - greatest(surface.sheenColor) * sheen) + surface.sheenColor * sheen * diffuse;
#endif
    return color;
}
