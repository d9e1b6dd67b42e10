#include "support/Picture.h"

#include <osg/GLExtensions>

#include <GL/glext.h>

namespace fixtures {
namespace {

osg::Vec3d zUp(glm::dvec3 point) {
    return {point.x, -point.z, point.y};
}

/// OSG clears GL's error flag when it reports one, so the report is all there is to see.
class GlErrorCatcher : public osg::NotifyHandler {
public:
    void notify(osg::NotifySeverity severity, const char* message) override {
        const std::string_view text = message;
        if (text.find("OpenGL error") != std::string_view::npos || text.find("FAILED") != std::string_view::npos)
            errors += text;
        next->notify(severity, message);
    }

    std::string errors;
    osg::ref_ptr<osg::NotifyHandler> next = osg::getNotifyHandler();
};

} // namespace

Picture::Picture(const osg::ref_ptr<osg::Image>& image) : _image(image) {
    if (!_image)
        throw std::runtime_error("there is no picture");
}

Color Picture::at(int x, int y) const {
    const unsigned char* pixel = _image->data(x, height() - 1 - y);
    return {pixel[0], pixel[1], pixel[2]};
}

int Picture::count(const std::function<bool(Color)>& matches) const {
    int total = 0;
    for (int y = 0; y < height(); ++y) {
        for (int x = 0; x < width(); ++x)
            total += matches(at(x, y)) ? 1 : 0;
    }
    return total;
}

int Picture::count(Color color) const {
    return count([color](Color pixel) { return pixel == color; });
}

int Picture::differing(const Picture& other, int tolerance) const {
    int total = 0;
    for (int y = 0; y < height(); ++y) {
        for (int x = 0; x < width(); ++x)
            total += isNear(at(x, y), other.at(x, y), tolerance) ? 0 : 1;
    }
    return total;
}

int Picture::differingBeyondSmoothing(const Picture& other, int tolerance) const {
    int count = 0;
    for (int i = 0; i < width() * height(); ++i) {
        Color low(255);
        Color high(0);
        for (int near = 0; near < 9; ++near) {
            const Color color = other.at(std::clamp(i % width() + near % 3 - 1, 0, width() - 1),
                                         std::clamp(i / width() + near / 3 - 1, 0, height() - 1));
            low = min(low, color);
            high = max(high, color);
        }
        const Color color = at(i % width(), i / width());
        count += isNear(color, clamp(color, low, high), tolerance) ? 0 : 1;
    }
    return count;
}

double Picture::meanDifference(const Picture& other) const {
    double sum = 0;
    int pixels = 0;
    for (int y = 0; y < height(); ++y) {
        for (int x = 0; x < width(); ++x) {
            const Color difference = glm::abs(at(x, y) - other.at(x, y));
            sum += difference.r + difference.g + difference.b;
            pixels += at(x, y) != background || other.at(x, y) != background ? 1 : 0;
        }
    }
    return sum / (3.0 * pixels);
}

Studio::Studio(int size) : _viewer(size, size) {
    _viewer.camera().setClearColor({1, 0, 1, 1});
}

Picture Studio::shoot() {
    const osg::ref_ptr<GlErrorCatcher> catcher = new GlErrorCatcher;
    osg::setNotifyHandler(catcher.get());
    Picture picture(_viewer.capture());
    osg::setNotifyHandler(catcher->next.get());
    if (!catcher->errors.empty())
        throw std::runtime_error(catcher->errors);
    return picture;
}

Picture Studio::flat(osg::Node* scene, double reach) {
    _viewer.show(scene);
    _viewer.camera().setProjectionMatrixAsOrtho(-reach, reach, -reach, reach, 1, 100);
    _viewer.look({zUp({0, 0, 10}), {}});
    return shoot();
}

Picture Studio::perspective(osg::Node* scene, glm::dvec3 eye, glm::dvec3 target, double fieldOfView) {
    _viewer.show(scene);
    _viewer.camera().setProjectionMatrixAsPerspective(fieldOfView, 1, 0.01, 100);
    _viewer.look({zUp(eye), zUp(target)});
    return shoot();
}

Picture Studio::home(osg::Node* scene) {
    _viewer.camera().setProjectionMatrixAsPerspective(30, 1, 1, 100);
    _viewer.show(scene);
    return shoot();
}

unsigned Studio::trianglesDrawn() {
    const osg::GLExtensions& gl = *_viewer.camera().getGraphicsContext()->getState()->get<osg::GLExtensions>();
    GLuint query = 0;
    GLuint count = 0;
    gl.glGenQueries(1, &query);
    gl.glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    _viewer.frame();
    gl.glEndQuery(GL_PRIMITIVES_GENERATED);
    gl.glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    gl.glDeleteQueries(1, &query);
    return count;
}

Picture pictureAround(Studio& studio, osg::Node& node, const osg::BoundingSphere& bounds) {
    const glm::dvec3 target(bounds.center().x(), bounds.center().z(), -bounds.center().y());
    return studio.perspective(&node, target + glm::dvec3(1, 1.5, 2) * double{bounds.radius()}, target);
}

int srgbByte(double linear) {
    return static_cast<int>(
        std::lround(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055)));
}

bool isNear(Color a, Color b, int tolerance) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), Color(tolerance)));
}

} // namespace fixtures
