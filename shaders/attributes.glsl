// The members of the block that reaches the fragment shader, in eye space. All have four components, because Mesa 26
// crashes when it packs smaller outputs of a mesh shader together.
vec4 position; // w: the tag that views.glsl colours by
#ifdef NORMALS
vec4 normal; // w: the length of a unit of height
#endif
#ifdef TANGENTS
vec4 tangent;
#endif
#ifdef COLORS
vec4 color;
#endif
#ifdef OUTLINE
vec4 edges;
#endif
#ifdef OUTLINE_DIAGONALS
vec4 diagonals;
#endif
#ifdef SILHOUETTES
vec4 frontSilhouettes, backSilhouettes;
#endif
#ifdef VOLUME
vec4 scale; // x: the length of a unit of the mesh
#endif
#if SHADES_VERTICES
vec4 front, back; // colours
#endif
UV_MEMBERS
#ifdef MESH_SHADER
vec4 spare; // Mesa 26 loses the last output of a mesh shader.
#endif
