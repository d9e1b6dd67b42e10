// Lights a surface with the host's light 0 and the built-in environment.

#include "brdf.glsl"
#include "environment.glsl"

uniform mat4 osg_ViewMatrixInverse;

// The diffuse colour of OSG's default light.
const float defaultLight = 0.8;
// Leaves room for the environment: under both, a white surface that faces the light comes to about 1.
const float directShare = 0.7;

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

vec3 shade(Surface surface, vec3 position, float occlusion) {
    vec4 light = lightAt(position);
    vec3 direct = reflectLight(surface, light.xyz) * lightColor() * (directShare * light.w);

    // A rough lobe leans from the mirror direction towards the normal.
    float alpha = surface.roughness * surface.roughness;
    vec3 mirror = mix(reflect(-surface.view, surface.normal), surface.normal, alpha * alpha);
    mat3 toWorld = mat3(osg_ViewMatrixInverse);
    // The environment follows the light, so that a model goes dark with its host's night.
    vec3 daylight = lightColor() / defaultLight;
    vec3 blurred = daylight * environmentBlurred(unitOrZero(toWorld * mirror), surface.roughness) + ambientColor();
    vec3 diffuse = daylight * environmentDiffuse(unitOrZero(toWorld * surface.normal)) + ambientColor();
    return direct + occlusion * reflectSurroundings(surface, blurred, diffuse);
}
