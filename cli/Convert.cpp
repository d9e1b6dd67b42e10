#include "Commands.h"

#include <fmt/format.h>

#include <csignal>
#include <unistd.h>

namespace osgTessera::cli {
namespace {

volatile std::sig_atomic_t isInterrupted = 0;

/// One line on a terminal, which is rewritten as the work goes on.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { show({}); }

    void show(const std::string& text) {
        if (_isTerminal && text != std::exchange(_text, text))
            std::fputs(("\r\033[K" + text).c_str(), stderr);
    }

private:
    bool _isTerminal = ::isatty(STDERR_FILENO) != 0;
    std::string _text;
};

Nodes chooseNodes(const Model& model, const std::vector<std::string>& names) {
    Nodes nodes = names.empty() ? model.roots() : Nodes();
    for (const std::string& name : names) {
        const Nodes named = model.nodesNamed(name);
        if (named.empty())
            throw std::runtime_error(fmt::format("nodes: none is named \"{}\"", name));
        nodes.insert(nodes.end(), named.begin(), named.end());
    }
    return nodes;
}

/// Quads come before outlines, so that no diagonal is outlined, and baking comes last, so that it takes in the rest.
void applyEdits(Model& model, const Settings& settings, const ConvertRequest& request, const Task& task) {
    const Nodes nodes = chooseNodes(model, request.nodes);
    if (nodes.empty() && !settings.empty())
        throw std::runtime_error("nodes: there are none to store settings on");
    for (const int node : nodes)
        model.setSettings(node, settings.over(model.settings(node)));
    if (request.quads)
        makeQuads(model, nodes, task);
    if (request.outlines)
        addOutlines(model, nodes, *request.outlines, task);
    if (request.unpack)
        unpackTextures(model, nodes, task);
    if (request.pack)
        packTextures(model, nodes, *request.pack, task);
    if (request.displace)
        addDisplacement(model, nodes, *request.displace, request.height, task);
    if (request.bake)
        bake(model, nodes, task);
}

} // namespace

void convert(const LoadRequest& input, const ConvertRequest& request) {
    // The first Ctrl+C cancels, which leaves no temporary file behind; a second one kills.
    std::signal(SIGINT, [](int) {
        isInterrupted = 1;
        std::signal(SIGINT, SIG_DFL);
    });
    // A limit on file size is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    ProgressLine line;
    const Task task{[&line](std::string_view step, double share) {
                        line.show(fmt::format("{} {:.0f}%", step, 100 * share));
                        return isInterrupted == 0;
                    },
                    [&](const std::string& warning) {
                        line.show({});
                        fmt::print(stderr, "tessera: warning: {}: {}\n", input.file, warning);
                    }};
    Model model = Model::open(input.file, input.options, task);
    try {
        applyEdits(model, input.options.settings, request, task);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", input.file, error.what()));
    }
    model.save(request.output, request.layout, task);
}

} // namespace osgTessera::cli
