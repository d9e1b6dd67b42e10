// The last step of every vertex: into eye space and clip space. The including stage declares `outputs`.

invariant gl_Position;

void emitPosition(vec3 position) {
    outputs.position = (gl_ModelViewMatrix * vec4(position, 1.0)).xyz;
    gl_Position = gl_ModelViewProjectionMatrix * vec4(position, 1.0);
}

#ifdef NORMALS
void emitNormal(vec3 normal) {
    outputs.normal = unitOrZero(gl_NormalMatrix * normal);
}
#endif

#ifdef TANGENTS
void emitTangent(vec4 tangent) {
    // The bitangent is a cross product, which a mirror turns over.
    mat3 linear = mat3(gl_ModelViewMatrix);
    outputs.tangent = vec4(unitOrZero(linear * tangent.xyz), determinant(linear) < 0.0 ? -tangent.w : tangent.w);
}
#endif
