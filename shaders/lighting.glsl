// Lights a surface with the host's lights, the model's own lamps and the environment.

#include "brdf.glsl"
#include "environment.glsl"
#include "light.glsl"

uniform mat4 osg_ViewMatrixInverse;

// Leaves room for the environment: under both, a white surface that faces the light comes to about 1.
const float directShare = 0.7;

#if LAMPS > 0
// KHR_lights_punctual, in eye space. For each: its place, or with w = 0 the direction to it; its colour, and one over
// its range; its axis; and the scale and offset that turn the cosine from that axis into a share.
uniform vec4 tessera_aboveLamps[4 * LAMPS];

vec3 reflectLamp(Surface surface, vec3 position, int first) {
    vec4 place = tessera_aboveLamps[first];
    vec4 color = tessera_aboveLamps[first + 1];
    vec2 cone = tessera_aboveLamps[first + 3].xy;
    vec3 toLamp = place.xyz - position * place.w;
    float squared = max(dot(toLamp, toLamp), 1e-12);
    toLamp *= inversesqrt(squared);
    float reach = squared * color.w * color.w;
    float inCone = clamp(dot(-toLamp, tessera_aboveLamps[first + 2].xyz) * cone.x + cone.y, 0.0, 1.0);
    return reflectLight(surface, toLamp) * color.rgb * (max(1.0 - reach * reach, 0.0) / squared * inCone * inCone);
}
#endif

// The built-in environment follows the first light, so that a model goes dark with its host's night.
vec3 inDaylight(vec3 environment) {
    vec3 light = ENVIRONMENT != 0 ? environment : environment * lightColor(firstLight) / defaultLight;
    return light + ambientColor(firstLight);
}

vec3 mirroredLight(vec3 view, vec3 normal, float roughness) {
    // A rough lobe leans from the mirror direction towards the normal.
    float alpha = roughness * roughness;
    vec3 mirror = mix(reflect(-view, normal), normal, alpha * alpha);
    return inDaylight(environmentBlurred(unitOrZero(mat3(osg_ViewMatrixInverse) * mirror), roughness));
}

vec3 shade(Surface surface, vec3 position, float occlusion, out vec3 passed) {
    vec3 direct = vec3(0.0);
    FOR_EACH_LIGHT(i) {
        vec4 light = lightAt(i, position);
        direct += reflectLight(surface, light.xyz) * lightColor(i) * light.w;
    }
    direct *= directShare * unshadowed(position);
#if LAMPS > 0
    for (int i = 0; i < LAMPS; ++i)
        direct += reflectLamp(surface, position, 4 * i);
#endif

    vec3 normal = surface.normal;
#ifdef ANISOTROPY
    // One lookup stands for the stretched lobe, with the normal bent as on a fibre across the grain (McAuley 2015).
    vec3 fibre = cross(normal, surface.grain);
    float straight = pow(1.0 - surface.anisotropy * (1.0 - surface.roughness), 4.0);
    normal = unitOrZero(mix(surface.view - dot(surface.view, fibre) * fibre, normal, straight));
#endif
    vec3 diffuse = inDaylight(environmentDiffuse(unitOrZero(mat3(osg_ViewMatrixInverse) * surface.normal)));
    vec3 around = reflectSurroundings(surface, mirroredLight(surface.view, normal, surface.roughness), diffuse, passed);
#ifdef COAT
    around = mix(around, mirroredLight(surface.view, surface.coatNormal, surface.coatRoughness), coatReflectance(surface));
    passed *= 1.0 - coatReflectance(surface);
#endif
    return direct + occlusion * around;
}
