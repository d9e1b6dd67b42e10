#include "editor/viewport/Viewport.h"

#include <osg/ComputeBoundsVisitor>

#include <QLocale>

#include <numeric>

namespace osgTessera::editor {
namespace {

using offscreen::Motion;

constexpr double secondsPerMotion = 8;
constexpr int margin = 8;

} // namespace

Viewport::Viewport(Document& document) : _document(document) {
    setObjectName("viewport");
    _overlay->setAttribute(Qt::WA_TransparentForMouseEvents);
    _statistics->setObjectName("statistics");
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(240, 180);
    for (osg::Node* part : std::array<osg::Node*, 4>{_model.get(), _grid.get(), _marks.get(), _highlight.get()})
        content().addChild(part);

    // Refinement that found its buffers too small, or its budget, is put right in the frame after.
    _settling.setSingleShot(true);
    _settling.setInterval(120);
    connect(&_settling, &QTimer::timeout, this, [this] {
        _isLastFrame = true;
        update();
    });
    connect(this, &QOpenGLWidget::frameSwapped, this, &Viewport::afterFrame);
    connect(&document, &Document::changed, this, &Viewport::follow);
    connect(&document, &Document::showingChanged, this, [this] { follow(Document::NewVisibility); });
    _countClock.start();
}

void Viewport::follow(int what) {
    const LiveScene* scene = _document.scene().get();
    if (!scene || what == Document::NewStatus)
        return;
    if ((what & Document::NewScene) != 0) {
        _model->removeChildren(0, 1);
        _model->addChild(&scene->root());
    }
    if ((what & Document::NewFile) != 0) {
        _grid->removeChildren(0, 1);
        _grid->addChild(createGrid(boundsOf(scene->topNodes())));
        _motion.reset();
        _orbit = {{}, 1, osg::DegreesToRadians(25.0), osg::DegreesToRadians(18.0)};
        _needsFraming = true;
    }
    if ((what & (Document::NewScene | Document::NewSelection | Document::NewVisibility)) != 0)
        _highlight->setNodes(*scene, _document.selection());
    _hasStaleMarks = true;
    updateOverlay();
    redraw();
}

void Viewport::redraw() {
    _isLastFrame = false;
    _settling.start();
    update();
}

void Viewport::prepare(osg::Camera& camera, QSize pixels) {
    // Only now is the widget's shape known.
    if (std::exchange(_needsFraming, false))
        frameSelection();
    if (std::exchange(_hasStaleMarks, false)) {
        _marks->removeChildren(0, 1);
        Nodes all(_tool == Tool::Mark ? _document.model().nodeCount() : 0);
        std::iota(all.begin(), all.end(), 0);
        std::erase_if(all, [this](int node) { return !_document.scene()->node(node) || _document.isHidden(node); });
        if (!all.empty())
            _marks->addChild(createMarks(*_document.scene(), all));
    }
    camera.setClearColor(background());
    camera.setViewMatrix(pose().viewMatrix());
    camera.setComputeNearFarMode(osg::Camera::COMPUTE_NEAR_FAR_USING_BOUNDING_VOLUMES);
    if (const std::optional<Camera> chosen = chosenCamera())
        offscreen::lookThrough(*chosen, static_cast<double>(width()) / height(), camera);
    _highlight->setSize(pixels.width(), pixels.height(), devicePixelRatioF());
}

/// Qt also calls this when only a label over the viewport has changed.
void Viewport::afterFrame() {
    const bool isSettled = std::exchange(_isLastFrame, false);
    if (_document.scene() && (isSettled || (_settling.isActive() && _countClock.hasExpired(1000)))) {
        _triangles = _showsStatistics ? _document.scene()->summarize(_document.scene()->topNodes()).trianglesDrawn : 0;
        _countClock.start();
        updateOverlay();
    }
    if (_motion)
        redraw();
    else if (isSettled)
        Q_EMIT settled();
}

osg::Vec4f Viewport::background() const {
    const bool isDark = palette().color(QPalette::Window).lightnessF() < 0.5f;
    return (isDark ? osg::Vec4f(62, 65, 71, 255) : osg::Vec4f(108, 112, 120, 255)) / 255;
}

offscreen::Pose Viewport::pose() const {
    if (!_motion)
        return _orbit.pose();
    const double progress = static_cast<double>(_motionClock.elapsed()) / (1000 * secondsPerMotion);
    return offscreen::poseAlong(_orbit.pose(), *_motion,
                                *_motion == Motion::Random ? progress / 2 : std::fmod(progress, 1));
}

std::optional<Camera> Viewport::chosenCamera() const {
    const int chosen = _document.showing().camera;
    return chosen < 0 ? std::nullopt : std::optional(camerasOf(_document.scene()->root())[chosen]);
}

std::pair<osg::Matrixd, osg::Matrixd> Viewport::matrices() const {
    if (const std::optional<Camera> chosen = chosenCamera())
        return {chosen->viewMatrix(), chosen->projection(static_cast<double>(width()) / height())};
    return {pose().viewMatrix(), projection()};
}

osg::BoundingBox Viewport::boundsOf(const Nodes& nodes) const {
    osg::ComputeBoundsVisitor visitor;
    for (const int node : nodes) {
        osg::Matrixd matrix = worldMatrixOf(*_document.scene(), _document.scene()->facts(node).parent);
        visitor.pushMatrix(matrix);
        _document.scene()->node(node)->accept(visitor);
        visitor.popMatrix();
    }
    return visitor.getBoundingBox();
}

void Viewport::frameSelection() {
    takeControl();
    if (const osg::BoundingBox box = boundsOf(_document.targets()); box.valid()) {
        const Orbit home = Orbit::from(offscreen::homePose(osg::BoundingSphere(box), projection()));
        _orbit = {home.target, home.distance, _orbit.heading, _orbit.elevation};
    }
    redraw();
}

void Viewport::lookFrom(double heading, double elevation) {
    takeControl();
    _orbit.heading = osg::DegreesToRadians(heading);
    _orbit.elevation = osg::DegreesToRadians(elevation);
    redraw();
}

void Viewport::stepMotion() {
    if (chosenCamera())
        takeControl();
    _motion = !_motion                     ? Motion::Rotate
              : *_motion == Motion::Random ? std::nullopt
                                           : std::optional(Motion(static_cast<int>(*_motion) + 1));
    _motionClock.start();
    updateOverlay();
    redraw();
}

void Viewport::stopMotion() {
    if (_motion) {
        _orbit = Orbit::from(pose());
        _motion.reset();
        updateOverlay();
    }
}

void Viewport::takeControl() {
    stopMotion();
    if (!chosenCamera())
        return;
    const auto [eye, sight] = sightThrough(QRectF(rect()).center());
    const osg::BoundingSphere& bounds = _model->getBound();
    _orbit = Orbit::from(
        {eye, eye + sight * std::max((osg::Vec3d(bounds.center()) - eye) * sight, 0.1 * bounds.radius() + 1e-6)});
    Showing showing = _document.showing();
    showing.camera = -1;
    _document.setShowing(showing);
}

void Viewport::setTool(Tool tool) {
    _tool = tool;
    setCursor(tool == Tool::Select ? Qt::ArrowCursor : Qt::CrossCursor);
    follow(Document::NewValues);
}

void Viewport::setGridVisible(bool isVisible) {
    _grid->setNodeMask(isVisible ? ~0U : 0);
    redraw();
}

void Viewport::setStatisticsVisible(bool isVisible) {
    _showsStatistics = isVisible;
    follow(Document::NewValues);
}

void Viewport::resizeEvent(QResizeEvent* event) {
    Canvas::resizeEvent(event);
    _overlay->resize(size());
    placeOverlay();
    redraw();
}

void Viewport::updateOverlay() {
    const Settings& overrides = _document.overrides();
    QStringList lines;
    if (_showsStatistics && _triangles > 0)
        lines << tr("%L1 triangles  ·  %L2 ms").arg(_triangles).arg(frameMilliseconds(), 0, 'f', 1);
    if (overrides.has(Setting::Tessellation))
        lines << (overrides.text(Setting::Tessellation) == "off" ? tr("Tessellation hidden (T)")
                                                                 : tr("Tessellation previewed (T)"));
    if (overrides.has(Setting::Freeze))
        lines << tr("Detail frozen");
    if (overrides.has(Setting::PackedTextures))
        lines << tr("Original maps, not packed");
    if (_motion)
        lines << tr("Camera: %1 (Space)")
                     .arg(QStringList{tr("rotate"), tr("zoom in"), tr("zoom out"),
                                      tr("random")}[static_cast<int>(*_motion)]);
    _statistics->display(lines.join('\n'));
    _hint->display(
        _tool == Tool::Mark
            ? tr("Click or drag to mark where it tessellates\nCtrl unmarks  ·  right-drag orbits  ·  Esc ends")
        : _tool == Tool::Edge ? tr("Click by an edge to add or remove its outline  ·  Esc ends")
                              : QString());
    _legend->setVisible(overrides.text(Setting::View) == "levels");
    placeOverlay();
}

void Viewport::placeOverlay() {
    _statistics->move(margin, margin);
    _hint->move(margin, height() - _hint->height() - margin);
    _legend->move(width() - _legend->width() - margin, margin);
}

} // namespace osgTessera::editor
