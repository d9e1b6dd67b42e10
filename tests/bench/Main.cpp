#include "bench/Bench.h"

#include <iostream>

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 4 && words[0] == "--once") {
        bench::timeOneLoad(words[1], words[2], std::stoi(words[3]));
        return 0;
    }
    const std::vector<std::pair<std::string, std::function<void()>>> parts{
        {"load", [] { bench::benchLoading(bench::loadInputs(TESSERA_BENCH_FILES)); }},
        {"features", bench::benchFeatures},
        {"crowds", bench::benchCrowds},
        {"queries", bench::benchQueries},
        {"outlines", bench::benchOutlines},
        {"objects", bench::benchObjects},
        {"terrain", bench::benchTerrain},
        {"coarse", bench::benchCoarseModel},
        {"levels", bench::benchLevels},
        {"switching", bench::benchSwitching},
        {"authoring", bench::benchAuthoring},
        {"export", bench::benchExport}};
    bool hasRun = false;
    for (const auto& [name, run] : parts) {
        if (words.empty() || std::ranges::count(words, name) > 0) {
            run();
            std::cout << std::endl;
            hasRun = true;
        }
    }
    std::string usage = "usage: tessera-bench";
    for (const auto& [name, run] : parts)
        usage += " [" + name + "]";
    if (!hasRun)
        throw std::invalid_argument(usage);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
