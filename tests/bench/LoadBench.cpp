#include "bench/Bench.h"
#include "offscreen/OffscreenViewer.h"

#include <fmt/core.h>
#include <osgDB/ReadFile>
#include <osgDB/Registry>
// The baseline keeps its own image decoder, which our library builds without.
#undef TINYGLTF_NO_STB_IMAGE
#undef TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

#include <array>
#include <cstdio>
#include <optional>

namespace bench {
namespace {

double timeTinygltf(const std::string& file) {
    tinygltf::Model model;
    std::string error;
    std::string warning;
    return millisecondsOf([&] {
        tinygltf::TinyGLTF loader;
        if (!(file.ends_with(".glb") ? loader.LoadBinaryFromFile(&model, &error, &warning, file)
                                     : loader.LoadASCIIFromFile(&model, &error, &warning, file)))
            throw std::runtime_error(error);
    });
}

double timePlugin(const std::string& file, bool draws) {
    osg::setNotifyLevel(osg::FATAL);
    // The baseline's library is loaded before its clock starts, too.
    osgDB::Registry::instance()->getReaderWriterForExtension("gltf");
    std::optional<osgTessera::offscreen::OffscreenViewer> viewer;
    if (draws)
        viewer.emplace(1280, 720);
    osg::ref_ptr<osg::Node> node;
    return millisecondsOf([&] {
        node = osgDB::readRefNodeFile(file);
        if (!node)
            throw std::runtime_error("the plugin did not read " + file);
        if (draws) {
            viewer->show(node.get());
            viewer->frame();
        }
    });
}

/// A new process for each load, so that no heap, thread pool or cache of ours is warm.
double timeInNewProcess(const char* how, const std::filesystem::path& file) {
    setenv("BENCH_PROGRAM", std::filesystem::read_symlink("/proc/self/exe").c_str(), 1);
    setenv("BENCH_FILE", file.c_str(), 1);
    FILE* output = popen(fmt::format(R"("$BENCH_PROGRAM" --once {} "$BENCH_FILE")", how).c_str(), "r");
    std::array<char, 64> line{};
    const bool hasAnswer = output && std::fgets(line.data(), line.size(), output);
    if (!output || pclose(output) != 0 || !hasAnswer)
        throw std::runtime_error("cannot time " + file.string());
    return std::stod(line.data());
}

} // namespace

void timeOneLoad(const std::string& how, const std::string& file) {
    fmt::print("{}\n", how == "tinygltf" ? timeTinygltf(file) : timePlugin(file, how == "frame"));
}

void benchLoading(const std::vector<Input>& inputs) {
    fmt::print(
        "| Load | tinygltf ms | osgTessera ms | Ratio | Goal | To first frame ms |\n|---|--:|--:|--:|---|--:|\n");
    for (const Input& input : inputs) {
        const auto contender = [&input](const char* how) {
            return [&input, how] { return timeInNewProcess(how, input.file); };
        };
        const std::vector<double> times = race(11, {contender("tinygltf"), contender("plugin")});
        const double ratio = times[0] / times[1];
        fmt::print("| {} | {:.1f} | {:.1f} | {:.1f}x | {} | {:.0f} |\n", input.label, times[0], times[1], ratio,
                   !input.hasGoal ? ""
                   : ratio >= 2   ? "2x, met"
                                  : "2x, MISSED",
                   race(3, {contender("frame")}).front());
    }
}

} // namespace bench
