#pragma once

#include "editor/document/Recovery.h"

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QWidget>

namespace osgTessera::editor {

/// Opening and saving, with the questions that go with them.
class Files : public QObject {
    Q_OBJECT
public:
    Files(Document& document, QWidget& window);

    void chooseAndOpen();
    void open(const QString& path);
    /// These wait for the result, and return whether the model was saved.
    bool save();
    bool saveAs();
    void exportBaked();

    /// Asks about unsaved work. False if the user would rather stay.
    bool mayClose();
    /// The window is closing, with the user's leave.
    void close() { _recovery.discard(); }
    /// True if the user takes up work that a crash left.
    bool offerRecovery();

    static QStringList recent();

Q_SIGNALS:
    void changedOnDisk();

private:
    QString chooseOutput(const QString& title, const QString& suffix);
    bool saveTo(const QString& path);
    void askAboutOutsideFiles();
    /// The document is now what the file holds.
    void remember();
    void checkDisk();

    Document& _document;
    QWidget& _window;
    Recovery _recovery;
    QFileSystemWatcher _watcher;
    QTimer _diskTimer;
    std::pair<QDateTime, qint64> _stamp;
    bool _hasAskedAboutOutside = false;
};

/// A question whose text is never read as markup. Returns the place of the button chosen; Esc is the last.
int ask(QWidget& window, const QString& text, const QString& details, const QStringList& buttons);

} // namespace osgTessera::editor
