#include "editor/Driver.h"

#include <QApplication>
#include <QDirIterator>
#include <QDockWidget>
#include <QMimeData>
#include <QStandardPaths>

using namespace fixtures;
using namespace osgTessera;

namespace {

std::string writeBox(const TemporaryFolder& folder) {
    const GltfBuilder gltf = modelOf({box()});
    writeFile(folder / "box.gltf", gltf.gltf("data.bin"));
    writeFile(folder / "data.bin", gltf.binary);
    return folder / "box.gltf";
}

std::string curvatureIn(const std::string& file) {
    return Model::open(file).settings(0).text(Setting::Curvature);
}

} // namespace

TEST(EditorFiles, ClosingAsksAboutUnsavedWorkAndRemembersTheDocks) {
    const TemporaryFolder folder;
    const std::string file = writeBox(folder);
    {
        Driver editor;
        editor.open(file);
        editor.type("curvatureBox", "0.25");
        editor.pressInDialog("Cancel");
        EXPECT_FALSE(editor.window.close());
        EXPECT_EQ(curvatureIn(file), "1");
        editor.window.addDockWidget(Qt::RightDockWidgetArea, &editor.find<QDockWidget>("sceneDock"));
        editor.pressInDialog("Save");
        EXPECT_TRUE(editor.window.close());
        EXPECT_EQ(curvatureIn(file), "0.25");
    }
    Driver next;
    EXPECT_EQ(next.window.dockWidgetArea(&next.find<QDockWidget>("sceneDock")), Qt::RightDockWidgetArea);
    EXPECT_EQ(editor::Files::recent().value(0).toStdString(), file);
    EXPECT_FALSE(next.window.files().offerRecovery());
}

TEST(EditorFiles, AFailedSaveOrOpenKeepsTheWork) {
    const TemporaryFolder folder;
    const TemporaryFolder other;
    Driver editor;
    editor.open(writeBox(folder));
    editor.type("curvatureBox", "0.25");
    std::filesystem::remove_all(folder / "");
    editor.pressInDialog("Save");
    editor.pressInDialog("OK");
    EXPECT_FALSE(editor.window.close());
    editor.settle();
    EXPECT_THAT(editor.dialogTexts.back(), HasSubstr("box.gltf: cannot be saved"));

    writeFile(other / "bad.glb", "{");
    editor.pressInDialog("Don't Save");
    editor.pressInDialog("OK");
    editor.window.files().open((other / "bad.glb").c_str());
    editor.settle();
    EXPECT_THAT(editor.dialogTexts.back(), HasSubstr("bad.glb: JSON line 1"));
    EXPECT_TRUE(editor.window.isWindowModified());
}

TEST(EditorFiles, UnsavedWorkOutlivesACrash) {
    const TemporaryFolder folder;
    const std::string file = writeBox(folder);
    {
        // It ends without being closed.
        Driver crashed;
        crashed.open(file);
        crashed.type("curvatureBox", "0.25");
        const QDir all(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery");
        ASSERT_TRUE(QTest::qWaitFor(
            [&all] {
                return QDirIterator(all.path(), {"note.ini"}, QDir::Files, QDirIterator::Subdirectories).hasNext();
            },
            20000));
        Driver beside;
        EXPECT_FALSE(beside.window.files().offerRecovery());
    }
    Driver editor;
    editor.pressInDialog("Recover");
    ASSERT_TRUE(editor.window.files().offerRecovery());
    editor.settle();
    EXPECT_TRUE(editor.window.isWindowModified());
    EXPECT_EQ(curvatureIn(file), "1");
    editor.keys(QKeySequence::Save);
    EXPECT_EQ(curvatureIn(file), "0.25");
    EXPECT_EQ(SavedFile(file).json["buffers"][0]["uri"], "data.bin");
    EXPECT_FALSE(editor.window.files().offerRecovery());
}

TEST(EditorFiles, ADroppedFileOpensAndAChangeOnDiskOffersAReload) {
    const TemporaryFolder folder;
    const std::string file = writeBox(folder);
    Driver editor;
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file.c_str())});
    QDragEnterEvent enter({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&editor.window, &enter);
    QApplication::sendEvent(&editor.window, &drop);
    editor.settle();
    ASSERT_TRUE(editor.document.scene());

    Model changed = Model::open(file);
    changed.setSettings(0, Settings().set("curvature", "0.75"));
    changed.save(file);
    ASSERT_TRUE(QTest::qWaitFor([&editor] { return editor.find("reloadBanner").isVisible(); }));
    editor.shoot("reload");
    editor.click("reload");
    editor.settle();
    EXPECT_EQ(editor.document.model().settings(0).text(Setting::Curvature), "0.75");
}

TEST(EditorFiles, LongWorkLeavesTheWindowAliveAndCanBeCancelled) {
    const TemporaryFolder folder;
    Driver editor;
    editor.open(writeBox(folder));
    editor.document.edit("Endless", [](Model& model, const Task& task) {
        model.setSettings(0, Settings().set("level", "2"));
        while (task.onProgress("Working", 0.5))
            QThread::msleep(5);
        throw Cancelled();
    });
    ASSERT_TRUE(QTest::qWaitFor([&editor] { return editor.find("cancel").isVisible(); }));
    editor.click("cancel");
    editor.settle();
    EXPECT_EQ(editor.document.history().count(), 0);
}
