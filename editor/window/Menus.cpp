#include "editor/window/Capture.h"
#include "editor/window/MainWindow.h"
#include "editor/window/Theme.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>

namespace osgTessera::editor {
namespace {

QList<QKeySequence> keys(const char* text) {
    return QKeySequence::listFromString(text);
}

void explain(QAction* action, const QString& help) {
    action->setStatusTip(help);
    action->setToolTip("<p>" + help.toHtmlEscaped() +
                       (action->shortcut().isEmpty() ? "" : " <b>" + action->shortcut().toString() + "</b>"));
}

} // namespace

QAction* MainWindow::add(QWidget& holder, const QString& text, const QList<QKeySequence>& keys,
                         const std::function<void(bool)>& run, bool isAlwaysOn) {
    auto* action = new QAction(text, this);
    action->setShortcuts(keys);
    connect(action, &QAction::triggered, this, run);
    holder.addAction(action);
    if (!isAlwaysOn)
        _modelActions << action;
    return action;
}

void MainWindow::createTools() {
    const std::array<std::tuple<QString, const char*, const char*, QString>, 3> tools{
        {{tr("&Select"), "Esc", "selectTool", tr("Click a node to select it. Ctrl adds to the selection.")},
         {tr("&Mark Faces"), "M", "markTool", tr("Click or brush the meshlets that tessellation applies to.")},
         {tr("&Pick Edges"), "E", "edgeTool", tr("Click an edge to add it to the outline, or to remove it.")}}};
    auto* group = new QActionGroup(this);
    for (std::size_t i = 0; i < tools.size(); ++i) {
        const auto& [text, key, name, help] = tools[i];
        // Choosing the tool that is in hand puts it down.
        _tools[i] = add(*this, text, keys(key), [this, i](bool isOn) {
            _tools[isOn ? i : 0]->setChecked(true);
            _viewport->setTool(isOn ? Tool(i) : Tool::Select);
        });
        _tools[i]->setObjectName(name);
        _tools[i]->setCheckable(true);
        explain(_tools[i], help);
        group->addAction(_tools[i]);
    }
    group->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    _tools.front()->setChecked(true);
}

void MainWindow::createMenus() {
    QToolBar& bar = *addToolBar(tr("Toolbar"));
    bar.setObjectName("toolbar");
    bar.setMovable(false);
    bar.addActions({_tools.begin(), _tools.end()});
    bar.addSeparator();
    createFileMenu(*menuBar()->addMenu(tr("&File")));
    createEditMenu(*menuBar()->addMenu(tr("&Edit")));
    createViewMenu(*menuBar()->addMenu(tr("&View")), bar);
    createCameraMenu(*menuBar()->addMenu(tr("&Camera")));
    createWindowMenu(*menuBar()->addMenu(tr("&Window")));

    QMenu& help = *menuBar()->addMenu(tr("&Help"));
    add(
        help, tr("&Mouse Controls"), keys("F1"),
        [this](bool) {
            QMessageBox::about(
                this, tr("Mouse Controls"),
                tr("<table cellspacing=6><tr><td>Drag, or right-drag<td>Orbit<tr><td>Middle-drag, or Shift and "
                   "drag<td>Pan"
                   "<tr><td>Wheel<td>Zoom to the pointer<tr><td>Click<td>Select; with Ctrl, add or remove"
                   "<tr><td>Double-click<td>Frame the node</table>"));
        },
        true);
    add(
        help, tr("&About"), {},
        [this](bool) {
            QMessageBox::about(this, tr("About"),
                               tr("<h3>Tessera Editor %1</h3>Tessellation, outlines and packed textures for glTF.")
                                   .arg(TESSERA_VERSION));
        },
        true);
}

void MainWindow::createFileMenu(QMenu& menu) {
    add(
        menu, tr("&Open…"), keys("Ctrl+O"), [this](bool) { _files.chooseAndOpen(); }, true);
    QMenu* recent = menu.addMenu(tr("Open &Recent"));
    connect(&menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : Files::recent())
            recent->addAction(QString(path).replace("&", "&&"), this, [this, path] { _files.open(path); });
        recent->setEnabled(!recent->isEmpty());
    });
    menu.addSeparator();
    add(menu, tr("&Save"), keys("Ctrl+S"), [this](bool) { _files.save(); });
    add(menu, tr("Save &As…"), keys("Ctrl+Shift+S"), [this](bool) { _files.saveAs(); });
    explain(add(menu, tr("Export &Baked…"), keys("Ctrl+E"), [this](bool) { _files.exportBaked(); }),
            tr("Writes a copy in which the tessellated surface is ordinary geometry, for any viewer."));
    menu.addSeparator();
    add(menu, tr("Capture S&napshot…"), keys("F12"), [this](bool) { capture(_document, *_viewport, false); });
    add(menu, tr("Capture Se&quence…"), keys("Ctrl+F12"), [this](bool) { capture(_document, *_viewport, true); });
    menu.addSeparator();
    add(
        menu, tr("&Quit"), keys("Ctrl+Q"), [this](bool) { close(); }, true);
}

