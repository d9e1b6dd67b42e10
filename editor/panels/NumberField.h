#pragma once

#include <QDoubleSpinBox>
#include <QSlider>

#include <optional>

namespace osgTessera::editor {

/// A slider and a box for one number, which may be mixed.
class NumberField : public QWidget {
    Q_OBJECT
public:
    struct Range {
        double minimum;
        double maximum;
        double sliderMaximum; ///< more can be typed
        int decimals;
    };

    NumberField(const QString& name, const Range& range);

    /// Nothing shows as mixed. It sends no signal.
    void display(std::optional<double> value);
    double value() const { return _box->value(); }

Q_SIGNALS:
    /// `continues`: it is not the first value of a drag.
    void edited(double value, bool continues);

private:
    /// A range that spans more than a factor of ten, from above zero, slides by ratio.
    bool isLogarithmic() const { return _range.minimum > 0 && _range.sliderMaximum > 10 * _range.minimum; }

    Range _range;
    QSlider* _slider = new QSlider(Qt::Horizontal);
    QDoubleSpinBox* _box;
    bool _isDragging = false;
};

} // namespace osgTessera::editor
