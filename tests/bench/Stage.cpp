#include "bench/Stage.h"

#include "bench/Baselines.h"
#include "bench/Bench.h"
#include "scene/ForEachPrimitive.h"
#include "support/ErrorMeter.h"
#include "support/GltfBuilder.h"

#include <osgTessera/Read.h>
#include <osgTessera/Tessellation.h>

#include <fmt/core.h>

#include <sstream>

namespace bench {
namespace {

using namespace fixtures;
using namespace osgTessera;

/// Keeps the triangles of `geometry` that the plan did not cull, on vertices that are shared as far as they can be.
std::size_t keepDrawn(osg::Geometry& geometry, const surface::Rule& rule) {
    auto& indices = dynamic_cast<osg::DrawElementsUInt&>(*geometry.getPrimitiveSet(0)).asVector();
    const auto* positions = static_cast<const glm::vec3*>(geometry.getVertexArray()->getDataPointer());
    std::size_t kept = 0;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const auto distances = [&](std::size_t corner) {
            return glm::vec4(rule.metric * positions[indices[first + corner]], 1) * rule.planes;
        };
        if (all(greaterThanEqual(max(max(distances(0), distances(1)), distances(2)), glm::vec4(0)))) {
            std::copy_n(&indices[first], 3, &indices[kept]);
            kept += 3;
        }
    }
    indices.resize(kept);
    std::map<std::array<float, 3>, GLuint> firstAt;
    for (GLuint& index : indices)
        index = firstAt.try_emplace({positions[index].x, positions[index].y, positions[index].z}, index).first->second;
    geometry.setUseVertexBufferObjects(true);
    return kept / 3;
}

} // namespace

Built build(const Scene& scene, Finish finish) {
    GltfBuilder gltf;
    Json material = {{"pbrMetallicRoughness",
                      {{"baseColorFactor", {0.5, 0.45, 0.35, 1}}, {"metallicFactor", 0}, {"roughnessFactor", 0.6}}},
                     {"doubleSided", finish == Finish::DoubleSided}};
    if (finish == Finish::Labelled)
        material = unlit();
    gltf.add("materials", scene.heights.empty() ? material : gltf.displaced(material, scene.heights, scene.relief));
    Built built;
    unsigned faces = 0;
    for (const Shape& plain : scene.shapes) {
        const Shape shape = finish == Finish::Labelled ? labelled(plain, faces) : plain;
        gltf.addModel({shape})["material"] = 0;
        built.merged.append(shape);
    }
    std::istringstream stream(gltf.glb());
    built.model = readStream(stream, scene.name, {}, ReadOptions::parse("tessellation=adaptive")).root;
    return built;
}

void Stage::settle(osg::Node& node, const Pose& pose) {
    const bool isNew = !_chooser->containsNode(&node);
    if (isNew)
        _chooser->addChild(&node);
    _chooser->setSingleChildOn(_chooser->getChildIndex(&node));
    _viewer.look(pose);
    if (auto* baseline = dynamic_cast<Baseline*>(&node)) {
        // Khoury's keys move one level a frame.
        baseline->setSettling(true);
        for (int i = 0; i < (isNew ? 16 : 4); ++i)
            _viewer.frame();
        baseline->setSettling(false);
    }
}

double Stage::meanFrameTime(osg::Node& node, const std::function<Pose(int)>& path, int frames) {
    const int first = (pathFrames - frames) / 2;
    settle(node, path(first));
    _viewer.frame();
    return millisecondsOf([&] {
               for (int frame = 1; frame <= frames; ++frame) {
                   _viewer.look(path(first + frame));
                   _viewer.frame();
               }
           }) /
           frames;
}

void compareWithPlainDraw(const Scene& scene) {
    // Double-sided, so that no back faces are culled, which the plain draw could not match triangle for triangle.
    const Built built = build(scene, Finish::DoubleSided);
    offscreen::OffscreenViewer viewer(frameWidth, frameHeight);
    Stage stage(viewer);
    const auto still = [&scene](int) { return scene.path(0); };
    std::vector<std::pair<scene::PrimitiveDrawable*, std::future<osg::ref_ptr<osg::Geometry>>>> requests;
    scene::forEachPrimitive(
        *built.model, [&](scene::PrimitiveDrawable& each) { requests.emplace_back(&each, requestRefinedMesh(each)); });
    stage.meanFrameTime(*built.model, still, 3);

    const osg::ref_ptr<osg::MatrixTransform> plain = new osg::MatrixTransform(built.model->getMatrix());
    std::size_t triangles = 0;
    for (auto& [drawable, future] : requests) {
        if (const pipeline::Drawn drawn = drawable->lastDrawn(); drawn.plan) {
            const osg::ref_ptr<osg::Geometry> geometry = future.get();
            triangles += keepDrawn(*geometry, drawn.plan->rule);
            geometry->setStateSet(drawable->getStateSet());
            plain->addChild(geometry);
        }
    }
    const std::vector<double> times = race(7, {[&] { return stage.meanFrameTime(*built.model, still, 3); },
                                               [&] { return stage.meanFrameTime(*plain, still, 3); }});
    const double ratio = times[0] / times[1];
    fmt::print(
        "\nCamera still: {:.1f} ms for {} triangles; a plain draw of {} takes {:.1f} ms: {:.2f}x (goal 1.15x, {})\n",
        times[0], collectDrawCounts(*built.model).triangles, triangles, times[1], ratio,
        ratio <= 1.15 ? "met" : "MISSED");
}

} // namespace bench