void MainWindow::createEditMenu(QMenu& menu) {
    QAction* undo = add(
        menu, {}, keys("Ctrl+Z"), [this](bool) { _document.undo(); }, true);
    QAction* redo = add(
        menu, {}, keys("Ctrl+Shift+Z; Ctrl+Y"), [this](bool) { _document.redo(); }, true);
    // They stay enabled while jobs run, since an undo waits its turn behind them.
    const auto showHistory = [this, undo, redo] {
        const QUndoStack& history = _document.history();
        undo->setText(tr("&Undo %1").arg(history.undoText()));
        redo->setText(tr("&Redo %1").arg(history.redoText()));
        undo->setEnabled(history.canUndo() || _document.jobs().isBusy());
        redo->setEnabled(history.canRedo() || _document.jobs().isBusy());
    };
    connect(&_document.jobs(), &Jobs::idle, this, showHistory);
    connect(&_document.jobs(), &Jobs::progressed, this, showHistory);
    showHistory();
    menu.addSeparator();
    menu.addActions({_tools.begin(), _tools.end()});
    menu.addSeparator();
    add(menu, tr("&Find Node"), keys("Ctrl+F"), [this](bool) {
        _tree->parentWidget()->show();
        _tree->focusSearch();
    });
    add(menu, tr("Select &None"), keys("Ctrl+Shift+A"), [this](bool) { _document.select({}); });
    menu.addSeparator();
    const QList<QAction*> visibility{
        add(menu, tr("&Hide Selected"), keys("H"), [this](bool) { _document.setHidden(_document.selection(), true); }),
        add(menu, tr("&Isolate Selected"), keys("I"), [this](bool) { _document.isolate(); }),
        add(menu, tr("Show &All"), keys("Shift+H"), [this](bool) { _document.showAll(); })};
    _tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    _tree->addActions(visibility);
}

QAction* MainWindow::addOverride(QMenu& menu, const QString& text, const QKeySequence& key, Setting setting) {
    const SettingInfo& info = settingsTable()[static_cast<std::size_t>(setting)];
    QAction* action = add(menu, text, {key}, [this, &info](bool isOn) {
        Settings overrides = _document.overrides();
        _document.setOverrides(isOn ? overrides.set(info.name, "on") : overrides.unset(info.id));
    });
    action->setCheckable(true);
    explain(action, QString::fromStdString(std::string(info.help)));
    connect(&_document, &Document::changed, action,
            [this, action, setting] { action->setChecked(_document.overrides().has(setting)); });
    return action;
}

/// Shows the opposite of what the model's settings give, and then goes back to those.
void MainWindow::toggleTessellation() {
    Settings overrides = _document.overrides();
    if (overrides.has(Setting::Tessellation))
        overrides.unset(Setting::Tessellation);
    else
        overrides.set("tessellation", _document.scene()->isTessellated() ? "off" : "adaptive");
    _document.setOverrides(overrides);
}

