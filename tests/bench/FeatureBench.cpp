// Every feature at three sizes, through each way in. Time and memory should grow no faster than the size.
#include "bench/Bench.h"
#include "bench/Features.h"
#include "programs/Programs.h"

#include <fmt/format.h>

#include <sstream>

namespace bench {
namespace {

using Words = std::vector<std::string>;

/// Of a whole process.
Cost costOfProgram(const Words& command, bool needsDisplay = false) {
    const fixtures::TemporaryFolder folder;
    Words words{noShaderCache, "time", "--format", "%e %M", "--output", folder / "cost"};
    if (needsDisplay)
        words.insert(words.begin() + 1, TESSERA_SOURCE "/tests/programs/on-display.sh");
    words.insert(words.end(), command.begin(), command.end());
    if (const fixtures::Outcome outcome = fixtures::run(words); outcome.status != 0)
        throw std::runtime_error(command.front() + " failed: " + outcome.errors);
    Cost cost;
    std::istringstream(fixtures::readBytes(folder / "cost")) >> cost.milliseconds >> cost.megabytes;
    return {1000 * cost.milliseconds, cost.megabytes / 1024};
}

std::array<Cost, 6> costsOf(const Feature& feature, int count) {
    const fixtures::TemporaryFolder folder;
    const std::string file = folder / "in.glb";
    fixtures::writeFile(file, feature.make(count).glb());
    Words convert{"tessera", "convert", file, folder / "edited.glb"};
    convert.insert(convert.end(), feature.edit.begin(), feature.edit.end());
    return {costOfLoad("plugin", file),
            costOfLoad("frame", file),
            costOfLoad("motion", file),
            costOfProgram(convert),
            costOfProgram({"osgconv", file, folder / "exported.glb"}),
            costOfProgram({"tessera-editor", file, "--screenshot", folder / "window.png"}, true)};
}

} // namespace

void benchFeatures() {
    fmt::print("| Usual size | Edit | Plugin | First frame | A later frame | `tessera convert` | `osgconv` | Editor | "
               "Growth of time | "
               "Of memory |\n|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    for (const Feature& feature : features()) {
        const std::array costs{costsOf(feature, feature.usual / 10), costsOf(feature, feature.usual),
                               costsOf(feature, feature.usual * 10)};
        fmt::print("| {}: {} | {} |", feature.label, feature.usual, fmt::join(feature.edit, " "));
        Cost growth;
        for (std::size_t way = 0; way < costs[0].size(); ++way) {
            const auto [small, usual, large] = std::tie(costs[0][way], costs[1][way], costs[2][way]);
            fmt::print(" {:.0f} / {:.0f} / {:.0f} |", small.milliseconds, usual.milliseconds, large.milliseconds);
            growth = {std::max(growth.milliseconds, large.milliseconds / usual.milliseconds),
                      std::max(growth.megabytes, large.megabytes / usual.megabytes)};
        }
        fmt::print(" {:.1f}x | {:.1f}x |\n", growth.milliseconds, growth.megabytes);
        std::fflush(stdout);
    }
}

} // namespace bench
