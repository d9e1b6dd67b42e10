#include "editor/window/MainWindow.h"

#include "editor/panels/WarningList.h"
#include "editor/window/Welcome.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMimeData>
#include <QProgressBar>
#include <QSettings>
#include <QStatusBar>

namespace osgTessera::editor {
namespace {

QString droppedFile(const QDropEvent& event) {
    return event.mimeData()->urls().value(0).toLocalFile();
}

} // namespace

MainWindow::MainWindow() {
    setAcceptDrops(true);
    resize(1280, 780);
    createTools();
    createCenter();
    createDocks();
    createStatusBar();
    createMenus();
    _firstLayout = saveState();
    const QSettings settings;
    restoreGeometry(settings.value("geometry").toByteArray());
    restoreState(settings.value("docks").toByteArray());

    connect(&_document, &Document::changed, this, &MainWindow::follow);
    connect(&_document.history(), &QUndoStack::cleanChanged, this,
            [this](bool isClean) { setWindowModified(!isClean); });
    // Queued, so that the box does not hold up the jobs that wait.
    connect(
        &_document.jobs(), &Jobs::failed, this,
        [this](const QString& label, const QString& message) {
            if (onFailure)
                onFailure(message);
            else
                ask(*this, tr("%1 failed.").arg(label), message, {tr("OK")});
        },
        Qt::QueuedConnection);
    follow(Document::NewStatus);
}

/// The widgets go first, since they refer to the document.
MainWindow::~MainWindow() {
    _document.disconnect();
    _document.history().disconnect();
    _document.jobs().disconnect();
    delete _viewport;
    delete _timeline;
    qDeleteAll(findChildren<QDockWidget*>());
}

void MainWindow::createCenter() {
    _reloadBanner->setObjectName("reloadBanner");
    auto* banner = new QHBoxLayout(_reloadBanner);
    banner->setContentsMargins(8, 4, 4, 4);
    banner->addWidget(new QLabel(tr("The file has been changed by another program.")), 1);
    for (const bool reloads : {true, false}) {
        auto* button = new QPushButton(reloads ? tr("Reload") : tr("Keep Mine"));
        button->setObjectName(reloads ? "reload" : "keepMine");
        banner->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, reloads] {
            _reloadBanner->hide();
            const bool isSure = !reloads || _document.history().isClean() ||
                                ask(*this, tr("Reload the file?"), tr("Your unsaved changes are lost if you do."),
                                    {tr("&Reload"), tr("Cancel")}) == 0;
            if (reloads && isSure)
                _document.open(_document.path());
        });
    }
    _reloadBanner->hide();
    connect(&_files, &Files::changedOnDisk, _reloadBanner, &QWidget::show);
    connect(&_document, &Document::saved, _reloadBanner, &QWidget::hide);

    if (_glShortfall.isEmpty()) {
        _pages->addWidget(createWelcome(_files));
        _pages->addWidget(_viewport);
    } else {
        auto* explanation = new QLabel(_glShortfall);
        explanation->setWordWrap(true);
        explanation->setAlignment(Qt::AlignCenter);
        explanation->setMargin(40);
        _pages->addWidget(explanation);
    }
    // The viewport stays in the middle, since moving it to another window would replace its GL context.
    auto* center = new QWidget;
    auto* layout = new QVBoxLayout(center);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(_reloadBanner);
    layout->addWidget(_pages, 1);
    layout->addWidget(_timeline);
    setCentralWidget(center);
}

void MainWindow::createDocks() {
    const auto addDock = [this](const char* name, const QString& title, QWidget* content, Qt::DockWidgetArea area) {
        auto* dock = new QDockWidget(title);
        dock->setObjectName(name);
        dock->setWidget(content);
        addDockWidget(area, dock);
        return dock;
    };
    _inspector = new Inspector(_document, _tools[static_cast<int>(Tool::Mark)], _tools[static_cast<int>(Tool::Edge)]);
    connect(_viewport, &Viewport::settled, _inspector, &Inspector::showCounts);
    if (!_glShortfall.isEmpty())
        connect(&_document, &Document::changed, _inspector, &Inspector::showCounts);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    QDockWidget* tree = addDock("sceneDock", tr("Scene"), _tree, Qt::LeftDockWidgetArea);
    QDockWidget* inspector = addDock("inspectorDock", tr("Inspector"), _inspector, Qt::RightDockWidgetArea);
    _warningsDock = addDock("warningsDock", tr("Warnings"), new WarningList(_document), Qt::BottomDockWidgetArea);
    _warningsDock->hide();
    const int letter = fontMetrics().horizontalAdvance('x');
    resizeDocks({tree, inspector}, {32 * letter, 52 * letter}, Qt::Horizontal);
}

void MainWindow::createStatusBar() {
    auto* progress = new QProgressBar;
    progress->setMaximumSize(260, fontMetrics().height() + 4);
    auto* cancel = new QToolButton;
    cancel->setObjectName("cancel");
    cancel->setText(tr("Cancel"));
    cancel->setMaximumHeight(progress->maximumHeight());
    statusBar()->setMinimumHeight(progress->maximumHeight() + 8);
    // Work that is over in a blink shows nothing.
    auto* delay = new QTimer(this);
    delay->setSingleShot(true);
    delay->setInterval(200);
    for (QWidget* widget : std::array<QWidget*, 2>{progress, cancel}) {
        statusBar()->addPermanentWidget(widget);
        widget->hide();
        connect(delay, &QTimer::timeout, widget, &QWidget::show);
        connect(&_document.jobs(), &Jobs::idle, widget, &QWidget::hide);
    }
    connect(&_document.jobs(), &Jobs::idle, delay, &QTimer::stop);
    connect(&_document.jobs(), &Jobs::progressed, this, [=](const QString& step, int percent) {
        progress->setFormat(step.left(40) + "  %p%");
        progress->setValue(percent);
        if (!delay->isActive() && !progress->isVisible())
            delay->start();
    });
    connect(cancel, &QToolButton::clicked, &_document.jobs(), &Jobs::cancel);
    connect(&_document, &Document::saved, this,
            [this] { statusBar()->showMessage(tr("Saved %1").arg(_document.path()), 4000); });
}

void MainWindow::follow(int what) {
    if ((what & Document::NewFile) != 0) {
        _pages->setCurrentIndex(_pages->count() - 1);
        _reloadBanner->hide();
        _tools.front()->trigger();
        _viewport->setFocus();
        _warningCount = 0;
    }
    if ((what & Document::NewStatus) == 0)
        return;
    for (QAction* action : _modelActions)
        action->setEnabled(_document.scene() != nullptr);
    setWindowTitle(_document.scene() ? QFileInfo(_document.path()).fileName().replace("[*]", "[*][*]") + "[*]"
                                     : QString());
    const qsizetype count = _document.warnings().size();
    _warningsDock->setWindowTitle(count == 0 ? tr("Warnings") : tr("Warnings (%1)").arg(count));
    if (count > std::exchange(_warningCount, count))
        _warningsDock->show();
    else if (count == 0 && (what & Document::NewFile) != 0)
        _warningsDock->hide();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(_files.mayClose());
    if (!event->isAccepted())
        return;
    _files.close();
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("docks", saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Later, so that a question about unsaved work does not hold up the program that the file came from.
    QTimer::singleShot(0, this, [this, path = droppedFile(*event)] { _files.open(path); });
}

} // namespace osgTessera::editor
