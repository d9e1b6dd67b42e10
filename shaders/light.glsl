// The host's light 0.

// The diffuse colour of OSG's default light.
const float defaultLight = 0.8;

#if FIXED_FUNCTION
vec3 lightColor() {
    return gl_LightSource[0].diffuse.rgb;
}

vec3 ambientColor() {
    return gl_LightSource[0].ambient.rgb;
}

// The direction to the light, and the share of it that arrives.
vec4 lightAt(vec3 position) {
    vec4 source = gl_LightSource[0].position;
    if (source.w == 0.0)
        return vec4(unitOrZero(source.xyz), 1.0);
    vec3 toLight = source.xyz / source.w - position;
    float distance = length(toLight);
    toLight /= distance;
    float share = 1.0 / (gl_LightSource[0].constantAttenuation +
                         distance * (gl_LightSource[0].linearAttenuation + distance * gl_LightSource[0].quadraticAttenuation));
    if (gl_LightSource[0].spotCutoff <= 90.0) {
        float cosine = dot(-toLight, normalize(gl_LightSource[0].spotDirection));
        share *= cosine > gl_LightSource[0].spotCosCutoff ? pow(cosine, gl_LightSource[0].spotExponent) : 0.0;
    }
    return vec4(toLight, share);
}
#else
// A core profile has no lights, so this is the headlight that OSG would have set.
vec3 lightColor() {
    return vec3(defaultLight);
}

vec3 ambientColor() {
    return vec3(0.0);
}

vec4 lightAt(vec3 position) {
    return vec4(0.0, 0.0, 1.0, 1.0);
}
#endif
