// Lights a surface with the host's light 0 and the built-in environment.

#include "brdf.glsl"
#include "environment.glsl"
#include "light.glsl"

uniform mat4 osg_ViewMatrixInverse;

// Leaves room for the environment: under both, a white surface that faces the light comes to about 1.
const float directShare = 0.7;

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
