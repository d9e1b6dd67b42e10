#pragma once

#include <osg/BoundingBox>
#include <osg/Node>

#include <cstddef>

namespace osgTessera {

/// What the glTF primitives of a subgraph hold, before tessellation. Geometry counts once for each node and instance
/// that draws it.
struct Statistics {
    std::size_t primitives = 0;
    std::size_t vertices = 0;
    std::size_t triangles = 0; ///< two for each quad among them
    std::size_t quads = 0;
    std::size_t outlineEdges = 0;
    std::size_t meshes = 0;          ///< distinct
    std::size_t materials = 0;       ///< distinct
    std::size_t packedMaterials = 0; ///< distinct materials that have a packed texture
    std::size_t images = 0;          ///< distinct images that the materials can use
    std::size_t decodedImages = 0;   ///< those of them that have been needed so far
};

Statistics collectStatistics(osg::Node& subgraph);

} // namespace osgTessera
