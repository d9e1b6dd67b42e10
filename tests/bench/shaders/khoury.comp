// Each frame, every key is split once, merged once or kept, by its distance; those in view are listed for drawing.

layout(local_size_x = 64) in;

layout(std430, binding = 2) readonly buffer Keys { uvec4 header; uvec2 keys[]; };
layout(std430, binding = 3) buffer NextKeys { uint groups, y, z, count; uvec2 nextKeys[]; };
layout(std430, binding = 4) buffer Visible { uint indexCount, instances, unused[6]; uvec2 visible[]; };

Vertex a, b, c;

int wantedDepth(uint key) {
    mat3 tile = decode(key);
    Vertex middle = blend(a, b, c, 0.5 * (tile[1] + tile[2]));
    float away = distance(displace(middle.position, middle.normal, middle.uv), baseline_eye);
    return int(clamp(ceil(2.0 * log2(baseline_density * distance(b.position, c.position) / (LEAF * away))), 0.0, 30.0));
}

void keep(uint face, uint key) {
    uint place = atomicAdd(count, 1u);
    atomicMax(groups, place / 64u + 1u);
    nextKeys[place] = uvec2(face, key);
    mat3 corners = mat3(a.position, b.position, c.position) * decode(key);
    if (!isOutsideView(corners[0], corners[1], corners[2]))
        visible[atomicAdd(instances, 1u)] = uvec2(face, key);
}

void main() {
    if (gl_GlobalInvocationID.x >= header.w)
        return;
    uint face = keys[gl_GlobalInvocationID.x].x, key = keys[gl_GlobalInvocationID.x].y;
    a = fetch(3u * face), b = fetch(3u * face + 1u), c = fetch(3u * face + 2u);
    int depth = findMSB(key);
    bool splits = depth < wantedDepth(key);
    bool merges = !splits && depth > 0 && depth > wantedDepth(key >> 1);
    uint first = splits ? 2u * key : merges ? key >> 1 : key;
    for (uint i = 0u; i < (splits ? 2u : merges ? 1u - (key & 1u) : 1u); ++i)
        keep(face, first + i);
}
