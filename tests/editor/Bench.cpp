// How long the editor keeps an artist waiting on a scene of 20,000 nodes.
#include "bench/Bench.h"
#include "editor/Driver.h"

#include <QApplication>
#include <QLineEdit>
#include <QTreeView>

#include <iostream>

namespace {

using namespace fixtures;

int measure() {
    constexpr int nodeCount = 20000;
    const TemporaryFolder folder;
    GltfBuilder gltf;
    Json children;
    for (int i = 0; i < nodeCount; ++i)
        children.push_back(gltf.add("nodes", {{"name", "house " + std::to_string(i)},
                                              {"mesh", gltf.addMesh({box().withoutQuads()})},
                                              {"translation", {i % 141 * 3, 0, i / 141 * 3}}}));
    gltf.addRootNode({{"name", "town"}, {"children", children}});
    writeFile(folder / "town.glb", gltf.glb());

    Driver editor;
    const double opening = bench::millisecondsOf([&] {
        editor.window.files().open((folder / "town.glb").c_str());
        editor.document.jobs().wait();
    });
    editor.settle();
    const osg::Node* root = &editor.document.scene()->root();
    auto& tree = editor.find<QTreeView>("tree");
    auto& search = editor.find<QLineEdit>("search");
    // The viewport's frame is the same whatever was asked for, and is left out.
    editor.window.viewport().hide();
    std::cout << "| Editor, 20,000 nodes | ms | Goal |\n|---|--:|---|\n| Open the file, in the background | "
              << std::lround(opening) << " | |\n";
    const auto time = [](const char* label, const std::function<void()>& prepare, const std::function<void()>& work) {
        const double median = bench::race(5, {[&] {
                                              prepare();
                                              QApplication::processEvents();
                                              return bench::millisecondsOf([&] {
                                                  work();
                                                  QApplication::processEvents();
                                              });
                                          }})
                                  .front();
        std::cout << "| " << label << " | " << std::lround(median) << " | 100 ms, " << (median < 100 ? "met" : "MISSED")
                  << " |\n";
    };
    const auto selectNone = [&editor] { editor.document.select({}); };
    time(
        "Fill the tree and unfold it", [] {},
        [&editor] { Q_EMIT editor.document.changed(osgTessera::editor::Document::NewFile); });
    time(
        "Filter", [&search] { search.clear(); }, [&search] { QTest::keyClick(&search, Qt::Key_1); });
    search.clear();
    time("Select one node", selectNone, [&editor] { editor.clickRow("tree", 9); });
    time("Select one in the viewport", selectNone, [&editor] { editor.clickView(editor.at({210, 0, 210})); });
    time("Select all", selectNone, [&tree] { QTest::keyClick(&tree, Qt::Key_A, Qt::ControlModifier); });
    const auto nudge = [&editor] { QTest::keyClick(&editor.find("outlineWidthSlider"), Qt::Key_Right); };
    time(
        "One step of a slider, for one node", [&editor] { editor.document.select({7}); }, nudge);
    time("One step of a slider, for the whole model", selectNone, nudge);
    const bool isSame = root == &editor.document.scene()->root();
    std::cout << "\nThe sliders " << (isSame ? "did not reload" : "RELOADED") << " the model.\n";
    return isSame ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
    return runWithApplication(argc, argv, measure);
}
