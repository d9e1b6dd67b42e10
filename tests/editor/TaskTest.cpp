// An artist's tasks, from end to end.
#include "editor/Driver.h"
#include "programs/Programs.h"

#include <osgTessera/Statistics.h>

#include <osgDB/ReadFile>

#include <QLabel>
#include <QListWidget>

#include <random>

using namespace fixtures;
using namespace osgTessera;

TEST(Editor, SpotIsTessellatedMarkedOutlinedAndSavedAsOsgviewerDrawsIt) {
    SKIP_WITHOUT_CORPUS();
    const TemporaryFolder folder;
    Driver editor;
    editor.shoot("welcome");
    editor.open(corpus() / "obj/Spot/spot_control_mesh.obj");
    editor.keys(Qt::Key_3);
    editor.choose("tessellation", "Uniform");
    const Picture coarse = editor.picture();
    editor.slide("level", 0.6);
    EXPECT_GT(editor.picture().differing(coarse, 8), 500);

    const QPoint middle = editor.window.viewport().rect().center();
    const int steps = editor.document.history().count();
    editor.click("markToolButton");
    editor.dragView(middle + QPoint(-20, 40), middle + QPoint(40, 50));
    editor.shoot("marks");
    editor.keys(Qt::Key_Escape);
    editor.slide("crease", 0.4);
    const Picture outlined = editor.picture();
    EXPECT_EQ(editor.document.history().count(), steps + 2);
    editor.shoot("outlines");
    editor.keys(QKeySequence::Undo);
    EXPECT_GT(editor.picture().differing(outlined, 40), 200);
    editor.keys(QKeySequence("Ctrl+Shift+Z"));
    EXPECT_EQ(editor.picture().differing(outlined), 0);

    editor.typeInDialog(folder / "spot");
    editor.keys(QKeySequence::Save);
    EXPECT_FALSE(editor.window.isWindowModified());
    const Model file = Model::open(folder / "spot.glb");
    EXPECT_THAT(saved(file).json.dump(),
                AllOf(HasSubstr("\"region\""), HasSubstr("\"uniform\""), HasSubstr("CESIUM_primitive_outline")));

    editor.keys(Qt::Key_G);
    const Picture shown = editor.picture();
    const Picture viewer =
        osgviewerPicture(folder / "spot.glb", {shown.width(), shown.height()}, editor.window.viewport().pose(),
                         editor.window.viewport().background(), {"--samples", "4"});
    EXPECT_GT(shown.width() * shown.height() - shown.count(shown.at(0, 0)), 20000);
    EXPECT_LT(shown.differingBeyondSmoothing(viewer, 8), 100);
}

TEST(Editor, PacksComparesAndUnpacksATexturedModel) {
    SKIP_WITHOUT_CORPUS();
    const TemporaryFolder folder;
    std::filesystem::copy(corpus() / "khronos/GlamVelvetSofa/glTF-Binary/GlamVelvetSofa.glb", folder / "sofa.glb");
    Driver editor;
    editor.open(folder / "sofa.glb");
    const Picture original = editor.picture();
    editor.click("packDds");
    const Picture packed = editor.picture();
    EXPECT_GT(packed.differing(original), 0);
    EXPECT_LT(packed.meanDifference(original), 1);
    auto& list = editor.find<QListWidget>("textures");
    ASSERT_TRUE(QTest::qWaitFor([&list] { return !list.findItems("DDS BC7", Qt::MatchContains).empty(); }));
    editor.clickRow("textures", list.row(list.findItems("DDS BC7", Qt::MatchContains).front()));
    editor.shoot("textures");
    editor.click("channel3");
    EXPECT_GT(editor.find<QLabel>("preview").pixmap().toImage().pixelColor(50, 50).blue(), 252);
    editor.click("compare");
    EXPECT_EQ(editor.picture().differing(original), 0);

    editor.keys(QKeySequence::Save);
    EXPECT_GT(collectStatistics(*readFile(folder / "sofa.glb").root).packedMaterials, 0U);
    editor.click("unpack");
    editor.settle();
    editor.keys(QKeySequence::Save);
    EXPECT_EQ(collectStatistics(*readFile(folder / "sofa.glb").root).packedMaterials, 0U);
    EXPECT_FALSE(editor.find("reloadBanner").isVisible());
}

