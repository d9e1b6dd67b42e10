// The members of the block that carries a vertex from stage to stage: in the mesh's space until it is projected, and in
// eye space after.
vec3 position;
#ifdef NORMALS
vec3 normal;
#endif
#ifdef TANGENTS
vec4 tangent;
#endif
#ifdef COLORS
vec4 color;
#endif
#if UV_SETS > 0
vec2 uv[UV_SETS];
#endif
