// Both GLSL and C++, like surface.glsl.

// Files hold zero, NaN and infinite normals, and faces with no area.
PURE vec3 unitOrZero(vec3 v) {
    float squared = dot(v, v);
    return squared > 1e-30f && squared < 1e30f ? v * inversesqrt(squared) : vec3(0.0f);
}

PURE float greatest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

PURE float greatest(vec4 v) {
    return max(max(v.x, v.y), max(v.z, v.w));
}

// The inverse transpose, but for its size.
PURE mat3 normalMatrixOf(mat3 linear) {
    mat3 cofactors = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    return cofactors * ((dot(cofactors[0], linear[0]) < 0.0f ? -1.0f : 1.0f) / max(dot(linear[0], linear[0]), 1e-30f));
}