void MainWindow::createViewMenu(QMenu& menu, QToolBar& bar) {
    const std::array<std::pair<QString, const char*>, 5> views{{{tr("&Shaded"), "shaded"},
                                                                {tr("&Meshlets"), "meshlets"},
                                                                {tr("&Levels"), "levels"},
                                                                {tr("&Paths"), "paths"},
                                                                {tr("&Normals"), "normals"}}};
    auto* group = new QActionGroup(this);
    for (int number = 0; const auto& [text, name] : views) {
        QAction* action =
            add(menu, text, {QKeySequence(Qt::CTRL | Qt::Key(Qt::Key_1 + number))}, [this, view = name](bool) {
                _document.setOverrides(Settings(_document.overrides()).set("view", view));
            });
        action->setCheckable(true);
        action->setChecked(number++ == 0);
        explain(action, QStringList{tr("The materials, lit."),
                                    tr("A color for each meshlet: the unit of culling and of marking."),
                                    tr("A heat map of how finely faces are divided."),
                                    tr("Blue where faces are drawn whole, orange where they are tessellated."),
                                    tr("The shading normal, in world space.")}[number - 1]);
        bar.addAction(group->addAction(action));
    }
    menu.addSeparator();
    bar.addSeparator();
    QAction* tessellation = add(menu, tr("&Tessellation"), keys("T"), [this](bool) { toggleTessellation(); });
    tessellation->setCheckable(true);
    explain(tessellation, tr("Shows the model with and without tessellation. The file does not change."));
    connect(&_document, &Document::changed, tessellation, [this, tessellation](int what) {
        if ((what & Document::NewValues) != 0)
            tessellation->setChecked(_document.scene() && _document.scene()->isTessellated());
    });
    bar.addActions({tessellation, addOverride(menu, tr("&Wireframe"), Qt::Key_W, Setting::Wireframe),
                    addOverride(menu, tr("&Freeze Detail"), Qt::SHIFT | Qt::Key_F, Setting::Freeze)});
    menu.addSeparator();
    add(menu, tr("Play or Pause &Clip"), keys("P"), [this](bool) { _timeline->togglePlaying(); });
    explain(add(menu, tr("Open &Environment…"), {},
                [this](bool) {
                    const QString path = QFileDialog::getOpenFileName(
                        this, tr("Open a Panorama"), {}, tr("Panoramas (*.hdr *.png *.jpg *.jpeg);;All files (*)"));
                    if (!path.isEmpty())
                        _document.openEnvironment(path);
                }),
            tr("Lights the model with a panorama. The file does not change."));
    menu.actions().back()->setObjectName("environment");
    add(menu, tr("&Built-in Environment"), {}, [this](bool) {
        Showing showing = _document.showing();
        showing.environment = nullptr;
        _document.setShowing(showing);
    });
    menu.addSeparator();
    for (const auto& [text, key, name, show] :
         {std::tuple(tr("&Grid"), "G", "grid", &Viewport::setGridVisible),
          std::tuple(tr("Stat&istics"), "S", "statistics", &Viewport::setStatisticsVisible)}) {
        QAction* action = add(menu, text, keys(key), [this, setting = name, set = show](bool isOn) {
            (_viewport->*set)(isOn);
            QSettings().setValue(setting, isOn);
        });
        action->setCheckable(true);
        action->setChecked(QSettings().value(name, true).toBool());
        (_viewport->*show)(action->isChecked());
    }
}

void MainWindow::createCameraMenu(QMenu& menu) {
    add(menu, tr("Frame &Selection"), keys("F"), [this](bool) { _viewport->frameSelection(); });
    menu.addSeparator();
    const std::array<std::tuple<QString, const char*, double, double>, 6> views{{{tr("&Front"), "1", 0, 0},
                                                                                 {tr("&Back"), "2", 180, 0},
                                                                                 {tr("&Right"), "3", 90, 0},
                                                                                 {tr("&Left"), "4", -90, 0},
                                                                                 {tr("&Top"), "5", 0, 90},
                                                                                 {tr("B&ottom"), "6", 0, -90}}};
    for (const auto& view : views)
        add(menu, std::get<0>(view), keys(std::get<1>(view)),
            [this, view](bool) { _viewport->lookFrom(std::get<2>(view), std::get<3>(view)); });
    menu.addSeparator();
    explain(add(menu, tr("Next Camera &Motion"), keys("Space"), [this](bool) { _viewport->stepMotion(); }),
            tr("Rotate, zoom in, zoom out, random, still."));
}

void MainWindow::createWindowMenu(QMenu& menu) {
    for (QDockWidget* dock : findChildren<QDockWidget*>())
        menu.addAction(dock->toggleViewAction());
    add(
        menu, tr("&Reset Layout"), {}, [this](bool) { restoreState(_firstLayout); }, true);
    menu.addSeparator();
    auto* group = new QActionGroup(this);
    const QString current = QSettings().value("theme", "dark").toString();
    applyTheme(current);
    for (const auto& theme : {std::pair(tr("&Dark Colors"), "dark"), std::pair(tr("&Light Colors"), "light"),
                              std::pair(tr("&System Colors"), "system")}) {
        QAction* action = add(
            menu, theme.first, {},
            [this, name = theme.second](bool) {
                applyTheme(name);
                QSettings().setValue("theme", name);
                _viewport->update();
            },
            true);
        group->addAction(action)->setCheckable(true);
        action->setChecked(current == theme.second);
    }
}

} // namespace osgTessera::editor
