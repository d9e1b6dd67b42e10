// Has project.glsl take its attributes from a Vertex. DrawCall defines which slots hold them.

#define VERTEX_PARAMETERS Vertex vertex, float tag
#define IN_POSITION vertex.slot[0].xyz
#define IN_NORMAL vertex.slot[1].yzw
#define IN_TANGENT vertex.slot[TANGENT_SLOT]
#define IN_COLOR vertex.slot[COLOR_SLOT]
#define IN_UV(set) SLOT_UV##set
#define IN_EDGES vertex.slot[EDGE_SLOT]
#define IN_MARKS vertex.slot[EDGE_SLOT + 1]
#define IN_TAG tag

#include "project.glsl"
