// The last step of every vertex in every pipeline. The including stage says where attributes come from (the IN_
// macros, which may name `vertex`) and where they go (OUT and OUT_POSITION).

#ifndef MODEL_VIEW
#define MODEL_VIEW gl_ModelViewMatrix
#define MODEL_VIEW_PROJECTION gl_ModelViewProjectionMatrix
#define NORMAL_MATRIX gl_NormalMatrix
#endif

void emitVertex(VERTEX_PARAMETERS) {
    PRECISE vec4 clip = MODEL_VIEW_PROJECTION * vec4(IN_POSITION, 1.0);
    OUT_POSITION = clip;
    float viewTag = 0.0;
#ifdef VIEW_TAG
    viewTag = IN_TAG;
#endif
    vec4 inEye = MODEL_VIEW * vec4(IN_POSITION, 1.0);
    OUT.position = vec4(inEye.xyz, viewTag);
#if CLIP_PLANES != 0 && !defined(MESH_SHADER)
    gl_ClipVertex = inEye;
#endif
#ifdef VOLUME
    OUT.scale = vec4(length(mat3(MODEL_VIEW) * vec3(0.57735)));
#endif
#ifdef NORMALS
    vec3 normal = NORMAL_MATRIX * IN_NORMAL;
    float heightScale = 0.0;
#ifdef SLOPE_MAP
    heightScale = length(IN_NORMAL) / max(length(normal), 1e-20);
#endif
    OUT.normal = vec4(unitOrZero(normal), heightScale);
#endif
#ifdef TANGENTS
    // The bitangent is a cross product, which a mirror turns over.
    mat3 linear = mat3(MODEL_VIEW);
    OUT.tangent = vec4(unitOrZero(linear * IN_TANGENT.xyz), determinant(linear) < 0.0 ? -IN_TANGENT.w : IN_TANGENT.w);
#endif
#ifdef COLORS
    OUT.color = IN_COLOR;
#endif
    PASS_UVS
#ifdef MESH_SHADER
    OUT.spare = clip;
#endif
#ifdef OUTLINE
    OUT.edges = IN_EDGES;
#endif
#ifdef OUTLINE_DIAGONALS
    OUT.diagonals = IN_MARKS;
#endif
}
