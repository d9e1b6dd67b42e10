#include "editor/window/Theme.h"

#include <QApplication>
#include <QPainter>
#include <QPalette>

namespace osgTessera::editor {

void applyTheme(const QString& name) {
    if (name != "light" && name != "dark")
        return QApplication::setPalette(QPalette());
    const bool isDark = name == "dark";
    QPalette palette(QColor(isDark ? 0x45474C : 0xF2F2F3), QColor(isDark ? 0x37393D : 0xECECEE));
    const QColor text(isDark ? 0xE4E4E6 : 0x1C1C1E);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, QColor(isDark ? 0x7A7C80 : 0x9A9A9E));
    }
    palette.setColor(QPalette::Base, QColor(isDark ? 0x202124 : 0xFFFFFF));
    palette.setColor(QPalette::PlaceholderText, QColor(isDark ? 0xA2A5AB : 0x64666B));
    palette.setColor(QPalette::Highlight, QColor(0x3574C9));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(isDark ? 0x7DB4FF : 0x1F5FB4));
    QApplication::setPalette(palette);
}

/// A square whose cells get finer towards one corner.
QIcon applicationIcon() {
    QPixmap pixmap(256, 256);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    int step = 0;
    for (qreal size = 128; size >= 32; size /= 2, ++step) {
        painter.setBrush(QColor::fromHsv(215 - 8 * step, 190 - 30 * step, 200 + 20 * step));
        const QRectF cell = QRectF(256 - 2 * size, 0, size, size).adjusted(4, 4, -4, -4);
        for (const QPointF offset : {QPointF(0, 0), QPointF(0, size), QPointF(size, size)})
            painter.drawRoundedRect(cell.translated(offset), 8, 8);
    }
    painter.setBrush(QColor(0xFF9E1A));
    painter.drawRoundedRect(QRectF(228, 4, 24, 24), 8, 8);
    return pixmap;
}

} // namespace osgTessera::editor
