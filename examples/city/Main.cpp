// Flies over a city of outlined glTF tiles, which OSG's pager loads and drops. The first run writes them into FOLDER.
// With --frames, it stops there and reports frame times, memory and GL objects.
//
//     example-city FOLDER [--tiles N] [--frames N] [osgviewer's options]

#include <osgTessera/Authoring.h>

#include <osg/ContextData>
#include <osg/PagedLOD>
#include <osgDB/DatabasePager>
#include <osgUtil/IncrementalCompileOperation>
#include <osgViewer/Viewer>
#include <osgViewer/ViewerEventHandlers>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <random>

namespace {

constexpr double tileSide = 100; // metres
constexpr float sight = 500;

void addBuilding(osg::Vec3Array& corners, const osg::BoundingBox& box) {
    for (const unsigned corner : {0, 1, 5, 4, 1, 3, 7, 5, 3, 2, 6, 7, 2, 0, 4, 6, 4, 5, 7, 6})
        corners.push_back(box.corner(corner));
}

void writeTile(const std::filesystem::path& file, unsigned seed) {
    std::mt19937 random(seed);
    const auto between = [&random](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    const osg::ref_ptr<osg::Vec3Array> corners = new osg::Vec3Array;
    addBuilding(*corners, {0, 0, -1, tileSide, tileSide, 0});
    for (int plot = 0; plot < 16; ++plot) {
        const std::div_t place = std::div(plot, 4);
        const osg::Vec3 low(8 + 22.0f * static_cast<float>(place.rem), 8 + 22.0f * static_cast<float>(place.quot), 0);
        addBuilding(*corners, {low, low + osg::Vec3(between(10, 18), between(10, 18), std::pow(between(2, 4), 3.0f))});
    }
    const osg::Vec4 color(between(0.7f, 0.9f), between(0.7f, 0.8f), between(0.6f, 0.8f), 1);
    const osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setVertexArray(corners.get());
    geometry->setColorArray(new osg::Vec4Array(1, &color), osg::Array::BIND_OVERALL);
    geometry->addPrimitiveSet(new osg::DrawArrays(GL_QUADS, 0, static_cast<GLsizei>(corners->size())));
    geometry->getOrCreateStateSet()->setMode(GL_CULL_FACE, osg::StateAttribute::ON);

    osgTessera::Model tile = osgTessera::Model::fromScene(*geometry);
    osgTessera::addOutlines(tile, tile.roots(), 30);
    tile.setSettings(0, osgTessera::Settings().set("tessellation", "off"));
    tile.save(file);
}

osg::ref_ptr<osg::Group> makeCity(const std::filesystem::path& folder, int tiles) {
    std::filesystem::create_directories(folder);
    osg::ref_ptr<osg::Group> city = new osg::Group;
    for (int row = 0; row < tiles; ++row) {
        for (int column = 0; column < tiles; ++column) {
            const std::filesystem::path file = folder / (std::to_string(column) + "_" + std::to_string(row) + ".glb");
            if (!std::filesystem::exists(file))
                writeTile(file, static_cast<unsigned>(row * 10000 + column));
            const osg::ref_ptr<osg::PagedLOD> paged = new osg::PagedLOD;
            paged->setCenter(osg::Vec3d(0.5, 0.5, 0.2) * tileSide);
            paged->setRadius(0.85 * tileSide);
            paged->setFileName(0, file);
            paged->setRange(0, 0, sight);
            const osg::ref_ptr<osg::MatrixTransform> placed =
                new osg::MatrixTransform(osg::Matrixd::translate(osg::Vec3d(column, row, 0) * tileSide));
            placed->addChild(paged);
            city->addChild(placed);
        }
    }
    return city;
}

/// It winds over the whole city, at about two metres a frame.
osg::Matrixd viewAt(int frame, int tiles) {
    const auto placeAt = [size = tiles * tileSide](double distance) {
        return osg::Vec3d(0.5 + 0.4 * std::sin(2 * distance / size), 0.5 + 0.4 * std::sin(2.7 * distance / size), 0) *
               size;
    };
    return osg::Matrixd::lookAt(placeAt(2.0 * frame) + osg::Vec3d(0, 0, 130), placeAt(2.0 * frame + 250),
                                osg::Vec3d(osg::Z_AXIS));
}

void reportMemory(int frame, unsigned context) {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    const osg::GLBufferObjectManager& buffers = *osg::get<osg::GLBufferObjectManager>(context);
    std::cout << "frame " << frame << ": " << std::lround(pages / 256) << " MB, "
              << buffers.getNumberActiveGLBufferObjects() + buffers.getNumberOrphanedGLBufferObjects()
              << " GL buffers\n";
}

} // namespace

int main(int argc, char** argv) try {
    osg::ArgumentParser arguments(&argc, argv);
    int tiles = 60;
    int frames = -1;
    arguments.read("--tiles", tiles);
    arguments.read("--frames", frames);
    osgViewer::Viewer viewer(arguments);
    if (arguments.argc() != 2)
        throw std::invalid_argument("usage: example-city FOLDER [--tiles N] [--frames N]");
    viewer.setSceneData(makeCity(arguments[1], tiles));
    viewer.addEventHandler(new osgViewer::StatsHandler);
    viewer.setIncrementalCompileOperation(new osgUtil::IncrementalCompileOperation);
    viewer.getDatabasePager()->setTargetMaximumNumberOfPageLOD(100);
    viewer.realize();
    osgViewer::Viewer::Contexts contexts;
    viewer.getContexts(contexts);

    // The first frames compile the shaders, so they are not timed.
    constexpr int warmUp = 100;
    std::vector<double> times;
    for (int frame = 0; frame != frames && !viewer.done(); ++frame) {
        viewer.getCamera()->setViewMatrix(viewAt(frame, tiles));
        const osg::ElapsedTime clock;
        viewer.frame();
        if (frames > 0 && frame >= warmUp)
            times.push_back(clock.elapsedTime_m());
        if (frames >= 10 && (frame + 1) % (frames / 10) == 0)
            reportMemory(frame + 1, contexts.front()->getState()->getContextID());
    }
    std::ranges::sort(times);
    if (!times.empty())
        std::cout << "median " << times[times.size() / 2] << " ms, 99.9% within " << times[times.size() * 999 / 1000]
                  << " ms, worst " << times.back() << " ms\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
