layout(triangles, equal_spacing, ccw) in;
in Vertex control[];
in mat3 edge[];

#define EDGE(i) makeCurve(control[i].position, edge[i][0], edge[i][1], control[(i + 1) % 3].position)

void main() {
    Vertex vertex = blend(control[0], control[1], control[2], gl_TessCoord);
#if !TERRAIN
    vertex.position = trianglePoint(EDGE(0), EDGE(1), EDGE(2), gl_TessCoord);
    vertex.normal = triangleNormal(mat3(control[0].normal, control[1].normal, control[2].normal), mat3(edge[0][2], edge[1][2], edge[2][2]), gl_TessCoord);
#endif
    vertex.position = displace(vertex.position, vertex.normal, vertex.uv);
    emitVertex(vertex);
}
