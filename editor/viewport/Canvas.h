#pragma once

#include <osgViewer/Viewer>

#include <QOpenGLWidget>

namespace osgTessera::editor {

/// An osgViewer in a widget. It draws only when it is updated.
class Canvas : public QOpenGLWidget {
    Q_OBJECT
public:
    Canvas();
    ~Canvas() override;

    /// Must be called before the application is made.
    static void requestDesktopGl();
    /// Why this machine's OpenGL cannot draw models; empty if it can.
    static QString shortfall();

    osg::Group& content() { return *_content; }
    /// osgviewer's lens, for the widget's shape.
    osg::Matrixd projection() const;
    double frameMilliseconds() const { return _frameMilliseconds; }
    int framesDrawn() const { return _framesDrawn; }

protected:
    /// Sets the view up for a frame of this many device pixels.
    virtual void prepare(osg::Camera& camera, QSize pixels) = 0;

    void initializeGL() override;
    void paintGL() override;

private:
    void releaseContext();

    osg::ref_ptr<osg::Group> _content = new osg::Group;
    osg::ref_ptr<osgViewer::Viewer> _viewer;
    osg::ref_ptr<osgViewer::GraphicsWindowEmbedded> _window;
    QMetaObject::Connection _contextEnd;
    double _focalLength;
    double _frameMilliseconds = 0;
    int _framesDrawn = 0;
};

} // namespace osgTessera::editor
