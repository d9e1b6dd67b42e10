// The shading normal, in eye space.

// The normal of the face itself, on the side that is seen.
vec3 seenNormal(vec3 view) {
    vec3 normal = unitOrZero(cross(unitOrZero(dFdx(inputs.position.xyz)), unitOrZero(dFdy(inputs.position.xyz))));
    return dot(normal, view) < 0.0 ? -normal : normal;
}

// 1 if the front of the face is seen, and -1 if its back.
float facing(vec3 seen) {
#if defined(DOUBLE_SIDED) && !defined(PATCHES)
    return gl_FrontFacing ? 1.0 : -1.0;
#elif defined(DOUBLE_SIDED) && defined(NORMALS)
    // llvmpipe (Mesa 22 to 26) overruns its heap if patches drawn as lines read gl_FrontFacing, and any host can ask
    // for lines: osgviewer does at the W key.
    return dot(seen, inputs.normal.xyz) < 0.0 ? -1.0 : 1.0;
#else
    return 1.0;
#endif
}

// The vertices' unit normal, or the face's where they have none. A normal of zero faces the eye.
vec3 smoothNormal(vec3 face, vec3 view) {
#ifdef NORMALS
    return normalize(inputs.normal.xyz + 1e-6 * view);
#else
    return face;
#endif
}

#ifdef SLOPE_MAP
uniform float tessera_heightFactor;

// Tilts the normal by the height map's slope, which is per unit of `uv`, so that shading does not depend on how finely
// the surface is divided. After Mikkelsen, "Bump mapping unparametrized surfaces on the GPU" (2010).
vec3 displaceNormal(vec3 normal, vec2 slope, vec2 uv) {
    vec2 rise = vec2(dot(slope, dFdx(uv)), dot(slope, dFdy(uv))) * (tessera_heightFactor * inputs.normal.w);
    vec3 acrossY = cross(dFdy(inputs.position.xyz), normal);
    vec3 acrossX = cross(normal, dFdx(inputs.position.xyz));
    float area = dot(dFdx(inputs.position.xyz), acrossY);
    return abs(area) > 1e-30 ? normalize(normal - (rise.x * acrossY + rise.y * acrossX) / area) : normal;
}
#endif

#ifdef NORMAL_MAP
vec3 decodeNormal(vec2 texel) {
#ifdef NORMAL_MAP_SIGNED
    vec2 xy = texel;
#else
    vec2 xy = 2.0 * texel - 1.0;
#endif
    // Microsoft's packer writes (1, 1), which no unit vector has, where the material had no normal map.
    float squared = dot(xy, xy);
    return squared > 1.8 ? vec3(0.0, 0.0, 1.0) : vec3(xy, sqrt(max(1.0 - squared, 0.0)));
}

vec3 decodeNormal(vec3 texel) {
#ifdef NORMAL_MAP_XY
    return decodeNormal(texel.xy);
#else
    return 2.0 * texel - 1.0;
#endif
}
#endif

// The tangent, the bitangent and the normal. Without tangents, they come from how `uv` runs.
mat3 tangentFrame(vec3 normal, vec2 uv) {
#ifdef TANGENTS
    vec3 tangent = inputs.tangent.xyz;
    float handedness = inputs.tangent.w < 0.0 ? -1.0 : 1.0;
#else
    // Solve for the directions in which u and v grow. The map's +Y is up in the image, where v shrinks.
    vec3 dx = dFdx(inputs.position.xyz);
    vec3 dy = dFdy(inputs.position.xyz);
    vec2 uvX = dFdx(uv);
    vec2 uvY = dFdy(uv);
    float orientation = uvX.x * uvY.y - uvY.x * uvX.y < 0.0 ? -1.0 : 1.0;
    vec3 tangent = orientation * (dx * uvY.y - dy * uvX.y);
    float handedness = dot(cross(dx, dy), normal) * orientation > 0.0 ? -1.0 : 1.0;
#endif
    tangent = unitOrZero(tangent - dot(tangent, normal) * normal);
    return mat3(tangent, handedness * cross(normal, tangent), normal);
}

vec3 perturbNormal(vec3 normal, vec3 mapped, float scale, vec2 uv) {
    return unitOrZero(tangentFrame(normal, uv) * vec3(mapped.xy * scale, mapped.z));
}
