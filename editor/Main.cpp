#include "editor/window/MainWindow.h"
#include "editor/window/Theme.h"

#include <QApplication>
#include <QCommandLineParser>

#include <iostream>

namespace {

using namespace osgTessera::editor;

constexpr int failure = 1;
constexpr int usageError = 2;

int complain(const QString& message, int status) {
    std::cerr << "tessera-editor: " << message.toStdString() << '\n';
    return status;
}

/// Saves the window once the model is drawn, and quits.
void takeScreenshot(MainWindow& window, const QString& file, const QString& output) {
    window.onFailure = [](const QString& message) { QApplication::exit(complain(message, failure)); };
    const auto save = [&window, output] {
        if (!window.grab().save(output))
            QApplication::exit(complain(output + ": cannot be written", failure));
        else
            QApplication::exit(window.glShortfall().isEmpty() ? 0 : complain(window.glShortfall(), failure));
    };
    if (!file.isEmpty() && window.glShortfall().isEmpty())
        QObject::connect(&window.viewport(), &Viewport::settled, &window, save, Qt::QueuedConnection);
    else
        QTimer::singleShot(200, &window, save);
}

} // namespace

int main(int argc, char** argv) {
    Canvas::requestDesktopGl();
    const QApplication application(argc, argv);
    // Qt takes on the user's locale, in which OSG's readers of text formats would misread decimal points.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("osgTessera");
    QApplication::setApplicationName("tessera-editor");
    QApplication::setApplicationDisplayName("Tessera Editor");
    QApplication::setApplicationVersion(TESSERA_VERSION);
    QApplication::setDesktopFileName("tessera-editor");
    QApplication::setStyle("Fusion");
    QApplication::setWindowIcon(applicationIcon());

    QCommandLineParser parser;
    parser.setApplicationDescription("Inspects and tunes a model's tessellation, outlines and packed textures.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "glTF, or any format that OSG reads.", "[FILE]");
    parser.addOption({"screenshot", "Save the window once the model is drawn, and quit.", "OUT.png"});
    if (!parser.parse(QApplication::arguments()) || parser.positionalArguments().size() > 1)
        return complain(parser.errorText().isEmpty() ? "it opens one file at a time" : parser.errorText(), usageError);
    parser.process(application);

    MainWindow window;
    window.show();
    const QString file = parser.positionalArguments().value(0);
    if (parser.isSet("screenshot"))
        takeScreenshot(window, file, parser.value("screenshot"));
    const bool hasRecovered = !parser.isSet("screenshot") && window.files().offerRecovery();
    if (!file.isEmpty() && !hasRecovered)
        window.files().open(file);
    return QApplication::exec();
}
