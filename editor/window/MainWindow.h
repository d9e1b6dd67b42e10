#pragma once

#include "editor/panels/Inspector.h"
#include "editor/panels/SceneTree.h"
#include "editor/panels/Timeline.h"
#include "editor/viewport/Viewport.h"
#include "editor/window/Files.h"

#include <QMainWindow>
#include <QStackedWidget>

namespace osgTessera::editor {

class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    Document& document() { return _document; }
    Files& files() { return _files; }
    Viewport& viewport() { return *_viewport; }
    /// Why there is no viewport; empty if there is one.
    const QString& glShortfall() const { return _glShortfall; }

    /// A failed job shows its message in a box, unless this is given it.
    std::function<void(const QString&)> onFailure;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void createCenter();
    void createDocks();
    void createStatusBar();
    void follow(int what);

    // In Menus.cpp.
    void createTools();
    void createMenus();
    void createFileMenu(QMenu& menu);
    void createEditMenu(QMenu& menu);
    void createViewMenu(QMenu& menu, QToolBar& bar);
    void createCameraMenu(QMenu& menu);
    void createWindowMenu(QMenu& menu);
    /// It is enabled only while a model is open, unless `isAlwaysOn`.
    QAction* add(QWidget& holder, const QString& text, const QList<QKeySequence>& keys,
                 const std::function<void(bool)>& run, bool isAlwaysOn = false);
    QAction* addOverride(QMenu& menu, const QString& text, const QKeySequence& key, Setting setting);
    void toggleTessellation();

    Document _document;
    Files _files{_document, *this};
    QString _glShortfall = Canvas::shortfall();
    Viewport* _viewport = new Viewport(_document);
    QStackedWidget* _pages = new QStackedWidget;
    QWidget* _reloadBanner = new QWidget;
    Timeline* _timeline = new Timeline(_document);
    SceneTree* _tree = new SceneTree(_document);
    Inspector* _inspector = nullptr;
    QDockWidget* _warningsDock = nullptr;
    qsizetype _warningCount = 0;
    QByteArray _firstLayout;
    std::array<QAction*, 3> _tools{};
    QList<QAction*> _modelActions;
};

} // namespace osgTessera::editor
