#include "editor/window/Files.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace osgTessera::editor {
namespace {

constexpr int mostRecent = 8;

std::pair<QDateTime, qint64> stampOf(const QString& path) {
    const QFileInfo info(path);
    return {info.lastModified(), info.size()};
}

} // namespace

int ask(QWidget& window, const QString& text, const QString& details, const QStringList& buttons) {
    QMessageBox box(buttons.size() > 1 ? QMessageBox::Question : QMessageBox::Warning,
                    QCoreApplication::applicationName(), text + "\n\n" + details, QMessageBox::NoButton, &window);
    box.setTextFormat(Qt::PlainText);
    QList<QAbstractButton*> added;
    for (const QString& label : buttons)
        added << box.addButton(label, QMessageBox::ActionRole);
    box.setDefaultButton(static_cast<QPushButton*>(added.front()));
    box.setEscapeButton(added.back());
    box.exec();
    return static_cast<int>(added.indexOf(box.clickedButton()));
}

Files::Files(Document& document, QWidget& window) : _document(document), _window(window), _recovery(document) {
    connect(&document, &Document::saved, this, &Files::remember);
    connect(&document, &Document::changed, this, [this](int what) {
        if ((what & Document::NewFile) != 0) {
            _hasAskedAboutOutside = false;
            remember();
        }
    });
    connect(&document, &Document::mayNeedOutsideFiles, this, &Files::askAboutOutsideFiles);
    // The folder is watched too, because most programs save by replacing the file. The delay lets them finish.
    _diskTimer.setSingleShot(true);
    _diskTimer.setInterval(300);
    connect(&_watcher, &QFileSystemWatcher::fileChanged, &_diskTimer, qOverload<>(&QTimer::start));
    connect(&_watcher, &QFileSystemWatcher::directoryChanged, &_diskTimer, qOverload<>(&QTimer::start));
    connect(&_diskTimer, &QTimer::timeout, this, &Files::checkDisk);
}

QStringList Files::recent() {
    QStringList paths = QSettings().value("recent").toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

void Files::remember() {
    const QString& path = _document.path();
    QStringList paths = recent();
    paths.removeAll(path);
    QSettings().setValue("recent", (QStringList{path} + paths).mid(0, mostRecent));
    _stamp = stampOf(path);
    if (const QStringList watched = _watcher.files() + _watcher.directories(); !watched.empty())
        _watcher.removePaths(watched);
    _watcher.addPaths({path, QFileInfo(path).path()});
}

void Files::checkDisk() {
    if (_document.jobs().isBusy())
        return _diskTimer.start();
    if (const QString& path = _document.path(); QFileInfo::exists(path) && stampOf(path) != _stamp) {
        _stamp = stampOf(path);
        _watcher.addPath(path);
        Q_EMIT changedOnDisk();
    }
}

void Files::chooseAndOpen() {
    const QString filters =
        tr("3D models (*.glb *.gltf *.b3dm *.obj *.osgb *.osgt *.osg *.ive *.flt *.3ds *.dae *.fbx *.ply "
           "*.stl *.ac *.lwo *.dxf);;"
           "glTF (*.glb *.gltf);;All files (*)");
    const QString path =
        QFileDialog::getOpenFileName(&_window, tr("Open a Model"), QFileInfo(recent().value(0)).path(), filters);
    if (!path.isEmpty())
        open(path);
}

void Files::open(const QString& path) {
    if (mayClose())
        _document.open(path);
}

QString Files::chooseOutput(const QString& title, const QString& suffix) {
    const QFileInfo current(_document.path());
    const bool isJson = current.suffix().compare("gltf", Qt::CaseInsensitive) == 0;
    const QStringList filters{tr("One binary file (*.glb)"), tr("glTF with side files (*.gltf)")};
    QFileDialog dialog(&_window, title, current.path());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    dialog.selectNameFilter(filters[isJson ? 1 : 0]);
    dialog.setDefaultSuffix(isJson ? "gltf" : "glb");
    dialog.selectFile(current.completeBaseName() + suffix + "." + dialog.defaultSuffix());
    connect(&dialog, &QFileDialog::filterSelected, this,
            [&](const QString& filter) { dialog.setDefaultSuffix(filter == filters[1] ? "gltf" : "glb"); });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

bool Files::saveTo(const QString& path) {
    if (path.isEmpty())
        return false;
    _document.save(path);
    _document.jobs().wait();
    return _document.history().isClean();
}

bool Files::save() {
    return _document.isImported() ? saveAs() : saveTo(_document.path());
}

bool Files::saveAs() {
    return saveTo(chooseOutput(tr("Save As"), {}));
}

void Files::exportBaked() {
    if (const QString path = chooseOutput(tr("Export Baked"), "-baked"); !path.isEmpty())
        _document.exportBaked(path);
}

bool Files::mayClose() {
    _document.jobs().wait();
    if (_document.history().isClean())
        return true;
    const int answer = ask(_window, tr("Save the changes to %1?").arg(QFileInfo(_document.path()).fileName()),
                           tr("They are lost if you do not."), {tr("&Save"), tr("&Don't Save"), tr("Cancel")});
    return answer == 1 || (answer == 0 && save());
}

bool Files::offerRecovery() {
    while (const std::optional<Recovery::Orphan> orphan = _recovery.adoptOrphan()) {
        const int answer =
            ask(_window, tr("The editor stopped with unsaved changes to %1.").arg(QFileInfo(orphan->path).fileName()),
                tr("The file itself is as you last saved it."), {tr("&Recover"), tr("&Discard"), tr("Not Now")});
        if (answer == 0)
            _document.open(orphan->path, orphan->copy);
        else if (answer == 2)
            _recovery.release();
        if (answer != 1)
            return answer == 0;
        _recovery.discard();
    }
    return false;
}

void Files::askAboutOutsideFiles() {
    QStringList files;
    for (const std::string& file : _document.model().outsideFiles())
        files << QString::fromStdString(file);
    if (files.empty() || std::exchange(_hasAskedAboutOutside, true))
        return;
    if (ask(_window, tr("This model uses files from outside its folder. May their contents go into what you save?"),
            files.mid(0, 10).join('\n'), {tr("&Copy Them In"), tr("Only &Name Them")}) == 0)
        _document.change(tr("Copy Outside Files"), [](Model& model) { model.copyOutside(); });
}

} // namespace osgTessera::editor
