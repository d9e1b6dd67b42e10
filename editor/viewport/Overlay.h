#pragma once

#include <QLabel>

namespace osgTessera::editor {

/// Text on a dark plate over the viewport.
class Plate : public QLabel {
public:
    explicit Plate(QWidget* parent);

    /// With no text, it hides.
    void display(const QString& text);
};

/// The colours of `view=levels`.
class Legend : public QWidget {
public:
    explicit Legend(QWidget* parent);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace osgTessera::editor
