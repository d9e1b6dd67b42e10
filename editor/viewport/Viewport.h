#pragma once

#include "editor/viewport/Canvas.h"
#include "editor/viewport/Decorations.h"
#include "editor/viewport/Orbit.h"
#include "editor/viewport/Overlay.h"
#include "editor/viewport/Tools.h"

#include <QElapsedTimer>
#include <QTimer>

namespace osgTessera::editor {

/// Shows the document, and takes the mouse.
class Viewport : public Canvas {
    Q_OBJECT
public:
    explicit Viewport(Document& document);

    /// Of the free camera.
    offscreen::Pose pose() const;
    osg::Vec4f background() const;
    /// The selection, or else everything.
    void frameSelection();
    /// In degrees, as in Orbit.
    void lookFrom(double heading, double elevation);
    /// Rotate, zoom in, zoom out, random, and then still again.
    void stepMotion();
    /// Draws now, and once more when things have settled.
    void redraw();

    void setTool(Tool tool);
    void setGridVisible(bool isVisible);
    void setStatisticsVisible(bool isVisible);

    std::optional<Hit> pick(QPointF position) const;
    /// Where a point of the world is in the widget.
    QPointF project(const osg::Vec3d& point) const;

Q_SIGNALS:
    /// The picture is final, and counts of what it drew are up to date.
    void settled();

protected:
    void prepare(osg::Camera& camera, QSize pixels) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void follow(int what);
    void afterFrame();
    void stopMotion();
    /// Goes over to the free camera, from where the view is now.
    void takeControl();
    osg::BoundingBox boundsOf(const Nodes& nodes) const;
    /// The model's camera that is looked through, if any.
    std::optional<Camera> chosenCamera() const;
    /// The view matrix and the projection that are in use.
    std::pair<osg::Matrixd, osg::Matrixd> matrices() const;
    /// The start and the unit direction of the line of sight through a place in the widget.
    std::pair<osg::Vec3d, osg::Vec3d> sightThrough(QPointF position) const;
    void brush(QPointF from, QPointF to, bool isMarked);
    void updateOverlay();
    void placeOverlay();

    Document& _document;
    Orbit _orbit;
    std::optional<offscreen::Motion> _motion;
    QElapsedTimer _motionClock;
    bool _needsFraming = false;

    Tool _tool = Tool::Select;
    QPointF _pressed;
    QPointF _last;
    bool _hasDragged = false;
    int _stroke = 0;

    osg::ref_ptr<osg::Group> _model = new osg::Group;
    osg::ref_ptr<osg::Group> _grid = new osg::Group;
    osg::ref_ptr<osg::Group> _marks = new osg::Group;
    osg::ref_ptr<Highlight> _highlight = new Highlight;
    bool _hasStaleMarks = false;

    QTimer _settling;
    bool _isLastFrame = false;
    QElapsedTimer _countClock;
    std::size_t _triangles = 0;
    bool _showsStatistics = true;
    /// Between the labels and the picture, since Qt draws the picture again whenever a child of it changes size.
    QWidget* _overlay = new QWidget(this);
    Plate* _statistics = new Plate(_overlay);
    Plate* _hint = new Plate(_overlay);
    Legend* _legend = new Legend(_overlay);
};

} // namespace osgTessera::editor
