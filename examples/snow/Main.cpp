// A vehicle drives over snow. It rests on the surface by query, and presses tracks into the height map, so the ground
// is tessellated only where they run. W shows the triangles.
//
//     example-snow [--frames N] [osgviewer's options]

#include <osgTessera/LiveHeights.h>
#include <osgTessera/Model.h>
#include <osgTessera/Tessellation.h>

#include <osg/ShapeDrawable>
#include <osgGA/StateSetManipulator>
#include <osgGA/TrackballManipulator>
#include <osgSim/HeightAboveTerrain>
#include <osgViewer/Viewer>
#include <osgViewer/ViewerEventHandlers>

#include <algorithm>
#include <iostream>

namespace {

constexpr double side = 40; // metres
constexpr int cells = 64;
constexpr int texels = 1024;
constexpr float snowDepth = 0.3f;
const std::array<osg::Vec3d, 4> wheels{{{0.9, 0.7, 0}, {0.9, -0.7, 0}, {-0.9, 0.7, 0}, {-0.9, -0.7, 0}}};

double hillsAt(double x, double y) {
    return 0.8 * std::sin(0.25 * x) * std::cos(0.2 * y);
}

/// Coarse quads, made into a glTF model in memory.
osg::ref_ptr<osg::Node> makeGround() {
    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array;
    const osg::ref_ptr<osg::Vec3Array> normals = new osg::Vec3Array(osg::Array::BIND_PER_VERTEX);
    const osg::ref_ptr<osg::Vec2Array> uvs = new osg::Vec2Array;
    const osg::ref_ptr<osg::DrawElementsUInt> quads = new osg::DrawElementsUInt(GL_QUADS);
    for (unsigned row = 0; row <= cells; ++row) {
        for (unsigned column = 0; column <= cells; ++column) {
            const osg::Vec2d at = (osg::Vec2d(column, row) / cells - osg::Vec2d(0.5, 0.5)) * side;
            const auto rise = [&at](double x, double y) {
                return hillsAt(at.x() + x, at.y() + y) - hillsAt(at.x() - x, at.y() - y);
            };
            points->push_back(osg::Vec3d(at, hillsAt(at.x(), at.y())));
            normals->push_back(osg::Vec3d(-rise(0.01, 0), -rise(0, 0.01), 0.02));
            // The writer turns v over, from OSG's habit to glTF's.
            uvs->push_back(osg::Vec2d(column, cells - row) / cells);
            if (const unsigned corner = row * (cells + 1) + column; row > 0 && column > 0)
                quads->asVector().insert(quads->end(), {corner - cells - 2, corner - cells - 1, corner, corner - 1});
        }
    }
    const osg::ref_ptr<osg::Geometry> ground = new osg::Geometry;
    ground->setVertexArray(points.get());
    ground->setNormalArray(normals.get());
    ground->setTexCoordArray(0, uvs.get());
    ground->addPrimitiveSet(quads.get());
    return osgTessera::Model::fromScene(*ground).read().root;
}

osg::ref_ptr<osg::MatrixTransform> makeVehicle() {
    osg::ref_ptr<osg::MatrixTransform> vehicle = new osg::MatrixTransform;
    const auto add = [&vehicle](osg::Shape* shape, const osg::Vec4& color) {
        const osg::ref_ptr<osg::ShapeDrawable> part = new osg::ShapeDrawable(shape);
        part->setColor(color);
        vehicle->addChild(part);
    };
    add(new osg::Box({0, 0, 0.65f}, 2.6f, 1.1f, 0.5f), {0.9f, 0.2f, 0.1f, 1});
    add(new osg::Box({-0.3f, 0, 1.1f}, 1.2f, 1, 0.45f), {0.3f, 0.4f, 0.5f, 1});
    for (const osg::Vec3d& wheel : wheels) {
        const osg::ref_ptr<osg::Cylinder> tyre = new osg::Cylinder(wheel + osg::Vec3d(0, 0, 0.4), 0.4f, 0.3f);
        tyre->setRotation(osg::Quat(osg::PI_2, osg::X_AXIS));
        add(tyre.get(), {0.15f, 0.15f, 0.15f, 1});
    }
    return vehicle;
}

/// Lowers a round patch of the map to the ground under the snow.
void press(osgTessera::LiveHeights& snow, const osg::Vec3d& at) {
    constexpr int reach = 7;
    const osg::Vec2d center = osg::Vec2d(at.x() / side + 0.5, at.y() / side + 0.5) * texels;
    const int left = static_cast<int>(center.x()) - reach;
    const int top = static_cast<int>(center.y()) - reach;
    std::vector<float> heights;
    for (int y = top; y <= top + 2 * reach; ++y) {
        for (int x = left; x <= left + 2 * reach; ++x) {
            const double away = (osg::Vec2d(x + 0.5, y + 0.5) - center).length() / reach;
            const double bank = std::clamp(2.5 * away - 1.3, 0.0, 1.0);
            heights.push_back(std::min(snow.at(x, y), static_cast<float>(bank * bank * (3 - 2 * bank))));
        }
    }
    snow.write(left, top, 2 * reach + 1, heights);
}

/// Returns the greatest gap between a wheel and the surface.
double drive(osg::MatrixTransform& vehicle, osg::Node& ground, osgTessera::LiveHeights& snow, int step) {
    const auto pathAt = [](double angle) { return osg::Vec3d(13 * std::sin(angle), 9 * std::sin(1.9 * angle), 0); };
    const double angle = 0.0035 * step;
    const osg::Vec3d ahead = pathAt(angle + 0.01) - pathAt(angle);
    const osg::Matrixd level =
        osg::Matrixd::rotate(std::atan2(ahead.y(), ahead.x()), osg::Z_AXIS) * osg::Matrixd::translate(pathAt(angle));
    std::array<osg::Vec3d, 4> contacts;
    for (std::size_t i = 0; i < wheels.size(); ++i) {
        contacts[i] = wheels[i] * level + osg::Vec3d(0, 0, 10);
        press(snow, contacts[i]);
        contacts[i].z() -= osgSim::HeightAboveTerrain::computeHeightAboveTerrain(&ground, contacts[i]);
    }
    const osg::Vec3d up = (contacts[1] - contacts[2]) ^ (contacts[0] - contacts[3]);
    const osg::Vec3d center = (contacts[0] + contacts[1] + contacts[2] + contacts[3]) / 4;
    vehicle.setMatrix(osg::Matrixd::rotate(level.getRotate()) * osg::Matrixd::rotate(osg::Vec3d(osg::Z_AXIS), up) *
                      osg::Matrixd::translate(center));
    double gap = 0;
    for (std::size_t i = 0; i < wheels.size(); ++i)
        gap = std::max(gap, std::abs((wheels[i] * vehicle.getMatrix()).z() - contacts[i].z()));
    return gap;
}

} // namespace

