// One vertex of one instance of the leaf grid.

layout(location = 0) in vec2 at;
layout(location = 1) in uvec2 key;

void main() {
    Vertex a = fetch(3u * key.x), b = fetch(3u * key.x + 1u), c = fetch(3u * key.x + 2u);
    vec3 w = decode(key.y) * vec3(1.0 - at.x - at.y, at);
    Vertex vertex = blend(a, b, c, w);
#if !TERRAIN
    vertex.position = trianglePoint(pnEdge(a, b), pnEdge(b, c), pnEdge(c, a), w);
    vertex.normal = triangleNormal(mat3(a.normal, b.normal, c.normal), mat3(pnNormal(a, b), pnNormal(b, c), pnNormal(c, a)), w);
#endif
    vertex.position = displace(vertex.position, vertex.normal, vertex.uv);
    emitVertex(vertex);
}
