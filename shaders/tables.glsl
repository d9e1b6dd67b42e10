// The surface on the GPU: its tables are texture buffers. plugin/surface/SurfaceMesh.h describes them.

#include "curves.glsl"
#include "rule.glsl"

const int corners = CORNERS;
const bool isDisplaced = DISPLACED != 0;
const bool hasHeights = HEIGHTS != 0;
const bool hasSeams = SEAMS != 0;

uniform Rule tessera_rule;
uniform Heights tessera_heights;
uniform bool tessera_cullsBackFaces;
#define cullsBackFaces tessera_cullsBackFaces
#define rule tessera_rule
#define heights tessera_heights

uniform samplerBuffer tessera_points;
uniform usamplerBuffer tessera_sides;
uniform samplerBuffer tessera_reliefs;
uniform sampler2D tessera_heightMap;
uniform samplerBuffer tessera_roughness;
uniform usamplerBuffer tessera_region;

#define pointTexel(index) texelFetch(tessera_points, index)
#define sideTexel(index) texelFetch(tessera_sides, index)
#define reliefTexel(index) texelFetch(tessera_reliefs, index)
#define heightTexel(at) texelFetch(tessera_heightMap, at, 0).r
#define roughnessTexel(index) texelFetch(tessera_roughness, index)
#define regionFlags(face) (REGION != 0 ? int(texelFetch(tessera_region, face).r) : 0)

#include "surface.glsl"
