#pragma once

#include <osgTessera/Model.h>

// Each edit applies to the given nodes and all below them. A node that is left out stays as it was, even if it shares
// a mesh or a material with one that changes.

namespace osgTessera {

/// Outlines borders, and the edges where faces meet at more than `degrees`, in place of any outline there was.
void addOutlines(Model& model, const Nodes& nodes, double degrees, const Task& task = {});
void removeOutlines(Model& model, const Nodes& nodes, const Task& task = {});

/// An edge of one node's mesh, between two of a primitive's vertices as the file numbers them.
struct Edge {
    int node = 0;
    int primitive = 0;
    std::uint32_t from = 0;
    std::uint32_t to = 0;
};

/// These two match the edge by place, so they reach the faces on both sides of it.
bool hasOutline(const Model& model, const Edge& edge);
void setOutline(Model& model, const Edge& edge, bool isOutlined, const Task& task = {});

/// Pairs triangles into quads. Those left over move to a new primitive of the same mesh.
void makeQuads(Model& model, const Nodes& nodes, const Task& task = {});

enum class PackedFormat : std::uint8_t { Png, Dds };

/// Packs normals, roughness and metallic into one texture. The core textures stay, for viewers that need them.
void packTextures(Model& model, const Nodes& nodes, PackedFormat format, const Task& task = {});
/// Removes the packed texture, and first makes from it any core texture that is missing.
void unpackTextures(Model& model, const Nodes& nodes, const Task& task = {});

/// Attaches a PNG or a JPEG as a height map. White is `height` along the normal, in the mesh's units.
void addDisplacement(Model& model, const Nodes& nodes, const std::filesystem::path& image, double height = 1,
                     const Task& task = {});
void removeDisplacement(Model& model, const Nodes& nodes, const Task& task = {});

/// Turns what the nodes' settings tessellate and displace into ordinary geometry, and stores `tessellation=off`.
void bake(Model& model, const Nodes& nodes, const Task& task = {});

} // namespace osgTessera
