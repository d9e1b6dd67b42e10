// Morphing and skinning, as glTF defines them. Both GLSL and C++: plugin/surface/Deformation.h describes the tables.

struct Moved {
    vec3 position, normal, tangent;
    mat3 turn; // what the skin does to a normal
};

PURE Moved deform(int vertex, vec3 position, vec3 normal, vec3 tangent) {
    for (int i = 0; targetParts > 0 && i < activeTargets; ++i) {
        vec4 target = poseTexel(i);
        int first = (int(target.x) * vertexCount + vertex) * targetParts;
        position += target.y * vec3(offsetTexel(first));
        if (targetParts > 1)
            normal += target.y * vec3(offsetTexel(first + 1));
        if (targetParts > 2)
            tangent += target.y * vec3(offsetTexel(first + 2));
    }

    mat3x4 rows = mat3x4(influenceSets > 0 ? 0.0f : 1.0f);
    Moved moved;
    moved.turn = mat3(influenceSets > 0 ? 0.0f : 1.0f);
    for (int group = 0; group < influenceSets; ++group) {
        ivec4 joints = 3 * ivec4(influenceTexel(2 * (vertex * influenceSets + group))) + activeTargets;
        vec4 weights = influenceTexel(2 * (vertex * influenceSets + group) + 1);
        // The heaviest come first.
        for (int i = 0; i < 4 && weights[i] > 0.0f; ++i) {
            mat3x4 joint = mat3x4(poseTexel(joints[i]), poseTexel(joints[i] + 1), poseTexel(joints[i] + 2));
            rows += weights[i] * joint;
            moved.turn += weights[i] * normalMatrixOf(transpose(mat3(joint)));
        }
    }
    moved.position = vec4(position, 1.0f) * rows;
    moved.normal = moved.turn * normal;
    moved.tangent = vec4(tangent, 0.0f) * rows;
    return moved;
}
