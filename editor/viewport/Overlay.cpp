#include "editor/viewport/Overlay.h"

#include <QPainter>

#include <cmath>

namespace osgTessera::editor {

Plate::Plate(QWidget* parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    setStyleSheet("color: #eee; background: rgba(0, 0, 0, 150); border-radius: 4px; padding: 4px 7px");
    hide();
}

void Plate::display(const QString& text) {
    setText(text);
    adjustSize();
    setVisible(!text.isEmpty());
}

Legend::Legend(QWidget* parent) : QWidget(parent) {
    const int line = fontMetrics().height();
    resize(16 * line, 4 * line);
    hide();
}

void Legend::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 150));
    painter.drawRoundedRect(rect(), 4, 4);

    const int line = fontMetrics().height();
    const QRectF bar(1.5 * line, 1.6 * line, width() - 3.0 * line, 0.8 * line);
    const auto placeOf = [&bar](double level) { return bar.left() + bar.width() * std::log2(level) / 12; };
    QLinearGradient colors(bar.topLeft(), bar.topRight());
    // As in shaders/views.glsl: octaves of segments, and hues.
    for (const auto& [octaves, hue] : {std::pair(0.0, 240), {1.5, 180}, {3.0, 120}, {4.5, 60}, {6.0, 0}, {12.0, 300}})
        colors.setColorAt(octaves / 12, QColor::fromHsv(hue, 255, 255));
    painter.fillRect(bar, colors);
    painter.setPen(QColor(0xEE, 0xEE, 0xEE));
    painter.drawText(QRectF(0, 0, width(), bar.top()), Qt::AlignCenter, tr("Segments along an edge"));
    for (const int level : {1, 8, 64, 512, 4096})
        painter.drawText(QRectF(placeOf(level) - 2 * line, bar.bottom(), 4 * line, 1.4 * line), Qt::AlignCenter,
                         QString::number(level));
}

} // namespace osgTessera::editor
