#include "programs/Programs.h"
#include "support/Picture.h"

#include <arpa/inet.h>
#include <osgDB/ReadFile>
#include <osgDB/Registry>

#include <fstream>

using namespace fixtures;

namespace {

/// An X window dump of 32-bit pixels, blue first.
Picture readXwd(const std::filesystem::path& file) {
    const std::string bytes = readBytes(file);
    std::array<std::uint32_t, 6> header{};
    std::memcpy(header.data(), bytes.data(), sizeof header);
    const int width = static_cast<int>(ntohl(header[4]));
    const int height = static_cast<int>(ntohl(header[5]));
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(width, height, 1, GL_RGB, GL_UNSIGNED_BYTE);
    const char* pixel = &bytes.at(bytes.size() - std::size_t{4} * width * height);
    for (int y = height - 1; y >= 0; --y) {
        for (int x = 0; x < width; ++x, pixel += 4)
            std::reverse_copy(pixel, pixel + 3, image->data(x, y));
    }
    return Picture(image);
}

/// Stock osgviewer, in a real window, must draw what `tessera render` draws.
void expectOsgviewerDraws(const std::string& file, const std::string& setting, int leastCovered) {
    SCOPED_TRACE(file);
    const TemporaryFolder folder;
    // A camera path that stands still, looking along +Y.
    const osg::BoundingSphere bounds = osgTessera::readFile(file).root->getBound();
    const auto point = [&bounds](double back, char separator) {
        return std::to_string(bounds.center().x()) + separator +
               std::to_string(bounds.center().y() - back * bounds.radius()) + separator +
               std::to_string(bounds.center().z());
    };
    const std::string pose = point(2.5, ' ') + " 0.70710678 0 0 0.70710678\n";
    writeFile(folder / "still.path", "0 " + pose + "1000 " + pose);
    const Outcome viewer =
        run({"xvfb-run", "-a", "-s", "-screen 0 640x480x24 -nolisten tcp -noreset",
             std::string(TESSERA_SOURCE "/tests/programs/screenshot.sh"), folder / "screen.xwd", "osgviewer",
             "--clear-color", "1,0,1", "-p", folder / "still.path", "-O", setting, file});
    ASSERT_EQ(viewer.status, 0) << viewer.output << viewer.errors;
    EXPECT_THAT(viewer.output + viewer.errors, testing::Not(testing::ContainsRegex("OpenGL error|FAILED")));
    ASSERT_EQ(run({"tessera", "render", file, "-o", folder / "expected.png", "--size", "640x480", "--set", setting,
                   "--eye=" + point(2.5, ','), "--target=" + point(0, ','), "--background", "#ff00ff"})
                  .status,
              0);

    const Picture screen = readXwd(folder / "screen.xwd");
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
