// The false colours of the `view` setting. VIEW is a value of render::View.

#ifdef VIEW
uniform mat4 osg_ViewMatrix;

vec3 hue(float turns) {
    return clamp(abs(6.0 * fract(turns + vec3(0.0, 2.0, 1.0) / 3.0) - 3.0) - 1.0, 0.0, 1.0);
}

vec3 viewColor(vec3 normal, vec3 view) {
#if VIEW == 4
    return 0.5 + 0.5 * unitOrZero(normal * mat3(osg_ViewMatrix));
#else
    float tag = round(inputs.position.w);
#if VIEW == 1
    vec3 color = mix(vec3(1.0), hue(0.618034 * mod(tag, 987.0)), 0.45 + 0.45 * fract(0.754878 * tag));
#elif VIEW == 2
    // Blue at level 1, through green at 8, to red at 64, and on to magenta at 4,096.
    float octaves = log2(max(tag, 1.0));
    vec3 color = hue(2.0 / 3.0 - min(octaves, 6.0) / 9.0 - clamp(octaves - 6.0, 0.0, 6.0) / 36.0);
#else
    vec3 color = tag == 0.0 ? vec3(0.2, 0.5, 1.0) : vec3(1.0, 0.5, 0.1);
#endif
    return color * (0.5 + 0.5 * abs(dot(normal, view)));
#endif
}
#endif
