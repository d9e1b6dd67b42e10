#pragma once

#include "editor/document/Document.h"

#include <QDir>
#include <QLockFile>
#include <QTimer>

namespace osgTessera::editor {

/// Keeps a copy of unsaved work, in a folder that is locked for as long as this editor runs.
class Recovery : public QObject {
public:
    explicit Recovery(Document& document);
    ~Recovery() override;

    /// Work that an editor left behind when it crashed.
    struct Orphan {
        QString path; ///< the file that was being edited
        QString copy;
    };

    /// Takes over the folder of one, so that it lasts until the work is saved or discarded.
    std::optional<Orphan> adoptOrphan();
    void discard();
    /// Leaves an adopted folder for the next editor to find.
    void release();

private:
    void write();

    Document& _document;
    QString _folder;
    std::unique_ptr<QLockFile> _lock;
    QTimer _timer;
    QFuture<void> _writing;
};

} // namespace osgTessera::editor
