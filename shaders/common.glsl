// What every stage starts with.

#define PURE
#if __VERSION__ >= 400
#define PRECISE precise
#else
#define PRECISE
#endif

#include "vector.glsl"
