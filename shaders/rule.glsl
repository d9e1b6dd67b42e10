// The types that the surface is defined with. Both GLSL and C++, like surface.glsl.

// All that a refinement depends on besides the mesh. The primitives of a mesh share it, or their edges would not meet.
struct Rule {
    // From the mesh's space to one with the lengths of eye space, but which does not turn with the camera.
    mat3 metric;
    // In that space: the levels hold for any eye within `slack` of `eye`, and nothing closer than `nearest` is seen.
    vec3 eye;
    float slack;
    float nearest;
    // The pixels that a unit spans at distance d are at most x + y / d.
    vec2 pixelScale;
    // Its columns are the unit planes of the view's sides, also in that space.
    mat4 planes;

    float level; // 0 when adaptive
    float pixelError;
    float curvature;
    float displacementScale;
    float band; // how far into a face a seam's correction reaches, as a share of the face
};

// A primitive's height map. Height is `factor` times the texel, plus `offset`.
struct Heights {
    ivec2 size;
    ivec2 wrap; // 0 repeats, 1 mirrors, 2 clamps
    float factor;
    float offset;
};

// What displacement needs to know of a face's corner, and of the edge that leaves it.
struct Relief {
    Curve direction;
    vec2 uv;        // the face's own, in texels
    vec4 sharedUvs; // at the edge's ends, from the one face that decides for all
    float corner;   // the height that all faces give the corner
    float own;      // the height at `uv`
    vec2 ends;      // the heights at `sharedUvs`
    vec3 excess;    // the edge's errors beyond its curve's: a bend, a bend within the band, and a roughness
    int kind;
};

// Relief.kind
const int edgeIsSeam = 1;   // its faces do not read the same texels
const int edgeIsFlat = 2;   // they have different maps, so it is not displaced
const int cornerIsFlat = 4; // likewise

// A face's flags hold a bit for each edge that it shares with a face outside the region, and this one.
const int faceIsUnmarked = 16;

// Points of a face are fixed-point, so that both sides of an edge can name the same ones exactly.
const int one = 1 << 24;

// A whole quad, or a triangle within a face; then `d` is `c`.
struct Tile {
    ivec2 a, b, c, d;
    bool isQuad;
};

const int highestLevel = 64;
// Where tiles can be split, an edge that needs more segments than this is halved instead.
const int splitLevel = 8;

struct Dicing {
    ivec4 edges;  // the segments along each
    ivec2 inside; // the grid's columns and rows, which are equal for a triangle; no edge has more
    bool isVisible;
};

// How far a line strays from the surface when it is cut into 1, 2, 4, 8 and 16, 32, 64, 128 segments.
struct Errors {
    vec4 coarse, fine;
};
