#include "bench/Stage.h"
#include "support/GltfBuilder.h"

#include <fmt/core.h>

#include <array>

namespace bench {

void writePlot(const std::filesystem::path& file, const std::string& title, const std::vector<Series>& series) {
    const auto x = [](double error) { return 60 + 76 * std::log2(error / 0.125); };
    const auto y = [](double time) { return 320 - 42 * std::log2(time / 16); };
    std::string svg =
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="460" height="370" font-family="sans-serif" font-size="12">)"
        "\n"
        R"(<rect width="460" height="370" fill="white"/>)"
        "\n";
    const auto text = [&svg](double left, double top, const char* anchor, const std::string& words,
                             const char* color = "black") {
        svg += fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}" fill="{}">{}</text>)"
                           "\n",
                           left, top, anchor, color, words);
    };
    const auto rule = [&svg](double x1, double y1, double x2, double y2) {
        svg += fmt::format(R"(<path d="M{:.0f} {:.0f}L{:.0f} {:.0f}" stroke="#ddd"/>)"
                           "\n",
                           x1, y1, x2, y2);
    };
    for (const double error : {0.125, 0.25, 0.5, 1.0, 2.0, 4.0}) {
        rule(x(error), y(16), x(error), y(1600));
        text(x(error), y(16) + 16, "middle", fmt::format("{}", error));
    }
    for (const int time : {25, 50, 100, 200, 400, 800, 1600}) {
        rule(x(0.125), y(time), x(4), y(time));
        text(x(0.125) - 6, y(time) + 4, "end", fmt::format("{} ms", time));
    }
    text(250, 22, "middle", title);
    text(250, 358, "middle", "measured error, pixels");

    constexpr std::array colors{"#0072b2", "#d55e00", "#009e73"};
    for (std::size_t i = 0; i < series.size(); ++i) {
        std::string points;
        for (const auto& [error, time] : series[i].points) {
            points += fmt::format("{:.1f},{:.1f} ", x(error), y(time));
            svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"/>)"
                               "\n",
                               x(error), y(time), colors.at(i));
        }
        svg += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"/>)"
                           "\n",
                           points, colors.at(i));
        text(x(4) - 4, 56 + 15 * static_cast<double>(i), "end", series[i].name, colors.at(i));
    }
    fixtures::writeFile(file, svg + "</svg>\n");
}

} // namespace bench
