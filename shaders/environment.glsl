// The light from all around, with Z up.

#if ENVIRONMENT
// plugin/image/Panorama.h describes these.
uniform sampler2D tessera_panorama;
uniform vec3 tessera_aboveHarmonics[9];

vec3 environmentBlurred(vec3 direction, float roughness) {
    vec2 angles = vec2(atan(-direction.y, direction.x + 1e-12), asin(clamp(direction.z, -1.0, 1.0)));
    return textureLod(tessera_panorama, 0.5 + angles * vec2(0.15915494, 0.31830989), 5.0 * roughness).rgb;
}

vec3 environmentDiffuse(vec3 n) {
#define TERMS(i) mat3(tessera_aboveHarmonics[i], tessera_aboveHarmonics[i + 1], tessera_aboveHarmonics[i + 2])
    return max(TERMS(0) * n + TERMS(3) * (n * n.yzx) + TERMS(6) * vec3(1.0, 3.0 * n.z * n.z - 1.0, n.x * n.x - n.y * n.y), 0.0);
}
#else
// The built-in surroundings: a sky over a dark floor, and three soft boxes. They are formulas, so they take no texture
// unit and no set-up, and blur in closed form.
const vec3 floorColor = vec3(0.13, 0.12, 0.11);
const vec3 skyColor = vec3(0.34, 0.36, 0.40);
// Key, rim, and a low fill that gives upright metal something to mirror.
const mat3 boxDirections = mat3(-0.5, -0.5, 0.7071, 0.86, 0.37, 0.35, 0.58, -0.62, -0.5284);
const vec3 boxBrightness = vec3(4.0, 2.0, 1.4);
const float boxSharpness = 24.0; // of a spherical Gaussian

// What a GGX lobe around `direction` sees. A lobe is close to a spherical Gaussian of sharpness 1 / (2 alpha^2), and
// blurring one Gaussian by another adds their inverse sharpnesses.
vec3 environmentBlurred(vec3 direction, float roughness) {
    float alpha = roughness * roughness;
    float spread = min(2.0 * alpha * alpha, 0.45);
    float sharpness = 1.0 / (1.0 / boxSharpness + spread);
    float boxes = dot(boxBrightness, exp(sharpness * (direction * boxDirections - 1.0))) * sharpness / boxSharpness;
    float horizon = min(0.04 + 2.0 * alpha, 1.3);
    return mix(floorColor, skyColor, smoothstep(-horizon, horizon, direction.z)) + boxes;
}

// The cosine-weighted mean around `normal`.
vec3 environmentDiffuse(vec3 normal) {
    // A box's width rounds off the clamped cosine.
    vec3 cosines = normal * boxDirections;
    vec3 facing = 0.5 * (cosines + sqrt(cosines * cosines + 0.02));
    return mix(floorColor, skyColor, 0.5 + 0.5 * normal.z) + dot(boxBrightness, facing) * 1.93 / boxSharpness;
}
#endif
