#include "programs/Programs.h"
#include "support/ImageFiles.h"

#include <osg/PagedLOD>
#include <osgDB/Archive>
#include <osgDB/ReadFile>
#include <osgUtil/IncrementalCompileOperation>
#include <tbb/task_group.h>

#include <thread>

using namespace fixtures;

namespace {

GltfBuilder greenTile() {
    GltfBuilder gltf;
    Json material = unlit();
    material["pbrMetallicRoughness"]["baseColorTexture"] = gltf.addTexture(solidPng({0, 1, 0, 1}));
    gltf.addModel({plane(2, 2)}, material);
    return gltf;
}

void expectGreen(const osg::ref_ptr<osg::Node>& node) {
    ASSERT_TRUE(node);
    EXPECT_COLOR(Studio(32).flat(node.get()).center(), 0, 255, 0);
}

} // namespace

TEST(Database, ThePagerLoadsAndCompilesATileAndTheCacheKeepsIt) {
    const TemporaryFolder folder;
    writeFile(folder / "a.glb", greenTile().glb());
    const osg::ref_ptr<osgDB::Options> options = new osgDB::Options;
    options->setObjectCacheHint(osgDB::Options::CACHE_ALL);
    const osg::ref_ptr<osg::PagedLOD> tile = new osg::PagedLOD;
    tile->setCenter({});
    tile->setRadius(2);
    tile->setFileName(0, folder / "a.glb");
    tile->setRange(0, 0, 100);
    tile->setDatabaseOptions(options.get());
    Studio studio(32);
    studio.viewer().setIncrementalCompileOperation(new osgUtil::IncrementalCompileOperation);
    studio.perspective(tile.get(), {0, 0, 3});
    for (int frame = 0; frame < 20000 && tile->getNumChildren() == 0; ++frame) {
        studio.viewer().frame();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    EXPECT_COLOR(studio.perspective(tile.get(), {0, 0, 3}).center(), 0, 255, 0);
    EXPECT_EQ(osgDB::readRefNodeFile(folder / "a.glb", options.get()), tile->getChild(0));
}

TEST(Database, GzipAndArchives) {
    const TemporaryFolder folder;
    writeFile(folder / "a.glb", greenTile().glb());
    ASSERT_EQ(run({"gzip", "--keep", folder / "a.glb"}).status, 0);
    expectGreen(osgDB::readRefNodeFile(folder / "a.glb.gz"));

    osg::ref_ptr<osgDB::Archive> archive = osgDB::openArchive(folder / "a.osga", osgDB::Archive::CREATE);
    ASSERT_TRUE(archive->writeNode(*read(greenTile()).root, "tiles/a.glb").success());
    archive->close();
    osgDB::Registry::instance()->clearArchiveCache();
    expectGreen(osgDB::readRefNodeFile(folder / "a.osga/tiles/a.glb"));
}

TEST(Database, AModelOnALoopbackServerBringsItsSideFiles) {
    const TemporaryFolder folder;
    GltfBuilder gltf = greenTile();
    gltf.json["images"][0] = {{"uri", "maps/a%20b.png"}};
    writeFile(folder / "site/models/a.gltf", gltf.gltf("a.bin"));
    writeFile(folder / "site/models/a.bin", gltf.binary);
    writeFile(folder / "site/models/maps/a b.png", solidPng({0, 1, 0, 1}));
    const Outcome outcome = run({"no_proxy=127.0.0.1", "python3", std::string(TESSERA_SOURCE) + "/tests/hosts/serve.py",
                                 folder / "site", "osgconv", "{}/models/a.gltf", folder / "a.osgb"});
    EXPECT_THAT(outcome.errors, IsEmpty());
    expectGreen(osgDB::readRefNodeFile(folder / "a.osgb"));
}

TEST(Database, ALoadInACancelledTaskIsWhole) {
    const TemporaryFolder folder;
    GltfBuilder gltf;
    gltf.addModel({torus(40, 20)});
    gltf.addModel({box()});
    writeFile(folder / "a.glb", gltf.glb());
    std::size_t triangles = 0;
    tbb::task_group host;
    host.run_and_wait([&] {
        host.cancel();
        triangles = trianglesOf(*osgTessera::readFile(folder / "a.glb").root).size();
    });
    EXPECT_EQ(triangles, 40U * 20 * 2 + 12);
}

TEST(Database, EightThreadsLoadAtOnce) {
    const TemporaryFolder folder;
    GltfBuilder gltf = greenTile();
    for (int i = 0; i < 200; ++i)
        gltf.addModel({box()}, Json::object());
    writeFile(folder / "a.glb", gltf.glb());
    std::atomic<std::size_t> triangles = 0;
    {
        std::vector<std::jthread> threads(8);
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                for (int i = 0; i < 5; ++i)
                    triangles += trianglesOf(*osgTessera::readFile(folder / "a.glb").root).size();
            });
        }
    }
    EXPECT_EQ(triangles, 8U * 5 * (8 + 200 * 12));
}
