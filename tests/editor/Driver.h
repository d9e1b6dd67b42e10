#pragma once

#include "editor/window/MainWindow.h"
#include "support/Picture.h"
#include "support/Saved.h"

#include <QSlider>
#include <QTest>

namespace fixtures {

/// Makes the application, with settings and recovery files of its own.
int runWithApplication(int argc, char** argv, const std::function<int()>& run);

/// The editor's real window, worked with mouse and key events.
class Driver {
public:
    Driver();

    template <typename Widget = QWidget>
    Widget& find(const QString& name) {
        auto* found = window.findChild<Widget*>(name);
        if (!found)
            throw std::runtime_error("no widget is named " + name.toStdString());
        return *found;
    }

    /// What to do in each dialog that comes up, in order.
    void typeInDialog(const std::string& text);
    void pressInDialog(const QString& button);

    /// Through the Open dialog.
    void open(const std::string& file);
    void keys(const QKeySequence& sequence);
    /// These bring the inspector's page with the widget to the front.
    void click(const QString& name);
    void choose(const QString& name, const QString& item);
    void type(const QString& name, const QString& text);
    void slide(const QString& name, double share);
    void clickRow(const QString& list, int row, Qt::KeyboardModifiers modifiers = {});
    void clickView(QPoint at, Qt::KeyboardModifiers modifiers = {});
    void dragView(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton);
    /// Where a point of glTF's Y-up space is in the viewport.
    QPoint at(glm::dvec3 point);

    /// Waits until no job is left and the picture is final.
    void settle();
    Picture picture();
    /// Saves the window, if TESSERA_SHOTS names a folder.
    void shoot(const std::string& name);

    osgTessera::editor::MainWindow window;
    osgTessera::editor::Document& document = window.document();
    std::vector<std::string> dialogTexts;

private:
    QWidget& reveal(QWidget& widget);
    void answerDialog();

    std::deque<std::function<void(QWidget&)>> _answers;
    QTimer _dialogTimer;
    bool _isAnswering = false;
};

} // namespace fixtures
