#include "editor/viewport/Tools.h"

namespace osgTessera::editor {

void selectAt(Document& document, const std::optional<Hit>& hit, bool extends) {
    Nodes nodes = extends ? document.selection() : Nodes();
    if (hit && std::erase(nodes, hit->edge.node) == 0)
        nodes.push_back(hit->edge.node);
    document.select(std::move(nodes));
}

void markMeshlets(Document& document, const std::vector<Hit>& hits, bool isMarked, int gesture) {
    const auto change = [hits, isMarked, scene = document.scene()](Model& model) {
        for (const Hit& hit : hits) {
            const int node = hit.edge.node;
            model.setRegion(node, scene->withMeshlet(model.region(node), hit, isMarked));
            const std::string mode = scene->effective(node).text(Setting::Tessellation);
            if (isMarked &&
                (mode == "off" || (mode == "auto" && !scene->facts(node).hasQuads && !scene->facts(node).isDisplaced)))
                model.setSettings(node, model.settings(node).set("tessellation", "adaptive"));
        }
    };
    document.change(isMarked ? Document::tr("Mark Faces") : Document::tr("Unmark Faces"), change, gesture);
}

void toggleEdge(Document& document, const Hit& hit) {
    document.edit(Document::tr("Toggle Edge"), [edge = hit.edge](Model& model, const Task& task) {
        setOutline(model, edge, !hasOutline(model, edge), task);
    });
}

} // namespace osgTessera::editor
