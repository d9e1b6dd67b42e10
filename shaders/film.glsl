// Interference in a thin film, after Belcour and Barla, "A practical extension to microfacet theory for the modeling of
// varying iridescence" (2017).

// What the eye sees, in XYZ, of the spectrum cos(2 pi path / wavelength + shift). Each matching function is a Gaussian
// over frequency, but X is two: the fourth is its small blue lobe. `path` is in nanometres.
vec3 seenFringes(float path, vec3 shift) {
    const vec4 weights = vec4(0.8456, 0.9999, 1.0002, 0.1543);
    const vec4 frequencies = vec4(1.6810, 1.7953, 2.2084, 2.2399) * 6.2832e-3;
    const vec4 variances = vec4(4.3278, 9.3046, 6.6121, 4.5282) * 3.9478e-8;
    vec4 seen = weights * cos(frequencies * path + shift.xyzx) * exp(-variances * path * path);
    return seen.xyz + vec3(seen.w, 0.0, 0.0);
}

// The reflectance of a base of `baseF0` under a film, seen at an angle with that cosine.
vec3 filmReflectance(vec3 baseF0, float ior, float thickness, float cosine) {
    const mat3 xyzToRgb = mat3(3.2405, -0.9693, 0.0556, -1.5371, 1.8760, -0.2040, -0.4985, 0.0416, 1.0572);
    ior = mix(1.0, max(ior, 1.0), smoothstep(0.0, 0.03, thickness));
    float inside = sqrt(max(1.0 - (1.0 - cosine * cosine) / (ior * ior), 0.0));
    vec3 amplitude = sqrt(clamp(baseF0, 0.0, 0.9999));
    vec3 baseIor = (1.0 + amplitude) / (1.0 - amplitude);
    float topAmplitude = (ior - 1.0) / (ior + 1.0);
    vec3 bottomAmplitude = (baseIor - ior) / (baseIor + ior);
    float top = mix(topAmplitude * topAmplitude, 1.0, schlickWeight(cosine));
    vec3 bottom = mix(bottomAmplitude * bottomAmplitude, vec3(1.0), schlickWeight(inside));

    // The mean over all wavelengths, and the first two orders of the Airy sum.
    vec3 roundTrip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 through = (1.0 - top) * (1.0 - top) * bottom / (1.0 - roundTrip);
    vec3 shift = 3.14159265 * (1.0 + step(baseIor, vec3(ior)));
    vec3 reflectance = top + through;
    vec3 strength = through - (1.0 - top);
    for (float order = 1.0; order <= 2.0; ++order) {
        strength *= sqrt(roundTrip);
        reflectance += 2.0 * strength * (xyzToRgb * seenFringes(order * 2.0 * ior * thickness * inside, order * shift));
    }
    return max(reflectance, 0.0);
}
