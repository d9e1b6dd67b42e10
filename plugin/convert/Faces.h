#pragma once

#include "scene/Primitive.h"

#include <osg/Geometry>

namespace osgTessera::convert {

/// An osg::Geometry's faces, lines and points on vertices of their own, with every attribute bound per vertex.
struct Faces {
    scene::VertexArrays vertices;
    std::vector<std::uint32_t> triangles;
    std::vector<std::uint32_t> quads; ///< convex quads and four-sided polygons
    std::vector<std::uint32_t> lines;
    std::vector<std::uint32_t> points;
};

/// Throws std::invalid_argument, with the cause, if its arrays cannot be read.
Faces readFaces(const osg::Geometry& geometry);

inline bool hasFaces(const osg::PrimitiveSet& set) {
    return set.getMode() >= GL_TRIANGLES && set.getMode() <= GL_POLYGON;
}

} // namespace osgTessera::convert
