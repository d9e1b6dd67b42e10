#pragma once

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
    bool hasGoal = false;
};

/// Writes the generated inputs that `folder` lacks.
std::vector<Input> loadInputs(const std::filesystem::path& folder);

/// Loads a file once with "tinygltf" or the "plugin", or goes on to the first "frame", and prints the milliseconds.
void timeOneLoad(const std::string& how, const std::string& file);

void benchLoading(const std::vector<Input>& inputs);
void benchOutlines();
void benchObjects();
void benchTerrain();
void benchCoarseModel();
void benchLevels();
void benchAuthoring();
void benchExport();

} // namespace bench
