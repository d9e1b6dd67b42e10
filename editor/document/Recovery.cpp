#include "editor/document/Recovery.h"

#include <QSettings>
#include <QStandardPaths>
#include <QUuid>
#include <QtConcurrentRun>

namespace osgTessera::editor {
namespace {

constexpr int delayMilliseconds = 1500;

QDir allFolders() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

/// Null if a running editor holds it.
std::unique_ptr<QLockFile> lockFolder(const QString& folder) {
    auto lock = std::make_unique<QLockFile>(folder + "/lock");
    lock->setStaleLockTime(0);
    return lock->tryLock() ? std::move(lock) : nullptr;
}

} // namespace

Recovery::Recovery(Document& document) : _document(document) {
    _timer.setSingleShot(true);
    _timer.setInterval(delayMilliseconds);
    connect(&_timer, &QTimer::timeout, this, &Recovery::write);
    connect(&document.history(), &QUndoStack::indexChanged, this, [this] {
        if (!_timer.isActive())
            _timer.start();
    });
    connect(&document, &Document::saved, this, &Recovery::discard);
}

Recovery::~Recovery() {
    _writing.waitForFinished();
}

std::optional<Recovery::Orphan> Recovery::adoptOrphan() {
    for (const QFileInfo& entry : allFolders().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        std::unique_ptr<QLockFile> lock = lockFolder(entry.filePath());
        if (!lock)
            continue;
        _folder = entry.filePath();
        _lock = std::move(lock);
        const QSettings note(_folder + "/note.ini", QSettings::IniFormat);
        if (const QString copy = _folder + "/" + note.value("copy").toString(); QFileInfo(copy).isFile())
            return Orphan{note.value("path").toString(), copy};
        discard();
    }
    return {};
}

void Recovery::discard() {
    _timer.stop();
    _writing.waitForFinished();
    _lock = nullptr;
    if (!_folder.isEmpty())
        QDir(std::exchange(_folder, {})).removeRecursively();
}

void Recovery::write() {
    if (_writing.isRunning())
        return _timer.start();
    if (_document.history().isClean())
        return discard();
    if (_folder.isEmpty()) {
        _folder = allFolders().filePath(QUuid::createUuid().toString(QUuid::Id128));
        QDir().mkpath(_folder);
        QFile::setPermissions(_folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        _lock = lockFolder(_folder);
    }
    // Under the file's own name and form, so that its side files keep their names too.
    const QString name = "model/" + QFileInfo(_document.path()).fileName() + (_document.isImported() ? ".glb" : "");
    _writing = QtConcurrent::run([model = _document.model(), path = _document.path(), folder = _folder, name,
                                  jobs = &_document.jobs()] {
        try {
            QDir().mkpath(folder + "/model");
            model.save((folder + "/" + name).toStdString(), Layout::AsRead, {.onWarning = [](const std::string&) {}});
            QSettings note(folder + "/note.ini", QSettings::IniFormat);
            note.setValue("path", path);
            note.setValue("copy", name);
        } catch (const std::exception& error) {
            Q_EMIT jobs->warned(tr("Unsaved work would not survive a crash: %1").arg(error.what()));
        }
    });
}

void Recovery::release() {
    _lock = nullptr;
    _folder.clear();
}

} // namespace osgTessera::editor
