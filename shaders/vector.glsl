// Both GLSL and C++, like surface.glsl.

// Files hold zero, NaN and infinite normals, and faces with no area.
PURE vec3 unitOrZero(vec3 v) {
    float squared = dot(v, v);
    return squared > 1e-30f && squared < 1e30f ? v * inversesqrt(squared) : vec3(0.0f);
}
