#include "editor/window/Welcome.h"

#include "editor/window/Theme.h"

#include <QCoreApplication>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace osgTessera::editor {

QWidget* createWelcome(Files& files) {
    auto* page = new QWidget;
    page->setObjectName("welcome");
    page->setAutoFillBackground(true);
    page->setBackgroundRole(QPalette::Base);
    auto* layout = new QVBoxLayout(page);
    const auto add = [layout](QWidget* widget) { layout->addWidget(widget, 0, Qt::AlignHCenter); };
    const auto addFile = [&](const QString& label, const QString& path) {
        auto* button = new QPushButton(QString(label).replace("&", "&&"));
        button->setFlat(true);
        button->setCursor(Qt::PointingHandCursor);
        button->setStyleSheet("color: palette(link); border: none; padding: 2px");
        button->setToolTip("<nobr>" + path.toHtmlEscaped());
        QObject::connect(button, &QPushButton::clicked, &files, [&files, path] { files.open(path); });
        add(button);
    };

    layout->addStretch(2);
    auto* icon = new QLabel;
    icon->setPixmap(applicationIcon().pixmap(QSize(72, 72), page->devicePixelRatioF()));
    add(icon);
    auto* text = new QLabel(Files::tr(
        "<h2>Drop a model here</h2><p>glTF, or any format that OpenSceneGraph reads: OBJ, OSGB, OpenFlight…"));
    text->setAlignment(Qt::AlignCenter);
    text->setMargin(10);
    add(text);
    auto* open = new QPushButton(Files::tr("Open a Model…"));
    QObject::connect(open, &QPushButton::clicked, &files, &Files::chooseAndOpen);
    add(open);
    layout->addSpacing(12);
    if (const QString showcase =
            QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/osgTessera/showcase.glb");
        QFileInfo::exists(showcase))
        addFile(Files::tr("Try the showcase"), showcase);
    for (const QString& path : Files::recent().mid(0, 5))
        addFile(QFileInfo(path).fileName(), path);
    layout->addStretch(3);
    return page;
}

} // namespace osgTessera::editor
