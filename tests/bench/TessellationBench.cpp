// Frame time at equal measured error, with a moving camera.

#include "bench/Baselines.h"
#include "bench/Bench.h"
#include "bench/Stage.h"
#include "support/ErrorMeter.h"
#include "support/ImageFiles.h"

#include <osgTessera/Settings.h>

#include <fmt/core.h>

#include <random>

namespace bench {
namespace {

using namespace fixtures;
using namespace osgTessera;

/// A way to tessellate, with one knob. Higher is finer.
struct Contender {
    std::string name;
    osg::ref_ptr<osg::Node> labelled;
    osg::ref_ptr<osg::Node> shaded;
    float density = 0;
    ErrorMeter::Result error = {};

    void set(float value) {
        density = value;
        for (osg::Node* node : {labelled.get(), shaded.get()}) {
            if (auto* baseline = dynamic_cast<Baseline*>(node))
                baseline->setDensity(value);
            else
                setSetting(*node, "pixelError", std::to_string(1 / (value * value)));
        }
    }
};

class Contest {
public:
    explicit Contest(const Scene& scene)
        : _scene(scene), _labelled(build(scene, Finish::Labelled)), _shaded(build(scene, Finish::Shaded)) {}

    Contender ours() const { return {"osgTessera", _labelled.model, _shaded.model}; }

    template <typename Make>
    Contender baseline(std::string name, Make make) const {
        return {std::move(name), make(_labelled.merged, *_labelled.model), make(_shaded.merged, *_shaded.model)};
    }

    /// At both ends of the path.
    void measure(Contender& contender, float density) {
        contender.set(density);
        contender.error = {};
        _meter.viewer().camera().getGraphicsContext()->makeCurrent();
        for (const int frame : {0, pathFrames}) {
            _meterStage.settle(*contender.labelled, _scene.path(frame));
            const ErrorMeter::Result error = _meter.measure(*_labelled.model);
            contender.error = {std::max(contender.error.greatest, error.greatest),
                               std::max(contender.error.usual, error.usual)};
        }
    }

    /// To the lowest density, within 5%, whose error is no more than `target`.
    void tune(Contender& contender, double target) {
        float high = 64;
        for (measure(contender, high); contender.error.usual > target && high < 1000; measure(contender, high))
            high *= 2;
        float low = high / 2;
        for (int step = 0; step < 4; ++step) {
            measure(contender, std::sqrt(low * high));
            (contender.error.usual <= target ? high : low) = contender.density;
        }
        if (contender.density != high)
            measure(contender, high);
    }

    /// The baselines do the same work in every frame, so a few of theirs are enough.
    double time(const Contender& contender) {
        const int frames = contender.shaded == _shaded.model.get() ? pathFrames : 5;
        _viewer.camera().getGraphicsContext()->makeCurrent();
        return _stage.meanFrameTime(*contender.shaded, _scene.path, frames);
    }

    Series sweep(Contender contender) {
        Series series{contender.name, {}};
        const float tuned = contender.density;
        for (const float share : {1.3f, 1.0f, 0.7f, 0.5f, 0.36f}) {
            measure(contender, tuned * share);
            series.points.emplace_back(contender.error.usual, time(contender));
        }
        return series;
    }

private:
    const Scene& _scene;
    Built _labelled;
    Built _shaded;
    ErrorMeter _meter{frameWidth, frameHeight};
    Stage _meterStage{_meter.viewer()};
    offscreen::OffscreenViewer _viewer{frameWidth, frameHeight};
    Stage _stage{_viewer};
};

void compareWithBaselines(const Scene& scene) {
    Contest contest(scene);
    std::vector<Contender> contenders{contest.ours(), contest.baseline("Textbook PN", textbookPn)};
    for (const int leaf : scene.leaves) {
        contenders.push_back(contest.baseline(
            fmt::format("Khoury, leaves of {}", leaf * leaf),
            [leaf](const Shape& shape, osg::MatrixTransform& model) { return khoury(shape, model, leaf); }));
    }
    contest.measure(contenders.front(), std::sqrt(2.0f)); // the default pixelError
    std::vector<std::function<double()>> racers;
    for (Contender& contender : contenders) {
        if (&contender != &contenders.front())
            contest.tune(contender, contenders.front().error.usual);
        racers.emplace_back([&] { return contest.time(contender); });
    }
    const std::vector<double> times = race(7, racers);

    const auto bestKhoury = static_cast<std::size_t>(std::min_element(times.begin() + 2, times.end()) - times.begin());
    fmt::print("| {} | Error px | Greatest px | Frame ms | Ratio | Goal |\n|---|--:|--:|--:|--:|---|\n", scene.name);
    for (const std::size_t i : {std::size_t{0}, std::size_t{1}, bestKhoury}) {
        const double ratio = times[i] / times[0];
        const double goal = i == 1 ? scene.textbookGoal : scene.khouryGoal;
        fmt::print("| {} | {:.2f} | {:.2f} | {:.1f} | {:.1f}x | {} |\n", contenders[i].name, contenders[i].error.usual,
                   contenders[i].error.greatest, times[i], ratio,
                   i == 0 ? "" : fmt::format("{}x, {}", goal, ratio >= goal ? "met" : "MISSED"));
    }
    if (const char* plots = std::getenv("TESSERA_PLOTS"))
        writePlot(std::filesystem::path(plots) / (scene.name + std::string(".svg")), scene.name,
                  {contest.sweep(contenders[0]), contest.sweep(contenders[1]), contest.sweep(contenders[bestKhoury])});
}

void run(const Scene& scene) {
    compareWithBaselines(scene);
    compareWithPlainDraw(scene);
}

} // namespace

void benchObjects() {
    // 196 balls and rings of 1,024 triangles each, on a field that the camera walks into at 60 frames a second.
    std::minstd_rand random(2);
    const auto unit = [&random] { return static_cast<float>(random() % 1000) / 1000; };
    std::vector<Shape> shapes;
    for (int i = 0; i < 14 * 14; ++i) {
        const float size = 0.4f + 0.6f * unit();
        const glm::vec3 center(4.0f * (static_cast<float>(i % 14) - 6.5f + 0.3f * unit()), size,
                               -4.0f * (std::floor(static_cast<float>(i) / 14) + 0.3f * unit()));
        shapes.push_back((random() % 2 == 0 ? sphere(32, 16) : torus(32, 16)).withoutQuads().placed(center, size));
    }
    const auto path = [](int frame) {
        const osg::Vec3d eye(0.5, -5 + 0.04 * frame, 2.6);
        return Pose{eye, eye + osg::Vec3d(0.003 * frame, 1, -0.2)};
    };
    run({"objects", shapes, path, 4, 2, {1, 2}});
}

void benchTerrain() {
    // A kilometre of hills, flown over at 30 metres a second.
    const auto path = [](int frame) {
        const osg::Vec3d eye(0, -400 + 0.5 * frame, 160);
        return Pose{eye, eye + osg::Vec3d(0.002 * frame, 1, -0.3)};
    };
    run({"terrain",
         {ground(64, 500).withoutQuads()},
         path,
         2,
         2,
         {8},
         heightPng(1024, [](glm::vec2 at) { return hills(at, 6, 0.4f); }),
         120});
}

void benchCoarseModel() {
    const auto path = [](int frame) {
        return offscreen::poseAlong({{0, -4, 2.6}, {}}, offscreen::Motion::Rotate, frame / 360.0);
    };
    run({"coarse", {torus(12, 8).withoutQuads()}, path, 1, 1, {4, 8}});
}

} // namespace bench
