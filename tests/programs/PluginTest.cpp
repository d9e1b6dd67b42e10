#include "programs/Programs.h"
#include "support/Picture.h"

#include <fmt/format.h>
#include <osgDB/ReadFile>
#include <osgDB/Registry>

#include <fstream>

using namespace fixtures;

namespace {

/// Stock osgviewer, in a real window, must draw what `tessera render` draws.
void expectOsgviewerDraws(const std::string& file, const std::string& setting, int leastCovered) {
    SCOPED_TRACE(file);
    const TemporaryFolder folder;
    const osg::BoundingSphere bounds = osgTessera::readFile(file).root->getBound();
    const osgTessera::offscreen::Pose pose{bounds.center() - osg::Y_AXIS * 2.5f * bounds.radius(), bounds.center()};
    const auto text = [](const osg::Vec3d& point) { return fmt::format("{},{},{}", point.x(), point.y(), point.z()); };
    const Picture screen = osgviewerPicture(file, {640, 480}, pose, {1, 0, 1, 1}, {"-O", setting});

    ASSERT_EQ(run({"tessera", "render", file, "-o", folder / "expected.png", "--size", "640x480", "--set", setting,
                   "--eye=" + text(pose.eye), "--target=" + text(pose.target), "--background", "#ff00ff"})
                  .status,
              0);

    EXPECT_GT(screen.covered(), leastCovered);
    EXPECT_LT(screen.differing(Picture(osgDB::readRefImageFile(folder / "expected.png")), 8),
              10 + screen.covered() / 200);
}

osgDB::ReaderWriter& installedPlugin(const std::string& extension) {
    osgDB::Registry::instance()->getLibraryFilePathList().push_front(TESSERA_LIBRARIES);
    osgDB::ReaderWriter* plugin = osgDB::Registry::instance()->getReaderWriterForExtension(extension);
    if (!plugin)
        throw std::runtime_error("the plugin is not installed");
    return *plugin;
}

} // namespace

TEST(Osgviewer, DrawsTheShowcaseWithOptions) {
    expectOsgviewerDraws(showcaseFile, "outlineColor=#ff0000", 15000);
}

TEST(Osgviewer, DrawsRealFiles) {
    SKIP_WITHOUT_CORPUS();
    expectOsgviewerDraws(corpus() / "outline/3DBAG-Sibbe-1_1_0/1_1_0.glb", "outlineWidth=0.5", 100);
    expectOsgviewerDraws(corpus() / "msft/TemplateStudio3DLogo/3dlogo.glb", "packedTextures=on", 20000);
    expectOsgviewerDraws(corpus() / "khronos/GlamVelvetSofa/glTF-Binary/GlamVelvetSofa.glb", "tessellation=auto",
                         20000);
}

TEST(Plugin, ReadsFilesAndStreamsThroughOsgDb) {
    const TemporaryFolder folder;
    const GltfBuilder gltf = modelOf({plane()});
    writeFile(folder / "a.GLB", gltf.glb());
    writeFile(folder / "a.gltf", gltf.gltf("a.bin"));
    writeFile(folder / "a.bin", gltf.binary);
    osgDB::ReaderWriter& plugin = installedPlugin("glb");

    for (const std::string name : {"a.GLB", "a.gltf"}) {
        const osg::ref_ptr<osg::Node> node = osgDB::readRefNodeFile(folder / name);
        ASSERT_TRUE(node);
        EXPECT_EQ(trianglesOf(*node).size(), 2U);
    }
    const osg::ref_ptr<osgDB::Options> options = new osgDB::Options;
    options->setDatabasePath(folder / "");
    std::ifstream stream(folder / "a.gltf");
    EXPECT_TRUE(plugin.readNode(stream, options.get()).validNode());
}

TEST(Plugin, ReportsWhyItFailed) {
    const TemporaryFolder folder;
    writeFile(folder / "a.gltf", "{}");
    osgDB::ReaderWriter& plugin = installedPlugin("gltf");
    EXPECT_THAT(plugin.readNode(folder / "a.gltf").message(), HasSubstr("a.gltf: asset.version"));
    EXPECT_TRUE(plugin.readNode(folder / "gone.gltf").notFound());
    EXPECT_TRUE(plugin.readNode(folder / "a.obj").notHandled());

    const Outcome viewer = run({"osgviewer", "-O", "level=99", showcaseFile});
    EXPECT_EQ(viewer.status, 1);
    EXPECT_THAT(viewer.output + viewer.errors,
                HasSubstr("showcase.glb: option level must be a whole number from 1 to 64"));
}
