#include "bench/Bench.h"
#include "support/Harness.h"
#include "support/ImageFiles.h"

#include <osgTessera/LiveHeights.h>
#include <osgTessera/Parts.h>

#include <fmt/core.h>
#include <osgUtil/LineSegmentIntersector>

#include <random>

namespace bench {

using namespace fixtures;
using namespace osgTessera;

void benchQueries() {
    fmt::print("| Rays down onto | First ray ms | Rays a second | Goal |\n|---|--:|--:|---|\n");
    const auto row = [](const char* label, osg::Node& node, const osg::BoundingBox& area) {
        std::minstd_rand random(1);
        int hits = 0;
        const auto cast = [&] {
            const auto within = [&](int axis) {
                return std::uniform_real_distribution(area._min[axis], area._max[axis])(random);
            };
            const osg::Vec3d top{within(0), within(1), area.zMax() + 1};
            const osg::ref_ptr<osgUtil::LineSegmentIntersector> line =
                new osgUtil::LineSegmentIntersector(top, {top.x(), top.y(), area.zMin() - 1});
            osgUtil::IntersectionVisitor visitor(line.get());
            node.accept(visitor);
            hits += line->containsIntersections() ? 1 : 0;
        };
        const double first = millisecondsOf(cast);
        constexpr int rays = 50000;
        const double rate = 1000 * rays / millisecondsOf([&] {
                                for (int i = 0; i < rays; ++i)
                                    cast();
                            });
        if (hits < 0.99 * rays)
            throw std::runtime_error("the rays missed");
        fmt::print("| {} | {:.1f} | {:.0f} | {} |\n", label, first, rate,
                   rate >= 1e5 ? "100,000, met" : "100,000, MISSED");
    };
    const ReadResult showcase = readFile(TESSERA_SOURCE "/data/showcase.glb");
    const osg::Vec3 rock =
        findNode(*showcase.root, "DISPLACED on")->getMatrix().getTrans() * showcase.root->getMatrix();
    row("The showcase's displaced rock", *showcase.root,
        {rock - osg::Vec3(0.4f, 0.4f, 0), rock + osg::Vec3(0.4f, 0.4f, 0.3f)});
    GltfBuilder gltf;
    gltf.addModel({ground(256, 500)},
                  gltf.displaced(Json::object(), heightPng(2048, [](glm::vec2 at) { return hills(at); }), 100));
    const osg::ref_ptr<osg::Node> terrain = read(gltf).root;
    row("65,536 quads with 2048x2048 heights", *terrain, {-499, -499, 0, 499, 499, 100});

    LiveHeights heights(*terrain);
    const std::vector patch(std::size_t{32} * 32, 0.5f);
    fmt::print("\nA write of 32x32 heights to that terrain takes {:.3f} ms.\n",
               race(101, {[&] { return millisecondsOf([&] { heights.write(900, 900, 32, patch); }); }}).front());
}

} // namespace bench
