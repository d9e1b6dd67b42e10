#pragma once

#include "offscreen/OffscreenViewer.h"
#include "support/Shapes.h"

namespace fixtures {

/// Gives each face its own vertices, whose colours spell out the face's number and the place on it. Drawn unlit, every
/// pixel then says which point of the surface it shows. `nextFace` numbers the faces across shapes.
Shape labelled(const Shape& shape, unsigned& nextFace);

/// Measures how far what is drawn lies from the true surface, at every pixel.
class ErrorMeter {
public:
    ErrorMeter(int width, int height);

    osgTessera::offscreen::OffscreenViewer& viewer() { return _viewer; }

    struct Result {
        double greatest = 0; ///< pixels, from a pixel's centre to where its point of the surface belongs
        double usual = 0; ///< the same without the worst pixel in 10,000, since labels blur on triangles seen edge on
    };

    /// Draws a frame. `truth` is a loaded model of the labelled shapes that are drawn, in the order of their labels.
    Result measure(osg::Node& truth);

private:
    osgTessera::offscreen::OffscreenViewer _viewer;
    osg::ref_ptr<osg::Image> _image;
};

} // namespace fixtures
