#include "editor/Driver.h"
#include "programs/Programs.h"
#include "support/ImageFiles.h"
#include "support/Rigs.h"

#include <QComboBox>
#include <QLabel>
#include <QOpenGLContext>
#include <QPointer>
#include <QSpinBox>
#include <QTreeView>

using namespace fixtures;
using namespace osgTessera;

namespace {

/// A parent with a box on the left and a coarse ball on the right: nodes 2, 0 and 1.
std::string writePair(const TemporaryFolder& folder) {
    GltfBuilder gltf;
    const int left =
        gltf.add("nodes", {{"name", "<b>crate</b>"},
                           {"mesh", gltf.addMesh({box().withoutOutline().withoutQuads()}, unlit({0, 1, 0, 1}))},
                           {"translation", {-2, 0, 0}}});
    const int right = gltf.add(
        "nodes",
        {{"name", "Ball"}, {"mesh", gltf.addMesh({sphere(4, 2)}, unlit({0, 0, 1, 1}))}, {"translation", {2, 0, 0}}});
    gltf.addRootNode({{"name", "pair"}, {"children", {left, right}}});
    writeFile(folder / "pair.glb", gltf.glb());
    return folder / "pair.glb";
}

const Color green(0, 255, 0);
const Color blue(0, 0, 255);

bool isOrange(Color color) {
    return isNear(color, {255, 158, 26}, 3);
}

} // namespace

TEST(EditorView, AClickSelectsOnTheSurfaceAsItIsDrawn) {
    const TemporaryFolder folder;
    Driver editor;
    editor.open(writePair(folder));
    editor.keys(Qt::Key_1);
    // Outside the octahedron, and inside the ball that it becomes.
    const QPoint bulge = editor.at({2.58, 0.58, 0});
    editor.clickView(bulge);
    EXPECT_THAT(editor.document.selection(), ElementsAre(1));
    EXPECT_EQ(editor.find<QLabel>("title").text(), "Ball");
    const Picture selected = editor.picture();
    EXPECT_GT(selected.count(isOrange), 300);
    const double ratio = editor.window.devicePixelRatioF();
    EXPECT_EQ(selected.at(static_cast<int>(bulge.x() * ratio), static_cast<int>(bulge.y() * ratio)), blue);
    editor.clickView(editor.at({-2, 0, 1}), Qt::ControlModifier);
    EXPECT_EQ(editor.find<QTreeView>("tree").selectionModel()->selectedRows().size(), 2);

    editor.keys(Qt::Key_T);
    editor.clickView(bulge);
    EXPECT_THAT(editor.document.selection(), IsEmpty());
    EXPECT_EQ(editor.picture().count(isOrange), 0);
    EXPECT_LT(editor.picture().count(blue), 0.8 * selected.count(blue));
    editor.keys(Qt::Key_W);
    EXPECT_LT(editor.picture().count(green), selected.count(green) / 5);
    EXPECT_TRUE(editor.document.history().isClean());
}

TEST(EditorView, TheTreeSearchesHidesAndIsolates) {
    const TemporaryFolder folder;
    Driver editor;
    editor.open(writePair(folder));
    const QAbstractItemModel& rows = *editor.find<QTreeView>("tree").model();
    for (const auto& [text, name] : {std::pair("CRATE", "<b>crate</b>"), {"quads", "Ball"}}) {
        editor.type("search", text);
        ASSERT_EQ(rows.rowCount(), 1);
        EXPECT_EQ(rows.index(0, 0).data().toString(), name);
    }
    editor.clickRow("tree", 0);
    editor.keys(Qt::Key_I);
    EXPECT_EQ(editor.picture().count(green), 0);
    editor.shoot("isolated");
    editor.click("addOutlines");
    EXPECT_EQ(editor.picture().count(green), 0);
    editor.keys(QKeySequence("Shift+H"));
    editor.keys(Qt::Key_H);
    EXPECT_EQ(editor.picture().count(blue), 0);
    EXPECT_GT(editor.picture().count(green), 5000);
}

TEST(EditorView, ValuesShowAsOwnInheritedOrMixed) {
    const TemporaryFolder folder;
    Driver editor;
    editor.open(writePair(folder));
    const auto& box = editor.find<QDoubleSpinBox>("curvatureBox");
    const auto& label = editor.find<QLabel>("curvatureLabel");
    const osg::Node* root = &editor.document.scene()->root();
    editor.type("curvatureBox", "0.5");
    editor.clickRow("tree", 2);
    EXPECT_EQ(box.text(), "0.50");
    EXPECT_TRUE(label.font().italic() && !editor.find("curvatureReset").isVisible());
    editor.slide("curvature", 1);
    EXPECT_TRUE(label.font().bold());
    EXPECT_EQ(editor.document.history().count(), 2);
    editor.clickRow("tree", 1, Qt::ControlModifier);
    EXPECT_EQ(box.text(), "");
    editor.shoot("mixed");
    editor.type("curvatureBox", "0");
    EXPECT_EQ(editor.document.model().settings(0).text(Setting::Curvature), "0");
    editor.click("curvatureReset");
    EXPECT_EQ(box.text(), "0.50");
    EXPECT_EQ(&editor.document.scene()->root(), root);
}

