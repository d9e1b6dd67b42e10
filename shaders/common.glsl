// What every stage starts with.

#define PURE
#if __VERSION__ >= 400
#define PRECISE precise
#else
#define PRECISE
#endif

// A core profile has none of fixed function's lights, planes, fog or generated coordinates.
#if !FIXED_FUNCTION
#undef LIGHTS
#undef CLIP_PLANES
#undef FOG
#undef SHADOW_MAPS
#define LIGHTS 0
#define CLIP_PLANES 0
#define FOG 0
#define SHADOW_MAPS 0
#endif

#include "vector.glsl"
