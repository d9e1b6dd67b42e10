#pragma once

#include "offscreen/OffscreenViewer.h"
#include "support/Shapes.h"

#include <osg/MatrixTransform>
#include <osg/Switch>

#include <functional>

namespace bench {

using osgTessera::offscreen::Pose;

inline constexpr int frameWidth = 1280;
inline constexpr int frameHeight = 720;
inline constexpr int pathFrames = 30;

struct Scene {
    const char* name;
    std::vector<fixtures::Shape> shapes; ///< a node each
    std::function<Pose(int frame)> path;
    double textbookGoal;
    double khouryGoal;
    std::vector<int> leaves; ///< Khoury's leaf sizes to try
    std::string heights = {};
    float relief = 0;
};

enum class Finish : std::uint8_t { Shaded, DoubleSided, Labelled };

/// A scene as our model, and as one list of triangles for the baselines.
struct Built {
    osg::ref_ptr<osg::MatrixTransform> model;
    fixtures::Shape merged;
};

Built build(const Scene& scene, Finish finish);

/// One of several nodes at a time, in one context.
class Stage {
public:
    explicit Stage(osgTessera::offscreen::OffscreenViewer& viewer) : _viewer(viewer) { viewer.show(_chooser.get()); }

    /// Shows it, once a baseline's subdivision has caught up with the pose.
    void settle(osg::Node& node, const Pose& pose);

    /// The mean over frames from the middle of the path, or all of it, since the frames that refine are part of the
    /// cost.
    double meanFrameTime(osg::Node& node, const std::function<Pose(int)>& path, int frames = pathFrames);

private:
    osgTessera::offscreen::OffscreenViewer& _viewer;
    osg::ref_ptr<osg::Switch> _chooser = new osg::Switch;
};

/// Our frame time with the camera still, and that of the same triangles as ordinary geometry.
void compareWithPlainDraw(const Scene& scene);

struct Series {
    std::string name;
    std::vector<std::pair<double, double>> points; ///< error in pixels, and milliseconds
};

/// Frame time against error, on logarithmic axes.
void writePlot(const std::filesystem::path& file, const std::string& title, const std::vector<Series>& series);

} // namespace bench
