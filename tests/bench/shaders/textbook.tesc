// Levels from each edge's length on screen, and culling against the view.

layout(vertices = 3) out;
in Vertex corner[];
out Vertex control[];
out mat3 edge[]; // two control points and a normal

float levelOf(vec3 a, vec3 b) {
    return clamp(baseline_density * distance(a, b) / distance(0.5 * (a + b), baseline_eye), 1.0, 64.0);
}

#define PLACE(i) displace(corner[i].position, corner[i].normal, corner[i].uv)

void main() {
    control[gl_InvocationID] = corner[gl_InvocationID];
#if !TERRAIN
    Curve curve = pnEdge(corner[gl_InvocationID], corner[(gl_InvocationID + 1) % 3]);
    edge[gl_InvocationID] = mat3(curve.p1, curve.p2, pnNormal(corner[gl_InvocationID], corner[(gl_InvocationID + 1) % 3]));
#endif
    vec3 a = PLACE(0), b = PLACE(1), c = PLACE(2);
    vec3 levels = isOutsideView(corner[0].position, corner[1].position, corner[2].position) ? vec3(0.0) : vec3(levelOf(b, c), levelOf(c, a), levelOf(a, b));
    gl_TessLevelOuter[0] = levels.x;
    gl_TessLevelOuter[1] = levels.y;
    gl_TessLevelOuter[2] = levels.z;
    gl_TessLevelInner[0] = greatest(levels);
}
