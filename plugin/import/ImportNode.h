#pragma once

#include "import/MeshImporter.h"
#include "scene/Instances.h"
#include "scene/Pose.h"

#include <osg/LOD>
#include <osg/MatrixTransform>

// What one glTF node says of itself.

namespace osgTessera::import {

osg::Matrixd matrixOf(const tinygltf::Node& node);
scene::Trs trsOf(const tinygltf::Node& node);

/// Null unless it has EXT_mesh_gpu_instancing. Throws document::Error.
osg::ref_ptr<const scene::Instances> importInstances(const document::Json& node, ArrayImporter& arrays);

/// The weights that the file gives, and room for the joints of the node's skin. Null if its mesh cannot move.
osg::ref_ptr<scene::Pose> importPose(ArrayImporter& arrays, int node, const scene::Mesh& mesh,
                                     document::Warnings& warnings);

/// For a node with MSFT_lod, and so with `levels` in all. It has their ranges, but no children yet.
osg::ref_ptr<osg::LOD> importLevels(const document::Json& node, std::size_t levels);

/// Microsoft's tools leave a lower level with no transform, and mean the highest's; others mean none. This takes the
/// one that puts it nearer to the highest level.
void alignLevel(osg::MatrixTransform& level, const osg::LOD& levels);

} // namespace osgTessera::import
