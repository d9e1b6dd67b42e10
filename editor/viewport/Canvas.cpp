#include "editor/viewport/Canvas.h"

#include <QElapsedTimer>
#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace osgTessera::editor {

void Canvas::requestDesktopGl() {
    // Wayland would otherwise give OpenGL ES. With no version named, drivers give their newest compatibility profile.
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setProfile(QSurfaceFormat::CompatibilityProfile);
    format.setOption(QSurfaceFormat::DeprecatedFunctions);
    format.setDepthBufferSize(24);
    QSurfaceFormat::setDefaultFormat(format);
}

QString Canvas::shortfall() {
    QOpenGLContext context;
    const QSurfaceFormat granted = context.create() ? context.format() : QSurfaceFormat();
    if (context.isValid() && !context.isOpenGLES() && granted.version() >= std::pair(3, 3))
        return {};
    const QString found = !context.isValid() ? tr("no OpenGL at all")
                                             : tr("only OpenGL%1 %2.%3")
                                                   .arg(context.isOpenGLES() ? " ES" : "")
                                                   .arg(granted.majorVersion())
                                                   .arg(granted.minorVersion());
    return tr("The viewport needs desktop OpenGL 3.3, and 4.0 to tessellate, but this display offers %1.\n\n"
              "Update the graphics driver, or start the editor with LIBGL_ALWAYS_SOFTWARE=1 to draw without it. "
              "Models can still be edited and saved.")
        .arg(found);
}

Canvas::Canvas() : _focalLength(osg::ref_ptr<osg::View>(new osg::View)->getCamera()->getProjectionMatrix()(1, 1)) {
    QSurfaceFormat smooth = format();
    smooth.setSamples(4);
    setFormat(smooth);
}

Canvas::~Canvas() {
    releaseContext();
}

void Canvas::releaseContext() {
    disconnect(_contextEnd);
    if (!_viewer)
        return;
    makeCurrent();
    _window->close();
    _viewer = nullptr;
    _window = nullptr;
    doneCurrent();
}

void Canvas::initializeGL() {
    _contextEnd = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &Canvas::releaseContext);
    _viewer = new osgViewer::Viewer;
    _window = _viewer->setUpViewerAsEmbeddedInWindow(0, 0, width(), height());
    _viewer->setKeyEventSetsDone(0);
    _viewer->setSceneData(_content);
    _viewer->realize();
}

osg::Matrixd Canvas::projection() const {
    return osg::Matrixd::perspective(osg::RadiansToDegrees(2 * std::atan(1 / _focalLength)),
                                     static_cast<double>(width()) / std::max(height(), 1), 1, 1000);
}

void Canvas::paintGL() {
    QElapsedTimer clock;
    clock.start();
    const QSize pixels = size() * devicePixelRatioF();
    osg::Camera& camera = *_viewer->getCamera();
    // Qt makes a new framebuffer when the widget's size changes.
    _window->setDefaultFboId(defaultFramebufferObject());
    camera.setViewport(0, 0, pixels.width(), pixels.height());
    camera.setProjectionMatrix(projection());
    prepare(camera, pixels);
    _viewer->frame();
    glFinish();
    _frameMilliseconds = static_cast<double>(clock.nsecsElapsed()) / 1e6;
    ++_framesDrawn;
}

} // namespace osgTessera::editor
