#include "editor/Driver.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QSignalSpy>
#include <QSpinBox>
#include <QStyleOptionSlider>

namespace fixtures {
namespace {

void drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button) {
    constexpr int steps = 8;
    QTest::mousePress(&widget, button, {}, from);
    for (int step = 1; step <= steps; ++step) {
        const QPoint at = from + (to - from) * step / steps;
        QMouseEvent move(QEvent::MouseMove, at, widget.mapToGlobal(at), Qt::NoButton, button, {});
        QApplication::sendEvent(&widget, &move);
        QApplication::processEvents();
    }
    QTest::mouseRelease(&widget, button, {}, to);
}

} // namespace

int runWithApplication(int argc, char** argv, const std::function<int()>& run) {
    const TemporaryFolder home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, (home / "").c_str());
    osgTessera::editor::Canvas::requestDesktopGl();
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("osgTessera");
    QApplication::setApplicationName("tessera-editor");
    QApplication::setStyle("Fusion");
    QLocale::setDefault(QLocale(QLocale::English));
    return run();
}

Driver::Driver() {
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        throw std::runtime_error("the window did not come up");
    QObject::connect(&_dialogTimer, &QTimer::timeout, [this] { answerDialog(); });
    _dialogTimer.start(20);
}

void Driver::answerDialog() {
    QWidget* dialog = QApplication::activeModalWidget();
    if (!dialog || std::exchange(_isAnswering, true))
        return;
    (void)QTest::qWaitForWindowActive(dialog);
    if (const auto* box = qobject_cast<QMessageBox*>(dialog))
        dialogTexts.push_back(box->text().toStdString());
    if (_answers.empty()) {
        ADD_FAILURE() << "an unexpected dialog: " << (dialogTexts.empty() ? "" : dialogTexts.back());
        std::abort();
    } else {
        const auto answer = _answers.front();
        _answers.pop_front();
        answer(*dialog);
    }
    _isAnswering = false;
}

void Driver::typeInDialog(const std::string& text) {
    _answers.emplace_back([text](QWidget& dialog) {
        // As if pasted, since a file dialog's list of completions takes the keyboard from the first slash on.
        auto* field = dialog.findChild<QLineEdit*>("fileNameEdit");
        (field ? field : dialog.findChild<QLineEdit*>())->setText(QString::fromStdString(text));
        for (QPushButton* button : dialog.findChildren<QPushButton*>()) {
            if (button->isDefault())
                return QTest::mouseClick(button, Qt::LeftButton);
        }
    });
}

void Driver::pressInDialog(const QString& button) {
    _answers.emplace_back([button](QWidget& dialog) {
        for (QAbstractButton* each : dialog.findChildren<QAbstractButton*>()) {
            if (each->text().remove('&') == button)
                return QTest::mouseClick(each, Qt::LeftButton);
        }
        ADD_FAILURE() << "no button says " << button.toStdString();
        dialog.close();
    });
}

void Driver::open(const std::string& file) {
    typeInDialog(file);
    keys(QKeySequence::Open);
    settle();
}

void Driver::keys(const QKeySequence& sequence) {
    window.activateWindow();
    (void)QTest::qWaitForWindowActive(&window);
    QTest::keySequence(&window.viewport(), sequence);
}

QWidget& Driver::reveal(QWidget& widget) {
    auto& pages = find<QTabWidget>("pages");
    for (int page = 0; page < pages.count(); ++page) {
        if (pages.widget(page)->isAncestorOf(&widget))
            QTest::mouseClick(pages.tabBar(), Qt::LeftButton, {}, pages.tabBar()->tabRect(page).center());
    }
    QApplication::processEvents();
    EXPECT_TRUE(widget.isVisible() && widget.isEnabled()) << widget.objectName().toStdString();
    return widget;
}

void Driver::click(const QString& name) {
    QWidget& widget = reveal(find(name));
    QTest::mouseClick(&widget, Qt::LeftButton, {}, {6, widget.height() / 2});
}

void Driver::choose(const QString& name, const QString& item) {
    auto& box = find<QComboBox>(name);
    reveal(box);
    for (int tries = 0; tries < box.count() && box.currentText() != item; ++tries)
        QTest::keyClick(&box, box.findText(item) < box.currentIndex() ? Qt::Key_Up : Qt::Key_Down);
}

void Driver::type(const QString& name, const QString& text) {
    QWidget& widget = reveal(find(name));
    widget.setFocus();
    QTest::keyClick(&widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&widget, Qt::Key_Delete);
    QTest::keyClicks(&widget, text);
    if (qobject_cast<QAbstractSpinBox*>(&widget))
        QTest::keyClick(&widget, Qt::Key_Return);
    window.viewport().setFocus();
}

void Driver::slide(const QString& name, double share) {
    auto& slider = find<QSlider>(name + "Slider");
    reveal(slider);
    const int handle = slider.style()->pixelMetric(QStyle::PM_SliderLength);
    const auto place = [&](double at) {
        return QPoint(handle / 2 + static_cast<int>(at * (slider.width() - handle)), slider.height() / 2);
    };
    drag(slider, place(static_cast<double>(slider.value()) / slider.maximum()), place(share), Qt::LeftButton);
}

void Driver::clickRow(const QString& list, int row, Qt::KeyboardModifiers modifiers) {
    auto& view = find<QAbstractItemView>(list);
    const int height = view.visualRect(view.model()->index(0, 0)).height();
    QTest::mouseClick(view.viewport(), Qt::LeftButton, modifiers,
                      {view.viewport()->width() / 2, row * height + height / 2});
}

void Driver::clickView(QPoint at, Qt::KeyboardModifiers modifiers) {
    QTest::mouseClick(&window.viewport(), Qt::LeftButton, modifiers, at);
}

void Driver::dragView(QPoint from, QPoint to, Qt::MouseButton button) {
    drag(window.viewport(), from, to, button);
}

QPoint Driver::at(glm::dvec3 point) {
    return window.viewport().project({point.x, -point.z, point.y}).toPoint();
}

void Driver::settle() {
    QApplication::processEvents();
    document.jobs().wait();
    if (!document.scene())
        return QTest::qWait(300);
    QSignalSpy settled(&window.viewport(), &osgTessera::editor::Viewport::settled);
    window.viewport().redraw();
    EXPECT_TRUE(settled.wait(60000));
}

Picture Driver::picture() {
    settle();
    const QImage shown = window.viewport().grabFramebuffer().convertToFormat(QImage::Format_RGB888).mirrored();
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(shown.width(), shown.height(), 1, GL_RGB, GL_UNSIGNED_BYTE);
    for (int y = 0; y < shown.height(); ++y)
        std::copy_n(shown.constScanLine(y), 3 * shown.width(), image->data(0, y));
    return Picture(image);
}

void Driver::shoot(const std::string& name) {
    if (const char* folder = std::getenv("TESSERA_SHOTS")) {
        settle();
        QTest::qWait(400);
        window.grab().save(QString::fromStdString(std::string(folder) + "/" + name + ".png"));
    }
}

} // namespace fixtures
