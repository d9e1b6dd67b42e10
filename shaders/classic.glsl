// Fixed-function lighting, for converted OSG models. It reads the osg::Material that is in force, so that
// they keep their look. CLASSIC has a bit for each part that follows the vertex colour: ambient, diffuse, specular,
// emission.

#include "light.glsl"

vec4 shadeClassic(vec3 position, vec3 normal) {
#ifdef COLORS
    vec4 color = inputs.color;
#elif FIXED_FUNCTION
    vec4 color = gl_FrontMaterial.diffuse; // osg::Material leaves it as GL's current colour
#else
    vec4 color = vec4(1.0);
#endif
#if defined(LIT) && FIXED_FUNCTION
    vec4 ambient = (CLASSIC & 1) != 0 ? color : gl_FrontMaterial.ambient;
    vec4 diffuse = (CLASSIC & 2) != 0 ? color : gl_FrontMaterial.diffuse;
    vec4 specular = (CLASSIC & 4) != 0 ? color : gl_FrontMaterial.specular;
    vec4 emission = (CLASSIC & 8) != 0 ? color : gl_FrontMaterial.emission;

    vec3 sum = emission.rgb + ambient.rgb * gl_LightModel.ambient.rgb;
    float share = unshadowed(position);
    FOR_EACH_LIGHT(i) {
        vec4 light = lightAt(i, position);
        float facing = dot(normal, light.xyz);
        float highlight = pow(max(dot(normal, unitOrZero(light.xyz + vec3(0.0, 0.0, 1.0))), 1e-6), gl_FrontMaterial.shininess);
        vec3 lit = ambient.rgb * ambientColor(i);
        if (facing > 0.0)
            lit += (diffuse.rgb * lightColor(i) * facing + specular.rgb * highlightColor(i) * highlight) * share;
        sum += lit * light.w;
    }
    color = vec4(sum, diffuse.a);
#endif
    return clamp(color, 0.0, 1.0);
}
