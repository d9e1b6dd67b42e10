// What is seen through a surface: the picture so far, refracted once and blurred by its mips.

uniform vec3 tessera_transmission; // factor, one over the index of refraction, thickness
uniform vec4 tessera_attenuation;  // colour, one over its distance
uniform sampler2D tessera_backdrop;

// A cubic B-spline in four linear lookups, since a coarse mip would show its texels (Sigg and Hadwiger 2005).
vec3 smoothBackdrop(vec2 at, int level) {
    vec2 size = vec2(textureSize(tessera_backdrop, level));
    vec2 cell = floor(at * size - 0.5);
    vec2 t = at * size - 0.5 - cell;
    vec2 second = 2.0 / 3.0 + t * t * (0.5 * t - 1.0), fourth = t * t * t / 6.0;
    vec2 low = (1.0 - t) * (1.0 - t) * (1.0 - t) / 6.0 + second;
    vec4 taps = (vec4(cell + second / low - 0.5, cell + fourth / (1.0 - low) + 1.5)) / size.xyxy;
#define TAP(place) textureLod(tessera_backdrop, place, float(level)).rgb
    return mix(mix(TAP(taps.zw), TAP(taps.xw), low.x), mix(TAP(taps.zy), TAP(taps.xy), low.x), low.y);
}

// `thickness` is in eye space.
vec3 lightFromBehind(Surface surface, vec3 position, float thickness) {
    vec4 exit = gl_ProjectionMatrix * vec4(position + refract(-surface.view, surface.normal, tessera_transmission.y) * thickness, 1.0);
    vec2 at = 0.5 + 0.5 * exit.xy / max(exit.w, 1e-9);
    // Roughness blurs nothing where the index is that of air.
    float lastLevel = floor(log2(greatest(vec3(textureSize(tessera_backdrop, 0), 1.0))));
    float level = lastLevel * max(surface.roughness - leastRoughness, 0.0) * clamp(3.0 - 3.0 * tessera_transmission.y, 0.0, 1.0);
    vec3 sharp = level < 1.0 ? textureLod(tessera_backdrop, at, 0.0).rgb : smoothBackdrop(at, int(level));
    vec3 light = mix(sharp, smoothBackdrop(at, int(level) + 1), fract(level));
#ifdef VOLUME
    light *= pow(max(tessera_attenuation.rgb, 1e-9), vec3(thickness * tessera_attenuation.w));
#endif
    return light;
}