TEST(EditorView, AClickByAnEdgeTogglesItsOutline) {
    const TemporaryFolder folder;
    Driver editor;
    editor.open(writePair(folder));
    editor.type("outlineWidthBox", "8");
    editor.click("edgeToolButton");
    const QPoint near = editor.at({-2, 0.9, 1});
    const QPoint on = editor.at({-2, 1, 1}) * editor.window.devicePixelRatioF();
    for (const Color expected : {Color(0), green}) {
        editor.clickView(near);
        EXPECT_EQ(editor.picture().at(on.x(), on.y()), expected);
    }
}

TEST(EditorView, TheCameraMovesAndAnIdleWindowDrawsNothing) {
    Driver editor;
    editor.open(showcaseFile);
    editor::Viewport& view = editor.window.viewport();
    editor.clickRow("tree", 3);
    editor.shoot("showcase");
    editor.keys(QKeySequence("Ctrl+3"));
    editor.shoot("levels");
    const offscreen::Pose start = view.pose();
    const QPoint middle = view.rect().center();
    const osg::Vec3d under = start.target;
    editor.dragView(middle, middle + QPoint(80, 40), Qt::MiddleButton);
    EXPECT_LT((view.project(under) - middle - QPoint(80, 40)).manhattanLength(), 3);
    const osg::Vec3d target = view.pose().target;
    editor.dragView(middle, middle + QPoint(80, 0));
    EXPECT_EQ(view.pose().target, target);
    EXPECT_NEAR((view.pose().eye - target).length(), (start.eye - start.target).length(), 1e-6);

    const osg::Vec3d still = view.pose().eye;
    for (int motion = 0; motion < 4; ++motion) {
        editor.keys(Qt::Key_Space);
        const int frames = view.framesDrawn();
        EXPECT_TRUE(
            QTest::qWaitFor([&] { return view.framesDrawn() > frames + 1 && view.pose().eye != still; }, 60000));
    }
    editor.keys(Qt::Key_Space);
    editor.settle();
    EXPECT_EQ(view.pose().eye, still);
    const int frames = view.framesDrawn();
    QTest::qWait(700);
    EXPECT_EQ(view.framesDrawn(), frames);
}

TEST(EditorView, ALabelThatChangesSizeCostsNoFrame) {
    const TemporaryFolder folder;
    Driver editor;
    editor.open(writePair(folder));
    QTest::qWait(200);
    const int frames = editor.window.viewport().framesDrawn();
    auto& label = dynamic_cast<editor::Plate&>(editor.find("statistics"));
    for (const char* text : {"100.1 ms", "99.9 ms", ""}) {
        label.display(text);
        QTest::qWait(100);
    }
    EXPECT_EQ(editor.window.viewport().framesDrawn(), frames);
}

TEST(EditorView, AWarningSelectsItsNode) {
    const TemporaryFolder folder;
    GltfBuilder gltf = modelOf({box()});
    gltf.addModel({plane()}, {{"normalTexture", gltf.addTexture("\x89PNG cut short")}});
    writeFile(folder / "a.glb", gltf.glb());
    Driver editor;
    editor.open(folder / "a.glb");
    editor.click("removeOutlines");
    editor.shoot("warnings");
    editor.settle();
    ASSERT_TRUE(editor.find("warnings").isVisible());
    editor.clickRow("warnings", 0);
    EXPECT_THAT(editor.document.selection(), ElementsAre(1));
}

TEST(EditorProgram, SavesAScreenshotAtAnyPixelRatioOrSaysWhyNot) {
    const TemporaryFolder folder;
    const std::string file = writePair(folder);
    const std::string out = folder / "window.png";
    const auto start = [&](const std::string& variable, const std::string& model) {
        return run(
            {"DISPLAY=" + qgetenv("DISPLAY").toStdString(), variable, "tessera-editor", model, "--screenshot", out});
    };
    std::vector<int> counts;
    for (const char* scale : {"QT_SCALE_FACTOR=1", "QT_SCALE_FACTOR=2"}) {
        const Outcome outcome = start(scale, file);
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
        const QImage image = QImage(out.c_str()).convertToFormat(QImage::Format_RGB32);
        const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
        counts.push_back(static_cast<int>(std::count(pixels, pixels + image.sizeInBytes() / 4, qRgb(0, 255, 0))));
    }
    EXPECT_GT(counts[0], 5000);
    EXPECT_NEAR(counts[1], 4 * counts[0], counts[0] / 2.0);

    const Outcome missing = start("A=1", folder / "gone.glb");
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.errors, HasSubstr("gone.glb: cannot be read"));
    EXPECT_THAT(start("MESA_GL_VERSION_OVERRIDE=2.1", file).errors, HasSubstr("only OpenGL 2.1"));
}

