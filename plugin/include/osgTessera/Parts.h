#pragma once

#include <osg/MatrixTransform>

#include <string>
#include <string_view>
#include <vector>

// Finding the parts of a model. `subgraph` is a model's root, or a node above some.

namespace osgTessera {

/// The first transform of that name under the node, hidden or not; null for none. Every glTF node is one, a skin's
/// joints included.
osg::MatrixTransform* findNode(osg::Node& subgraph, std::string_view name);

/// One stage of an AGI_articulations articulation. Turns are in degrees.
struct Joint {
    std::string articulation;
    std::string stage;
    std::string type; ///< "xRotate", "yTranslate", "uniformScale" and so on
    double minimum = 0;
    double maximum = 0;
    double value = 0;
};

std::vector<Joint> jointsOf(osg::Node& subgraph);
/// Moves the joint's nodes at once, as far as its limits allow, and returns the value that it took. Call it where the
/// scene graph may change. Throws std::invalid_argument if there is no such joint.
double setJoint(osg::Node& subgraph, std::string_view articulation, std::string_view stage, double value);

/// A glTF camera. It looks down its node's -Z, with +Y up.
struct Camera {
    osg::ref_ptr<osg::MatrixTransform> node;
    std::string name;
    bool isOrthographic = false;
    double height = 0;      ///< the angle in radians, or half the view's height if it is orthographic
    double aspectRatio = 0; ///< that the author chose; 0 for none
    double zNear = 0;
    double zFar = 0; ///< 0 for no limit

    /// From the world, along the node's first parents, as they are now.
    osg::Matrixd viewMatrix() const;
    /// Keeps the height in sight. With no limit, the far plane is a million times as far as the near one.
    osg::Matrixd projection(double viewAspectRatio) const;
};

std::vector<Camera> camerasOf(osg::Node& subgraph);

} // namespace osgTessera
