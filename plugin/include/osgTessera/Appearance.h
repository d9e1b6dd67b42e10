#pragma once

#include <osg/Image>
#include <osg/Node>

#include <string>
#include <vector>

// Call these where the scene graph may change: between frames, or in the update traversal.

namespace osgTessera {

/// The KHR_materials_variants of the models in a subgraph, each once, in their files' order.
std::vector<std::string> variantsOf(osg::Node& subgraph);
/// A primitive that has no material for that name, as for the empty one, takes its default.
void setVariant(osg::Node& subgraph, std::string_view name);

/// The light from all around, blurred for every roughness. Making one takes about a third of a second.
class Environment {
public:
    /// From a panorama of longitude and latitude, with +X in its middle and +Z up. Floats are linear light, as in a
    /// .hdr file, and anything else is sRGB. Throws std::invalid_argument if it is empty or compressed.
    explicit Environment(const osg::Image& panorama, float strength = 1);
    /// Any image that OSG reads. Throws std::runtime_error.
    static Environment open(const std::string& file);

    /// Lights the glTF primitives under the node, in place of the built-in environment.
    void applyTo(osg::Node& node) const;
    static void removeFrom(osg::Node& node);

private:
    osg::ref_ptr<osg::StateSet> _state;
};

} // namespace osgTessera
