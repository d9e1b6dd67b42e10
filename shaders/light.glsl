// The host's lights, and osgShadow's shadows. LIGHTS has a bit for each light that is on, and
// NEAR_LIGHTS says whether any of them may have a place.

// The diffuse colour of OSG's default light.
const float defaultLight = 0.8;

#if LIGHTS != 0
const int firstLight = int(log2(float(LIGHTS & -LIGHTS)) + 0.5);
const int lastLight = int(log2(float(LIGHTS) + 0.5));
// A software driver pays for every round, whether its light is on or not.
#define FOR_EACH_LIGHT(i) for (int i = firstLight; i <= lastLight; ++i) if ((LIGHTS >> i & 1) != 0)

vec3 lightColor(int light) {
    return gl_LightSource[light].diffuse.rgb;
}

vec3 highlightColor(int light) {
    return gl_LightSource[light].specular.rgb;
}

vec3 ambientColor(int light) {
    return gl_LightSource[light].ambient.rgb;
}

// The direction to the light, and the share of it that arrives.
vec4 lightAt(int light, vec3 position) {
    vec4 source = gl_LightSource[light].position;
    if (NEAR_LIGHTS == 0 || source.w == 0.0)
        return vec4(unitOrZero(source.xyz), 1.0);
    vec3 toLight = source.xyz / source.w - position;
    float distance = length(toLight);
    toLight /= distance;
    float share = 1.0 / (gl_LightSource[light].constantAttenuation +
                         distance * (gl_LightSource[light].linearAttenuation + distance * gl_LightSource[light].quadraticAttenuation));
    if (gl_LightSource[light].spotCutoff <= 90.0) {
        float cosine = dot(-toLight, normalize(gl_LightSource[light].spotDirection));
        share *= cosine > gl_LightSource[light].spotCosCutoff ? pow(cosine, gl_LightSource[light].spotExponent) : 0.0;
    }
    return vec4(toLight, share);
}
#else
// With none, as in a core profile, this is the headlight that OSG would have set.
#define FOR_EACH_LIGHT(i) for (int i = 0; i < 1; ++i)
const int firstLight = 0;

vec3 lightColor(int light) {
    return vec3(defaultLight);
}

vec3 highlightColor(int light) {
    return vec3(1.0);
}

vec3 ambientColor(int light) {
    return vec3(0.0);
}

vec4 lightAt(int light, vec3 position) {
    return vec4(0.0, 0.0, 1.0, 1.0);
}
#endif

#if SHADOW_MAPS > 0
uniform sampler2DShadow tessera_shadow0, tessera_shadow1;
#define SHADOW_PLANES(unit) mat4(gl_EyePlaneS[unit], gl_EyePlaneT[unit], gl_EyePlaneR[unit], gl_EyePlaneQ[unit])
#endif

// The share of the host's direct light that no shadow holds back.
float unshadowed(vec3 position) {
    float share = 1.0;
#if SHADOW_MAPS > 0
    share *= textureProj(tessera_shadow0, vec4(position, 1.0) * SHADOW_PLANES(SHADOW_UNIT));
#endif
#if SHADOW_MAPS > 1
    share *= textureProj(tessera_shadow1, vec4(position, 1.0) * SHADOW_PLANES(SHADOW_UNIT + 1));
#endif
    return share;
}
