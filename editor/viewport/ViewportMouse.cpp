// Positions stay in the widget's own units, so the screen's pixel ratio plays no part here.
#include "editor/viewport/Viewport.h"

#include <QApplication>
#include <QMouseEvent>

namespace osgTessera::editor {
namespace {

constexpr double brushRadius = 10;

} // namespace

std::pair<osg::Vec3d, osg::Vec3d> Viewport::sightThrough(QPointF position) const {
    const auto [view, lens] = matrices();
    const osg::Vec3d across((2 * position.x() / width() - 1) / lens(0, 0),
                            (1 - 2 * position.y() / height()) / lens(1, 1), 0);
    const bool isOrthographic = lens(2, 3) == 0;
    osg::Vec3d sight = osg::Vec3d(0, 0, -1) + (isOrthographic ? osg::Vec3d() : across);
    sight.normalize();
    return {(isOrthographic ? across : osg::Vec3d()) * osg::Matrixd::inverse(view),
            osg::Matrixd::transform3x3(view, sight)};
}

QPointF Viewport::project(const osg::Vec3d& point) const {
    const osg::Vec3d clip = point * matrices().first * matrices().second;
    return {(clip.x() + 1) * width() / 2, (1 - clip.y()) * height() / 2};
}

std::optional<Hit> Viewport::pick(QPointF position) const {
    if (!_document.scene())
        return {};
    const auto [eye, sight] = sightThrough(position);
    const osg::BoundingSphere& bounds = _model->getBound();
    return _document.scene()->pick(eye, eye + sight * 2 * ((eye - bounds.center()).length() + bounds.radius()));
}

void Viewport::brush(QPointF from, QPointF to, bool isMarked) {
    std::vector<Hit> hits;
    const int steps = static_cast<int>(std::ceil(QLineF(from, to).length() / brushRadius));
    // A click takes one meshlet, and a stroke all within the brush's width.
    const QPointF across =
        steps == 0 ? QPointF()
                   : QPointF(from.y() - to.y(), to.x() - from.x()) * (brushRadius / QLineF(from, to).length());
    for (int step = std::min(steps, 1); step <= steps; ++step) {
        for (int side = steps == 0 ? 1 : -1; side <= 1; ++side) {
            if (const std::optional<Hit> hit = pick(from + (to - from) * step / std::max(steps, 1) + across * side))
                hits.push_back(*hit);
        }
    }
    markMeshlets(_document, hits, isMarked, _stroke);
}

void Viewport::mousePressEvent(QMouseEvent* event) {
    stopMotion();
    _pressed = _last = event->position();
    _hasDragged = false;
    const bool paints = _tool == Tool::Mark && event->button() == Qt::LeftButton &&
                        !event->modifiers().testAnyFlags(Qt::AltModifier | Qt::ShiftModifier);
    _stroke = paints ? _document.newGesture() : 0;
    if (paints)
        brush(_last, _last, !event->modifiers().testFlag(Qt::ControlModifier));
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
    _hasDragged =
        _hasDragged || (event->position() - _pressed).manhattanLength() >= QApplication::startDragDistance() / 2.0;
    if (!_hasDragged || event->buttons() == Qt::NoButton)
        return;
    const QPointF from = std::exchange(_last, event->position());
    if (_stroke != 0)
        return brush(from, _last, !event->modifiers().testFlag(Qt::ControlModifier));
    takeControl();
    if (event->buttons().testFlag(Qt::MiddleButton) || event->modifiers().testFlag(Qt::ShiftModifier))
        _orbit.pan((_last - from) / height(), 2 / projection()(1, 1));
    else
        _orbit.turn((_last - from) / height());
    redraw();
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
    if (_hasDragged || _stroke != 0 || event->button() != Qt::LeftButton)
        return;
    const std::optional<Hit> hit = pick(event->position());
    if (_tool == Tool::Select)
        selectAt(_document, hit, event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier));
    else if (_tool == Tool::Edge && hit)
        toggleEdge(_document, *hit);
}

void Viewport::mouseDoubleClickEvent(QMouseEvent* event) {
    mousePressEvent(event);
    if (_tool == Tool::Select && event->button() == Qt::LeftButton) {
        _hasDragged = true;
        frameSelection();
    }
}

void Viewport::wheelEvent(QWheelEvent* event) {
    takeControl();
    const std::optional<Hit> hit = pick(event->position());
    _orbit.zoom(std::pow(0.85, event->angleDelta().y() / 120.0),
                hit ? hit->point : pose().eye + sightThrough(event->position()).second * _orbit.distance);
    redraw();
}

} // namespace osgTessera::editor