TEST(EditorView, TheTimelinePosesTheModelAndVariantsAndCamerasAreChosen) {
    const TemporaryFolder folder;
    GltfBuilder gltf = modelOf({plane()}, unlit({0, 1, 0, 1}));
    addChannel(gltf, "slide", 0, "translation", {0, 2}, {0, 0, 0, 0, -9, 0});
    gltf.json["extensions"]["KHR_materials_variants"]["variants"].push_back({{"name", "night"}});
    const Json mapping{{"material", gltf.add("materials", unlit({0, 0, 1, 1}))}, {"variants", {0}}};
    gltf.json["meshes"][0]["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"].push_back(mapping);
    gltf.add("cameras", {{"name", "close"}, {"type", "perspective"}, {"perspective", {{"yfov", 0.2}, {"znear", 0.1}}}});
    gltf.addRootNode({{"camera", 0}, {"translation", {0, -9, 2}}});
    writeFile(folder / "a.glb", gltf.glb());

    Driver editor;
    editor.open(folder / "a.glb");
    EXPECT_GT(editor.picture().count(green), 5000);
    editor.choose("variant", "night");
    EXPECT_GT(editor.picture().count(blue), 5000);
    editor.shoot("timeline");
    editor.choose("camera", "close");
    EXPECT_EQ(editor.picture().count(blue), 0);
    QTest::keyClick(&editor.find<QSlider>("time"), Qt::Key_End);
    EXPECT_EQ(editor.picture().center(), blue);
    EXPECT_FALSE(editor.window.isWindowModified());
}

TEST(EditorView, IsolatingHidesTheMeshOfANodeAbove) {
    const TemporaryFolder folder;
    GltfBuilder gltf = modelOf({box().withoutOutline()}, unlit({0, 1, 0, 1}));
    gltf.json["nodes"][0]["children"] = {1};
    gltf.add("nodes",
             {{"mesh", gltf.addMesh({box().withoutOutline()}, unlit({0, 0, 1, 1}))}, {"translation", {3, 0, 0}}});
    writeFile(folder / "a.glb", gltf.glb());
    Driver editor;
    editor.open(folder / "a.glb");
    editor.clickView(editor.at({3, 0, 1}));
    editor.keys(Qt::Key_I);
    editor.click("addOutlines");
    EXPECT_EQ(editor.picture().count(green), 0);
    EXPECT_GT(editor.picture().count(blue), 5000);
    editor.clickView(editor.at({0, 0, 1}));
    EXPECT_THAT(editor.document.selection(), IsEmpty());
    editor.keys(QKeySequence("Shift+H"));
    EXPECT_GT(editor.picture().count(green), 5000);
}

TEST(EditorView, TheHighlightsRenderTargetOutlivesAResizeAndANewContext) {
    const TemporaryFolder folder;
    Driver editor;
    editor.open(writePair(folder));
    editor.clickView(editor.at({2, 0, 0}));
    const auto expectWhole = [&editor] {
        editor.window.viewport().redraw();
        editor.settle();
        const Picture picture = editor.picture();
        EXPECT_GT(picture.count(isOrange), 200);
        EXPECT_GT(picture.count(blue), 2000);
        EXPECT_GT(picture.count(green), 2000);
    };
    editor.window.resize(editor.window.size() + QSize(130, 70));
    expectWhole();

    // Under another top-level window, Qt gives the widget another context.
    editor::Viewport& viewport = editor.window.viewport();
    const QPointer<QOpenGLContext> first = viewport.context();
    QWidget* home = viewport.parentWidget();
    QWidget other;
    other.resize(viewport.size());
    viewport.setParent(&other);
    other.show();
    viewport.show();
    ASSERT_TRUE(QTest::qWaitForWindowExposed(&other));
    expectWhole();
    EXPECT_TRUE(first.isNull());
    viewport.setParent(home);
}

TEST(EditorView, ALargeMeshIsMadeReadyToTessellateInTheBackground) {
    const TemporaryFolder folder;
    writeFile(folder / "a.glb", modelOf({torus(300, 100).withoutQuads()}).glb());
    for (const bool isPreview : {false, true}) {
        Driver editor;
        editor.open(folder / "a.glb");
        if (isPreview)
            editor.document.setOverrides(Settings().set("tessellation", "adaptive"));
        else
            editor.document.change(
                "Set", [](Model& model) { model.setSettings(0, Settings().set("tessellation", "adaptive")); });
        EXPECT_TRUE(editor.document.jobs().isBusy());
        EXPECT_FALSE(editor.document.scene()->isTessellated());
        editor.settle();
        EXPECT_TRUE(editor.document.scene()->isTessellated());
        editor.shoot("made-ready");
        editor.document.undo();
    }
}
