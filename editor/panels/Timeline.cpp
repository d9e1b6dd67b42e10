#include "editor/panels/Timeline.h"

#include <osgTessera/Parts.h>

#include <QHBoxLayout>

namespace osgTessera::editor {
namespace {

constexpr int timeSteps = 1000;

} // namespace

Timeline::Timeline(Document& document) : _document(document) {
    setObjectName("timeline");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 8, 4);
    const auto add = [row](QWidget* widget, const char* name, const QString& help, int stretch = 0) {
        widget->setObjectName(name);
        widget->setToolTip(help);
        widget->setAccessibleName(help);
        row->addWidget(widget, stretch);
    };
    add(_clips, "clip", tr("The animation clip"));
    add(_play, "play", tr("Play or pause (P)"));
    add(_slider, "time", tr("The time in the clip"), 1000);
    add(_time, "timeLabel", {});
    row->addStretch(1);
    add(_variants, "variant", tr("The material variant"));
    add(_cameras, "camera", tr("The camera to look through"));
    _slider->setRange(0, timeSteps);
    for (QComboBox* box : {_clips, _variants, _cameras}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(12);
    }

    connect(_clips, &QComboBox::activated, this, [this](int item) {
        change([item](Showing& showing) {
            showing.clip = item - 1;
            showing.time = 0;
        });
        setPlaying(_ticks.isActive() && item > 0);
    });
    connect(_variants, &QComboBox::activated, this, [this](int item) {
        change([&](Showing& showing) {
            showing.variant = item == 0 ? std::string() : variantsOf(_document.scene()->root())[item - 1];
        });
    });
    connect(_cameras, &QComboBox::activated, this,
            [this](int item) { change([item](Showing& showing) { showing.camera = item - 1; }); });
    connect(_play, &QToolButton::clicked, this, &Timeline::togglePlaying);
    connect(_slider, &QSlider::valueChanged, this, [this](int step) {
        setPlaying(false);
        change([&](Showing& showing) {
            showing.clip = std::max(showing.clip, 0);
            showing.time = _durations[showing.clip] * step / timeSteps;
        });
    });
    _ticks.setInterval(16);
    connect(&_ticks, &QTimer::timeout, this, [this] {
        change([this](Showing& showing) {
            showing.time = duration() > 0
                               ? std::fmod(showing.time + static_cast<double>(_sinceTick.restart()) / 1000, duration())
                               : 0;
        });
    });
    connect(&document, &Document::showingChanged, this, &Timeline::display);
    connect(&document, &Document::changed, this, [this](int what) {
        if ((what & Document::NewFile) != 0)
            fill();
    });
    hide();
}

void Timeline::fill() {
    osg::Node& root = _document.scene()->root();
    _durations.clear();
    for (const auto& [box, first] : {std::pair(_clips, tr("Rest pose")), std::pair(_variants, tr("Default materials")),
                                     std::pair(_cameras, tr("Free camera"))}) {
        box->clear();
        box->addItem(first);
    }
    const osgAnimation::BasicAnimationManager* manager = animationManagerOf(root);
    for (const auto& clip : manager ? manager->getAnimationList() : osgAnimation::AnimationList()) {
        _clips->addItem(QString::fromStdString(clip->getName()));
        _durations.push_back(clip->getDuration());
    }
    for (const std::string& name : variantsOf(root))
        _variants->addItem(QString::fromStdString(name));
    for (const Camera& camera : camerasOf(root)) {
        const QString name = QString::fromStdString(camera.name.empty() ? camera.node->getName() : camera.name);
        _cameras->addItem(name.isEmpty() ? tr("Camera %1").arg(_cameras->count()) : name);
    }
    for (QWidget* part : std::array<QWidget*, 4>{_clips, _play, _slider, _time})
        part->setVisible(!_durations.empty());
    _variants->setVisible(_variants->count() > 1);
    _cameras->setVisible(_cameras->count() > 1);
    setVisible(_clips->count() + _variants->count() + _cameras->count() > 3);
    setPlaying(false);
    display();
}

double Timeline::duration() const {
    return _document.showing().clip < 0 ? 0 : _durations[_document.showing().clip];
}

void Timeline::display() {
    const Showing& showing = _document.showing();
    const QSignalBlocker quiet(_slider);
    _clips->setCurrentIndex(showing.clip + 1);
    _cameras->setCurrentIndex(showing.camera + 1);
    if (!_slider->isSliderDown())
        _slider->setValue(duration() > 0 ? static_cast<int>(std::lround(timeSteps * showing.time / duration())) : 0);
    _time->setText(tr("%L1 / %L2 s").arg(showing.time, 0, 'f', 2).arg(duration(), 0, 'f', 2));
}

void Timeline::change(const std::function<void(Showing&)>& change) {
    Showing showing = _document.showing();
    change(showing);
    _document.setShowing(showing);
}

void Timeline::togglePlaying() {
    if (_durations.empty())
        return;
    change([](Showing& showing) { showing.clip = std::max(showing.clip, 0); });
    setPlaying(!_ticks.isActive());
}

void Timeline::setPlaying(bool isPlaying) {
    _play->setText(isPlaying ? tr("Pause") : tr("Play"));
    _sinceTick.start();
    isPlaying ? _ticks.start() : _ticks.stop();
}

} // namespace osgTessera::editor
