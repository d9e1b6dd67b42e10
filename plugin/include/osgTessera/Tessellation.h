#pragma once

#include <osgTessera/Region.h>
#include <osgTessera/Settings.h>

#include <osg/Geometry>
#include <osgDB/ReaderWriter>

#include <future>
#include <optional>

namespace osgTessera {

/// Makes a subgraph of ordinary osg::Geometry tessellate by the settings of its nodes, with its look kept. Quads and
/// four-sided polygons stay quads. It returns a warning for each geometry whose look it could not keep, and so left.
std::vector<std::string> convertSubgraph(osg::Group& subgraph);

/// Reads any format through osgDB, with the options that stop its plugin from cutting quads into triangles.
osgDB::ReaderWriter::ReadResult readWithQuads(const std::string& file, const osgDB::Options* options = nullptr);

/// Limits tessellation of the primitives that are `node`'s children to some of their faces; nothing lifts the limit.
/// Call it where the scene graph may change.
void setRegion(osg::Group& node, const std::optional<Region>& region);
std::optional<Region> regionOf(const osg::Group& node);

/// The faces that share a meshlet with `face`, in order; none if the drawable is not ours or has no such face.
std::vector<std::uint32_t> meshletFaces(const osg::Drawable& primitive, std::uint32_t face);

/// What the tessellated primitives of a subgraph drew when each was last drawn.
struct DrawCounts {
    std::size_t triangles = 0;
    std::size_t plainMeshlets = 0;
    std::size_t refinedMeshlets = 0;
    std::size_t newlyRefinedMeshlets = 0; ///< those of them that `compute` had not kept from an earlier frame
    std::size_t culledMeshlets = 0;
    std::size_t bytes = 0; ///< of the memory budget
    std::string pipeline;  ///< as the setting names it; empty if nothing was tessellated
};

/// It counts on the CPU, so it does not wait for the GPU, but takes time in proportion to the faces.
DrawCounts collectDrawCounts(osg::Node& subgraph);

/// Asks for all of a primitive's refined triangles, in its own space, at the detail of its next draw. They arrive a
/// frame or more after that, without a stall. The result is null if it is not tessellated or the context lacks compute
/// shaders. Normals are those of the curved surface, before displacement.
std::future<osg::ref_ptr<osg::Geometry>> requestRefinedMesh(osg::Drawable& primitive);

} // namespace osgTessera
