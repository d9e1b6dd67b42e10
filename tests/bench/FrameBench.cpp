#include "bench/Bench.h"
#include "offscreen/OffscreenViewer.h"
#include "support/GltfBuilder.h"

#include <osgTessera/Read.h>

#include <fmt/core.h>
#include <osg/Geometry>
#include <osg/LineWidth>
#include <osg/PolygonOffset>

#include <random>
#include <set>
#include <sstream>

namespace bench {
namespace {

using namespace fixtures;
using namespace osgTessera;

osg::ref_ptr<osg::MatrixTransform> load(const Shape& shape, const Json& material, const std::string& options) {
    GltfBuilder gltf;
    gltf.addModel({shape}, material);
    std::istringstream stream(gltf.glb());
    return readStream(stream, "bench", {}, ReadOptions::parse(options)).root;
}

/// 4,225 buildings in one primitive, as a city tile has them.
Shape city() {
    std::minstd_rand random(1);
    Shape all;
    for (int i = 0; i < 65 * 65; ++i) {
        const glm::vec3 low = glm::vec3(i % 65 - 32, 0, i / 65 - 32) / 24.0f;
        const Shape building = box(low, low + glm::vec3(7, 3 + random() % 12, 7) / 240.0f);
        for (std::size_t first = 0; first < building.positions.size(); first += 4)
            all.addPolygon({&building.positions[first], &building.positions[first] + 4});
    }
    return all;
}

/// The usual way to outline: the faces pushed back, then each edge once as an unlit line.
osg::ref_ptr<osg::MatrixTransform> withLines(const Shape& shape, const Json& material, bool isSmooth) {
    const osg::ref_ptr<osg::Vec3Array> ends = new osg::Vec3Array;
    std::set<std::pair<osg::Vec3, osg::Vec3>> seen;
    const auto end = [&shape](std::size_t i) {
        const glm::vec3& point = shape.positions[shape.outline[i]];
        return osg::Vec3(point.x, point.y, point.z);
    };
    for (std::size_t i = 0; i < shape.outline.size(); i += 2) {
        if (seen.emplace(std::min(end(i), end(i + 1)), std::max(end(i), end(i + 1))).second)
            ends->asVector().insert(ends->end(), {end(i), end(i + 1)});
    }
    const osg::ref_ptr<osg::Geometry> lines = new osg::Geometry;
    lines->setUseVertexBufferObjects(true);
    lines->setVertexArray(ends.get());
    lines->setColorArray(new osg::Vec4Array(1, std::array{osg::Vec4(0, 0, 0, 1)}.data()), osg::Array::BIND_OVERALL);
    lines->addPrimitiveSet(new osg::DrawArrays(GL_LINES, 0, static_cast<GLsizei>(ends->size())));
    osg::StateSet& state = *lines->getOrCreateStateSet();
    state.setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    state.setMode(GL_LINE_SMOOTH, isSmooth);
    state.setMode(GL_BLEND, isSmooth);
    state.setAttribute(new osg::LineWidth(1.5f));
    state.setRenderBinDetails(1, "RenderBin");

    osg::ref_ptr<osg::MatrixTransform> root = load(shape, material, "outline=off");
    root->getChild(0)->getOrCreateStateSet()->setAttributeAndModes(new osg::PolygonOffset(1, 1));
    root->addChild(lines);
    return root;
}

const Json plaster = {{"pbrMetallicRoughness", {{"metallicFactor", 0}, {"roughnessFactor", 0.6}}}};

} // namespace

std::vector<double> frameTimes(int rounds, const std::vector<osg::ref_ptr<osg::MatrixTransform>>& scenes,
                               const osg::Vec3d& eye) {
    offscreen::OffscreenViewer viewer(1280, 720);
    // Or else a contender could win by leaving out what is small.
    viewer.camera().setCullingMode(viewer.camera().getCullingMode() & ~osg::CullSettings::SMALL_FEATURE_CULLING);
    const osg::ref_ptr<osg::Group> chooser = new osg::Group;
    std::vector<std::function<double()>> contenders;
    for (unsigned i = 0; i < scenes.size(); ++i) {
        chooser->addChild(scenes[i]);
        contenders.emplace_back([&, i, frame = 0.0]() mutable {
            // Not by a switch, whose hidden children are still updated: one contender would pay for another's skinning.
            for (const osg::ref_ptr<osg::MatrixTransform>& scene : scenes)
                scene->setNodeMask(scene == scenes[i] ? ~0U : 0);
            viewer.look(offscreen::poseAlong({eye, {}}, offscreen::Motion::Rotate, ++frame / rounds));
            viewer.setTime(frame / 30);
            return millisecondsOf([&] { viewer.frame(); });
        });
    }
    viewer.show(chooser.get());
    race(2, contenders);
    return race(rounds, contenders);
}

void benchOutlines() {
    fmt::print("| Outlines | None ms | Ours | Goal | Pass of smooth lines | Pass of jagged lines "
               "|\n|---|--:|--:|---|--:|--:|\n");
    Shape ring = torus(224, 112);
    ring.outlineQuads();
    const auto row = [](const char* label, const Shape& shape, const Json& material) {
        const std::vector<double> times =
            frameTimes(101,
                       {load(shape, material, "outline=off"), load(shape, material, "outline=on"),
                        withLines(shape, material, true), withLines(shape, material, false)},
                       {0, -3.6, 2.4});
        const auto added = [&times](std::size_t i) { return 100 * (times[i] / times[0] - 1); };
        fmt::print("| {} | {:.1f} | {:+.0f}% | 10%, {} | {:+.0f}% | {:+.0f}% |\n", label, times[0], added(1),
                   added(1) <= 10 ? "met" : "MISSED", added(2), added(3));
    };
    row("City, 50,700 triangles", city(), plaster);
    row("Torus, 50,176 triangles, every quad", ring.withoutQuads(), plaster);
    row("City, unlit", city(), unlit());
}

void benchSwitching() {
    fmt::print("| Triangles | Switching to adaptive ms | Its first frame ms |\n|--:|--:|--:|\n");
    offscreen::OffscreenViewer viewer(1280, 720);
    for (const unsigned around : {20, 200, 2000, 8000}) {
        const osg::ref_ptr<osg::Node> ring = load(torus(around, 250).withoutQuads(), plaster, "");
        viewer.show(ring.get());
        viewer.frame();
        const double switching = millisecondsOf([&] { setSetting(*ring, "tessellation", "adaptive"); });
        fmt::print("| {} | {:.0f} | {:.0f} |\n", 500 * around, switching, millisecondsOf([&] { viewer.frame(); }));
    }
}

void benchLevels() {
    fmt::print("| Uniform level | Triangles | Frame ms | Times off | Goal |\n|---|--:|--:|--:|---|\n");
    const Shape ring = torus(448, 224).withoutQuads();
    const std::array levels{1, 2, 3, 4};
    std::vector<osg::ref_ptr<osg::MatrixTransform>> scenes{load(ring, plaster, "tessellation=off")};
    for (const int level : levels)
        scenes.push_back(load(ring, plaster, fmt::format("tessellation=uniform level={}", level)));
    const std::vector<double> times = frameTimes(31, scenes, {0, -3.6, 2.4});
    fmt::print("| off | {} | {:.1f} | 1 | |\n", ring.triangles.size() / 3, times[0]);
    for (const int level : levels) {
        const double ratio = times[level] / times[0];
        fmt::print("| {} | {} | {:.1f} | {:.1f} | {} |\n", level, ring.triangles.size() / 3 * level * level,
                   times[level], ratio,
                   level != 3    ? ""
                   : ratio < 3.8 ? "under 3.8, met"
                                 : "under 3.8, MISSED");
    }
}

} // namespace bench
