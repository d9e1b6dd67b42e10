// Reads, tessellates and exports the given models on eight threads at once, and prints how many it read.
#include <osgTessera/Model.h>
#include <osgTessera/Statistics.h>

#include <atomic>
#include <iostream>
#include <sstream>
#include <thread>

int main(int argc, char** argv) {
    std::atomic<int> next = 1;
    std::atomic<int> drawn = 0;
    const auto work = [&] {
        for (int i = next++; i < argc; i = next++) {
            const osgTessera::ReadResult result = osgTessera::readFile(argv[i]);
            if (!result.root || osgTessera::collectStatistics(*result.root).primitives == 0)
                continue;
            osgTessera::setSetting(*result.root, "tessellation", "uniform");
            std::ostringstream glb;
            osgTessera::Model::fromScene(*result.root, osgTessera::ReadOptions::parse("copyOutside")).write(glb);
            drawn += result.root->getBound().valid() && glb.str().starts_with("glTF") ? 1 : 0;
        }
    };
    std::vector<std::thread> threads;
    while (threads.size() < 8)
        threads.emplace_back(work);
    for (std::thread& thread : threads)
        thread.join();
    std::cout << drawn << " of " << argc - 1 << " models\n";
    return drawn > 0 ? 0 : 1;
}
