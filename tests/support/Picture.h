#pragma once

#include "offscreen/OffscreenViewer.h"

#include <glm/glm.hpp>

#include <functional>

namespace fixtures {

using Color = glm::ivec3;

/// What a Studio clears to. No fixture has this colour.
inline constexpr Color background(255, 0, 255);

/// RGB pixels, with row 0 at the top.
class Picture {
public:
    explicit Picture(const osg::ref_ptr<osg::Image>& image);

    int width() const { return _image->s(); }
    int height() const { return _image->t(); }
    Color at(int x, int y) const;
    Color center() const { return at(width() / 2, height() / 2); }

    int count(const std::function<bool(Color)>& matches) const;
    int count(Color color) const;
    /// The pixels that are not background.
    int covered() const { return width() * height() - count(background); }

    /// The pixels in which some channel differs by more than `tolerance`.
    int differing(const Picture& other, int tolerance = 0) const;
    /// Likewise, but a pixel may be any blend of those around it: drivers place samples differently in each kind of
    /// framebuffer.
    int differingBeyondSmoothing(const Picture& other, int tolerance) const;
    /// Out of 255, over the pixels that either picture covers.
    double meanDifference(const Picture& other) const;

    const osg::Image& image() const { return *_image; }

private:
    osg::ref_ptr<osg::Image> _image;
};

/// Takes square pictures on real GL. Points are in glTF's Y-up space. It throws if GL reports an error.
class Studio {
public:
    explicit Studio(int size = 200);

    /// Looks along -Z, with no perspective, at the square of half-side `reach` about the origin.
    Picture flat(osg::Node* scene, double reach = 1);
    Picture perspective(osg::Node* scene, glm::dvec3 eye, glm::dvec3 target = {}, double fieldOfView = 40);
    /// From the front, with all of it in sight.
    Picture home(osg::Node* scene);

    /// The triangles that reach the rasteriser's door, from GL's own counter, in the last picture's view.
    unsigned trianglesDrawn();

    void setTime(double seconds) { _viewer.setTime(seconds); }
    osgViewer::Viewer& viewer() { return _viewer.viewer(); }

private:
    Picture shoot();

    osgTessera::offscreen::OffscreenViewer _viewer;
};

/// From above and to the side, with all of the bounds in sight.
Picture pictureAround(Studio& studio, osg::Node& node, const osg::BoundingSphere& bounds);

/// The sRGB byte of a linear value.
int srgbByte(double linear);

bool isNear(Color a, Color b, int tolerance = 1);

} // namespace fixtures

namespace glm {

template <length_t Length, typename T, qualifier Qualifier>
std::ostream& operator<<(std::ostream& stream, const vec<Length, T, Qualifier>& vector) {
    for (length_t i = 0; i < Length; ++i)
        stream << (i == 0 ? "(" : ", ") << vector[i];
    return stream << ")";
}

} // namespace glm

#define EXPECT_COLOR(actual, ...) EXPECT_PRED3(fixtures::isNear, actual, fixtures::Color(__VA_ARGS__), 1)
