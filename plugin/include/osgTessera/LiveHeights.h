#pragma once

#include <osg/Node>

#include <memory>
#include <span>

namespace osgTessera {

/// A height map that a host writes to while it is drawn. Only what a write touches is uploaded and refined again, and
/// queries follow at once. Other nodes that share the mesh or the material keep their own heights.
///
/// Make it, and write to it, where the scene graph may change. Texel (0, 0) is at UV (0, 0), and heights run from 0 to
/// 1, in 65,535 steps. The constructors throw std::invalid_argument if no primitive can take the map.
class LiveHeights {
public:
    /// Starts from the first height map in the subgraph, and takes its place.
    explicit LiveHeights(osg::Node& subgraph);
    /// Gives every primitive with a first UV set a new map, all at `start`. A height of 1 is `depth` along the normal.
    LiveHeights(osg::Node& subgraph, int width, int height, float depth, float start = 0);

    int width() const;
    int height() const;
    float at(int x, int y) const;

    /// Takes `columns` heights for each row. Throws std::out_of_range if they do not lie within the map.
    void write(int x, int y, int columns, std::span<const float> heights);

private:
    struct State;
    std::shared_ptr<State> _state;
};

} // namespace osgTessera
