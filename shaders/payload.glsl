// What a task hands to its mesh shaders. Each of them makes one block of one face's grid or, on the plain path, a run
// of whole faces.

const int blockSize = 8;
const int plainFaces = 32;

struct Payload {
    uvec4 meshlet;          // first face, face count, number, and whether it is plain
    uvec2 levels[GROUP_SIZE]; // each face's edges and inside, a byte each
    uint ends[GROUP_SIZE];    // the number of blocks up to and including each face
};

taskPayloadSharedEXT Payload payload;

ivec2 blocksOf(Dicing dicing) {
    return (dicing.inside + blockSize - 1) / blockSize;
}
