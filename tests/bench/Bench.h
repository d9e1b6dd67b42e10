#pragma once

#include <osg/MatrixTransform>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace bench {

template <typename Work>
double millisecondsOf(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// The median time of each contender. They take turns, so that a change in the machine's load hits all alike.
inline std::vector<double> race(int rounds, const std::vector<std::function<double()>>& contenders) {
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i)
            times[i].push_back(contenders[i]());
    }
    std::vector<double> medians;
    for (std::vector<double>& each : times) {
        std::ranges::sort(each);
        medians.push_back(each[each.size() / 2]);
    }
    return medians;
}

struct Input {
    std::string label;
    std::filesystem::path file;
    double goal = 0; ///< times as fast as tinygltf; 0 for none
    int repeats = 1;
};

/// Writes the generated inputs that `folder` lacks.
std::vector<Input> loadInputs(const std::filesystem::path& folder);

/// Loads a file with "tinygltf", "assimp" or the "plugin", or goes on to the first "frame", or to later ones in
/// "motion". Prints the milliseconds, and the peak of memory above idle in megabytes.
void timeOneLoad(const std::string& how, const std::string& file, int repeats);

struct Cost {
    double milliseconds = 0;
    double megabytes = 0;
};

/// Mesa would keep compiled shaders on disk, from one process to the next.
inline constexpr const char* noShaderCache = "MESA_SHADER_CACHE_DISABLE=true";

/// timeOneLoad() in a new process, so that no heap, thread pool or cache of ours is warm.
Cost costOfLoad(const char* how, const std::filesystem::path& file, int repeats = 1);

/// The median frame time of each scene at 1280x720, with the camera circling the origin and the clock running.
std::vector<double> frameTimes(int rounds, const std::vector<osg::ref_ptr<osg::MatrixTransform>>& scenes,
                               const osg::Vec3d& eye);

/// "2x, met" and the like.
std::string verdict(double ratio, double goal);

void benchLoading(const std::vector<Input>& inputs);
void benchFeatures();
void benchCrowds();
void benchQueries();
void benchOutlines();
void benchObjects();
void benchTerrain();
void benchCoarseModel();
void benchLevels();
void benchSwitching();
void benchAuthoring();
void benchExport();

} // namespace bench
