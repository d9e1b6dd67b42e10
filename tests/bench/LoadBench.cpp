#include "bench/Bench.h"
#include "offscreen/OffscreenViewer.h"
#include "programs/Programs.h"

#include <assimp/Importer.hpp>
#include <fmt/core.h>
#include <osgDB/ReadFile>
#include <osgDB/Registry>
#include <osgDB/WriteFile>
// The baseline keeps its own image decoder, which our library builds without.
#undef TINYGLTF_NO_STB_IMAGE
#undef TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

#include <array>
#include <fstream>
#include <optional>
#include <sstream>

namespace bench {
namespace {

/// A line of /proc/self/status.
double megabytes(const std::string& name) {
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word;) {
        if (word == name)
            status >> kilobytes;
    }
    return kilobytes / 1024;
}

/// Returns what it loaded, so that freeing it is not timed.
std::shared_ptr<void> loadWith(const std::string& how, const std::string& file) {
    std::string error = "cannot read " + file;
    if (how == "tinygltf") {
        const auto model = std::make_shared<tinygltf::Model>();
        tinygltf::TinyGLTF loader;
        std::string warning;
        if (file.ends_with(".glb") ? loader.LoadBinaryFromFile(model.get(), &error, &warning, file)
                                   : loader.LoadASCIIFromFile(model.get(), &error, &warning, file))
            return model;
    } else if (how == "assimp") {
        if (const auto importer = std::make_shared<Assimp::Importer>(); importer->ReadFile(file, 0))
            return importer;
    } else if (const osg::ref_ptr<osg::Node> node = osgDB::readRefNodeFile(file)) {
        return {node.get(), [node](void*) {}};
    }
    throw std::runtime_error(error);
}

} // namespace

Cost costOfLoad(const char* how, const std::filesystem::path& file, int repeats) {
    const fixtures::Outcome outcome = fixtures::run(
        {noShaderCache, std::filesystem::read_symlink("/proc/self/exe"), "--once", how, file, std::to_string(repeats)});
    Cost cost;
    if (!(std::istringstream(outcome.output) >> cost.milliseconds >> cost.megabytes))
        throw std::runtime_error("cannot time " + file.string() + ": " + outcome.errors);
    return cost;
}

std::string verdict(double ratio, double goal) {
    return goal == 0 ? "" : fmt::format("{}x, {}", goal, ratio >= goal ? "met" : "MISSED");
}

void timeOneLoad(const std::string& how, const std::string& file, int repeats) {
    osg::setNotifyLevel(osg::FATAL);
    // The baselines' libraries are loaded before their clocks start, too.
    osgDB::Registry::instance()->getReaderWriterForExtension(
        std::filesystem::path(file).extension().string().substr(1));
    std::optional<osgTessera::offscreen::OffscreenViewer> viewer;
    if (how == "frame" || how == "motion")
        viewer.emplace(1280, 720);
    std::shared_ptr<void> loaded;
    const double idle = megabytes("VmRSS:");
    osgTessera::offscreen::Pose home;
    double time = millisecondsOf([&] {
        for (int i = 0; i < repeats; ++i)
            loaded = loadWith(how, file);
        if (viewer) {
            home = viewer->show(static_cast<osg::Node*>(loaded.get()));
            viewer->frame();
        }
    });
    if (how == "motion") {
        time = race(9, {[&, frame = 0.0]() mutable {
                        viewer->look(poseAlong(home, osgTessera::offscreen::Motion::Rotate, ++frame / 360));
                        viewer->setTime(frame / 30);
                        return millisecondsOf([&] { viewer->frame(); });
                    }})
                   .front();
    }
    fmt::print("{} {}\n", time, megabytes("VmHWM:") - idle);
}

void benchLoading(const std::vector<Input>& inputs) {
    osg::setNotifyLevel(osg::FATAL);
    fmt::print("| Load | tinygltf ms | osgTessera ms | Ratio | Goal | Assimp ms | `.osgb` ms | To first frame ms | "
               "Peak MB | File MB |\n"
               "|---|--:|--:|--:|---|--:|--:|--:|--:|--:|\n");
    const std::filesystem::path stored = TESSERA_BENCH_FILES "/stored.osgb";
    for (const Input& input : inputs) {
        osgDB::writeNodeFile(*osgDB::readRefNodeFile(input.file), stored);
        const auto contender = [&input](const char* how, const std::filesystem::path& file) {
            return [&input, how, file] { return costOfLoad(how, file, input.repeats).milliseconds; };
        };
        const std::vector<double> times = race(9, {contender("tinygltf", input.file), contender("plugin", input.file)});
        const std::vector<double> others =
            race(3, {contender("assimp", input.file), contender("plugin", stored), contender("frame", input.file)});
        const double ratio = times[0] / times[1];
        fmt::print("| {} | {:.1f} | {:.1f} | {:.1f}x | {} | {:.0f} | {:.0f} | {:.0f} | {:.0f} | {:.1f} |\n",
                   input.label, times[0], times[1], ratio, verdict(ratio, input.goal), others[0], others[1], others[2],
                   costOfLoad("plugin", input.file).megabytes, static_cast<double>(file_size(input.file)) / (1 << 20));
    }
}

} // namespace bench
