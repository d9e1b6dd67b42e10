// The host's fog and clip planes.

vec3 addFog(vec3 color, vec3 position) {
#if FOG != 0
    float depth = abs(position.z);
    float thickness = gl_Fog.density * depth;
    float clear = FOG == 1 ? (gl_Fog.end - depth) * gl_Fog.scale : exp(-thickness * (FOG == 3 ? thickness : 1.0));
    color = mix(gl_Fog.color.rgb, color, clamp(clear, 0.0, 1.0));
#endif
    return color;
}

// The other pipelines leave this to GL, but a mesh shader has no gl_ClipVertex.
bool isClipped(vec3 position) {
#if CLIP_PLANES != 0 && defined(MESH_SHADER)
    for (int i = 0; i < 8; ++i) {
        if ((CLIP_PLANES >> i & 1) != 0 && dot(gl_ClipPlane[i], vec4(position, 1.0)) < 0.0)
            return true;
    }
#endif
    return false;
}
