#pragma once

#include <osgTessera/LiveScene.h>

#include <osg/Camera>
#include <osg/Texture2D>

// What the viewport draws besides the model.

namespace osgTessera::editor {

/// A line around the selected nodes. They are drawn again into a mask, with their own programs, so that it follows the
/// tessellated surface and leaves the model's colours alone.
class Highlight : public osg::Group {
public:
    Highlight();

    void setNodes(const LiveScene& scene, const Nodes& nodes);
    void setSize(int width, int height, double pixelRatio);

private:
    osg::ref_ptr<osg::Camera> _mask = new osg::Camera;
    osg::ref_ptr<osg::Texture2D> _depth = new osg::Texture2D;
    osg::ref_ptr<osg::Uniform> _reach = new osg::Uniform("reach", 2);
};

/// Lines under the box, at round distances, that fade out.
osg::ref_ptr<osg::Node> createGrid(const osg::BoundingBox& bounds);

/// A tint on the marked faces of the nodes.
osg::ref_ptr<osg::Node> createMarks(const LiveScene& scene, const Nodes& nodes);

/// From a node's space, or the root's for -1, to the world.
osg::Matrixd worldMatrixOf(const LiveScene& scene, int node);

} // namespace osgTessera::editor
