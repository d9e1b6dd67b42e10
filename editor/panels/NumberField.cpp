#include "editor/panels/NumberField.h"

#include <QHBoxLayout>
#include <QLineEdit>

#include <cmath>

namespace osgTessera::editor {
namespace {

constexpr int sliderSteps = 1000;

class MixedSpinBox : public QDoubleSpinBox {
public:
    MixedSpinBox() { lineEdit()->setPlaceholderText(NumberField::tr("Mixed")); }

    QString textFromValue(double number) const override {
        return isMixed ? QString() : QDoubleSpinBox::textFromValue(number);
    }

    bool isMixed = false;
};

} // namespace

NumberField::NumberField(const QString& name, const Range& range) : _range(range), _box(new MixedSpinBox) {
    _slider->setObjectName(name + "Slider");
    _slider->setRange(0, sliderSteps);
    _slider->setSingleStep(sliderSteps / 50);
    _slider->setPageStep(sliderSteps / 10);
    _box->setObjectName(name + "Box");
    _box->setDecimals(range.decimals);
    _box->setRange(range.minimum, range.maximum);
    _box->setSingleStep(range.decimals == 0 ? 1 : 0.05);
    _box->setKeyboardTracking(false);
    _box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    _box->setAlignment(Qt::AlignRight);
    _box->setFixedWidth(fontMetrics().horizontalAdvance("000.000"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(_slider);
    layout->addWidget(_box);

    connect(_slider, &QSlider::sliderReleased, this, [this] { _isDragging = false; });
    connect(_slider, &QSlider::valueChanged, this, [this](int step) {
        const double share = static_cast<double>(step) / sliderSteps;
        const QSignalBlocker blocker(_box);
        static_cast<MixedSpinBox*>(_box)->isMixed = false;
        _box->setValue(isLogarithmic() ? _range.minimum * std::pow(_range.sliderMaximum / _range.minimum, share)
                                       : std::lerp(_range.minimum, _range.sliderMaximum, share));
        Q_EMIT edited(value(), std::exchange(_isDragging, _slider->isSliderDown()));
    });
    connect(_box, &QDoubleSpinBox::valueChanged, this, [this](double number) {
        display(number);
        Q_EMIT edited(number, false);
    });
    // Typing the value that the box already has, hidden behind "Mixed", changes nothing in the box itself.
    connect(_box->findChild<QLineEdit*>(), &QLineEdit::textEdited, this, [this] {
        if (std::exchange(static_cast<MixedSpinBox*>(_box)->isMixed, false))
            connect(
                _box, &QAbstractSpinBox::editingFinished, this, [this] { Q_EMIT edited(value(), false); },
                Qt::SingleShotConnection);
    });
}

void NumberField::display(std::optional<double> value) {
    const QSignalBlocker boxBlocker(_box);
    const QSignalBlocker sliderBlocker(_slider);
    static_cast<MixedSpinBox*>(_box)->isMixed = !value;
    const double number = value.value_or(_range.minimum);
    _box->setValue(number);
    const double share = isLogarithmic()
                             ? std::log(number / _range.minimum) / std::log(_range.sliderMaximum / _range.minimum)
                             : (number - _range.minimum) / (_range.sliderMaximum - _range.minimum);
    if (!_slider->isSliderDown())
        _slider->setValue(static_cast<int>(std::lround(std::min(share, 1.0) * sliderSteps)));
}

} // namespace osgTessera::editor