int main(int argc, char** argv) try {
    osg::ArgumentParser arguments(&argc, argv);
    int frames = -1;
    arguments.read("--frames", frames);
    osgViewer::Viewer viewer(arguments);

    const osg::ref_ptr<osg::Node> ground = makeGround();
    osgTessera::LiveHeights snow(*ground, texels, texels, snowDepth, 1);
    const osg::ref_ptr<osg::MatrixTransform> vehicle = makeVehicle();
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    scene->addChild(ground);
    scene->addChild(vehicle);
    viewer.setSceneData(scene);
    viewer.setLightingMode(osg::View::SKY_LIGHT);
    viewer.getLight()->setPosition({-0.8f, 0.1f, 0.3f, 0});
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);
    viewer.getCameraManipulator()->setHomePosition({4, -14, 13}, {5, 3, 0}, osg::Z_AXIS);
    viewer.home();
    viewer.addEventHandler(new osgGA::StateSetManipulator(viewer.getCamera()->getOrCreateStateSet()));
    viewer.addEventHandler(new osgViewer::StatsHandler);

    double gap = 0;
    for (int frame = 0; frame != frames && !viewer.done(); ++frame) {
        gap = std::max(gap, drive(*vehicle, *ground, snow, frame));
        viewer.frame();
    }
    viewer.stopThreading();
    const osgTessera::DrawCounts counts = osgTessera::collectDrawCounts(*ground);
    std::cout << counts.triangles << " triangles; the last frame refined " << counts.newlyRefinedMeshlets << " of "
              << counts.refinedMeshlets << " meshlets; the wheels stayed within " << gap << " m of the surface\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