TEST(Editor, DisplacesByAHeightMapAndExportsItBaked) {
    SKIP_WITHOUT_CORPUS();
    const TemporaryFolder folder;
    writeFile(folder / "ball.glb",
              modelOf({sphere(24, 12).withoutQuads()},
                      {{"pbrMetallicRoughness", {{"metallicFactor", 0}, {"baseColorFactor", {0.5, 0.4, 0.3, 1}}}}})
                  .glb());
    Driver editor;
    editor.open(folder / "ball.glb");
    editor.click("makeQuads");
    editor.choose("tessellation", "Uniform");
    editor.type("levelBox", "12");
    editor.typeInDialog(corpus() / "heightmaps/Rock058/displacement.jpg");
    editor.click("chooseHeights");
    editor.type("displacementScaleBox", "3");
    editor.shoot("heights");
    editor.typeInDialog(folder / "baked.glb");
    editor.keys(QKeySequence("Ctrl+E"));
    editor.settle();
    const ReadResult baked = readFile(folder / "baked.glb");
    EXPECT_EQ(openEdges(trianglesOf(*baked.root)), 0);
    EXPECT_GT(boundsOf(*baked.root).xMax(), 1.08);
    EXPECT_TRUE(editor.window.isWindowModified());
}

TEST(Editor, RandomEditsAllUndoneGiveTheOriginal) {
    const TemporaryFolder folder;
    Model::open(showcaseFile).save(folder / "a.glb");
    const std::string original = readBytes(folder / "a.glb");
    Driver editor;
    editor.window.resize(900, 700);
    editor.open(folder / "a.glb");
    const Picture before = editor.picture();
    std::mt19937 random(5);
    const auto somewhere = [&] {
        return editor.window.viewport().rect().center() +
               QPoint(static_cast<int>(random() % 200) - 100, static_cast<int>(random() % 80) - 40);
    };
    const std::array<const char*, 8> buttons{"makeQuads", "addOutlines",   "removeOutlines", "unpack",
                                             "packPng",   "removeHeights", "outline",        "clearMarks"};
    for (int round = 0; round < 40; ++round) {
        editor.clickRow("tree", static_cast<int>(random() % 12), round % 3 == 0 ? Qt::ControlModifier : Qt::NoModifier);
        switch (random() % 6) {
        case 0:
            editor.type("curvatureBox", QString("0.%1").arg(random() % 10));
            break;
        case 1:
            editor.keys(random() % 2 == 0 ? Qt::Key_M : Qt::Key_E);
            for (int click = 0; click < 3; ++click)
                editor.clickView(somewhere());
            editor.keys(Qt::Key_Escape);
            break;
        case 2:
            editor.keys(QKeySequence::Undo);
            break;
        default:
            editor.click(buttons[random() % buttons.size()]);
        }
    }
    editor.settle();
    EXPECT_GT(editor.document.history().index(), 8);
    editor.keys(QKeySequence::Save);
    EXPECT_NE(readBytes(folder / "a.glb"), original);
    saved(editor.document.model());
    for (int steps = editor.document.history().index(); steps > 0; --steps)
        editor.keys(QKeySequence::Undo);
    editor.keys(QKeySequence::Save);
    EXPECT_TRUE(readBytes(folder / "a.glb") == original);
    editor.document.select({});
    editor.find("warningsDock").hide();
    EXPECT_EQ(editor.picture().differing(before), 0);
}

TEST(Editor, CapturesWhatTheCommandLineDraws) {
    const TemporaryFolder folder;
    writeFile(folder / "box.glb",
              modelOf({box().withoutOutline()}, {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}}).glb());
    Driver editor;
    editor.open(folder / "box.glb");
    editor.keys(Qt::Key_G);
    editor.pressInDialog("OK");
    editor.typeInDialog(folder / "shot.tga");
    editor.keys(Qt::Key_F12);
    EXPECT_LT(editor.picture().differingBeyondSmoothing(Picture(osgDB::readRefImageFile(folder / "shot.tga")), 8), 100);

    editor.typeInDialog("40");
    editor.typeInDialog(folder / "turn.png");
    editor.keys(QKeySequence("Ctrl+F12"));
    editor.settle();
    EXPECT_EQ(osgDB::readRefImageFile(folder / "turn_0089.png")->s(), 40);
}
