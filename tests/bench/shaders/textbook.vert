layout(location = 0) in vec4 first;
layout(location = 1) in vec4 second;
layout(location = 2) in vec4 third;
out Vertex corner;

void main() {
    corner = Vertex(first.xyz, second.yzw, vec2(first.w, second.x), third);
}
