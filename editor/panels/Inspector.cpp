#include "editor/panels/Inspector.h"

#include "editor/panels/TreeModel.h"

#include <QScrollArea>
#include <QTabWidget>

namespace osgTessera::editor {
namespace {

bool isOfOutlines(const SettingInfo& info) {
    return info.name.starts_with("outline");
}

bool isOfTextures(const SettingInfo& info) {
    return info.name.ends_with("Textures");
}

/// A long list ends in a count.
QString listOf(const std::vector<std::string>& names) {
    constexpr std::size_t most = 4;
    QStringList shown;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
        shown << QString::fromStdString(names[i]).left(48).toHtmlEscaped();
    if (names.size() > most)
        shown << Inspector::tr("%L1 more").arg(names.size() - most);
    return names.empty() ? Inspector::tr("none") : shown.join(", ");
}

} // namespace

Inspector::Inspector(Document& document, QAction* markTool, QAction* edgeTool) : _document(document) {
    QFont font = _title->font();
    font.setBold(true);
    font.setPointSizeF(1.15 * font.pointSizeF());
    _title->setFont(font);
    _title->setObjectName("title");
    _title->setTextFormat(Qt::PlainText);
    _counts->setObjectName("counts");
    _counts->setTextFormat(Qt::RichText);
    _counts->setWordWrap(true);
    _counts->setAlignment(Qt::AlignTop);
    _counts->setTextInteractionFlags(Qt::TextSelectableByMouse);
    for (QLabel* label : {_title, _counts})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* tabs = new QTabWidget;
    tabs->setObjectName("pages");
    tabs->setDocumentMode(true);
    addTessellationEdits(addPage(*tabs, tr("Tessellation"),
                                 [](const SettingInfo& info) { return !isOfOutlines(info) && !isOfTextures(info); }),
                         markTool);
    addOutlineEdits(addPage(*tabs, tr("Outlines"), isOfOutlines), edgeTool);
    addTextureEdits(addPage(*tabs, tr("Textures"), isOfTextures));

    // The counts are last, so that no control moves under the mouse when they take another line.
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 6, 6, 6);
    layout->addWidget(_title);
    layout->addWidget(tabs, 1);
    layout->addWidget(_counts);
    connect(&document, &Document::changed, this, [this](int what) {
        if ((what & (Document::NewValues | Document::NewSelection)) != 0)
            showSettings();
    });
    showSettings();
}

Inspector::Page Inspector::addPage(QTabWidget& tabs, const QString& title,
                                   const std::function<bool(const SettingInfo&)>& has) {
    auto* content = new QWidget;
    const Page page{new QGridLayout(content)};
    page.grid->setContentsMargins(4, 4, 4, 4);
    page.grid->setColumnStretch(1, 1);
    page.grid->setRowMinimumHeight(0, 2);
    for (const SettingInfo& info : settingsTable()) {
        if (info.isStored && has(info))
            _rows.push_back(new SettingRow(_document, info, *page.grid));
    }
    auto* scroll = new QScrollArea;
    scroll->setWidget(content);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    tabs.addTab(scroll, title);
    return page;
}

void Inspector::showSettings() {
    const LiveScene* scene = _document.scene().get();
    const Nodes nodes = scene ? _document.targets() : Nodes();
    setEnabled(!nodes.empty());
    _title->setText(!scene                          ? tr("No model")
                    : _document.selection().empty() ? tr("Whole model")
                    : nodes.size() == 1             ? nameOf(*scene, nodes.front())
                                                    : tr("%L1 nodes").arg(nodes.size()));

    std::vector<SettingState> states(settingCount, {nodes.empty() ? Settings() : scene->effective(nodes.front())});
    Settings previousOwn;
    std::optional<Settings> previous;
    for (const int node : nodes) {
        const Settings effective = scene->effective(node);
        if (previous == effective && previousOwn == scene->own(node))
            continue;
        previous = effective;
        previousOwn = scene->own(node);
        for (const SettingInfo& info : settingsTable()) {
            SettingState& state = states[static_cast<std::size_t>(info.id)];
            state.isOwn = state.isOwn || previousOwn.has(info.id);
            state.isInherited = state.isInherited || effective.has(info.id);
            if (state.value && state.value->number(info.id) != effective.number(info.id))
                state.value.reset();
        }
    }
    const std::optional<Settings>& modes = states[static_cast<std::size_t>(Setting::Tessellation)].value;
    const std::string mode = modes ? modes->text(Setting::Tessellation) : "";
    for (SettingRow* row : _rows) {
        const Setting id = row->info().id;
        const bool isRelevant =
            mode.empty() || (id == Setting::Level ? mode == "uniform"
                                                  : id != Setting::PixelError || mode == "auto" || mode == "adaptive");
        row->display(states[static_cast<std::size_t>(id)], isRelevant);
    }
}

void Inspector::showCounts() {
    if (!_document.scene())
        return;
    const Summary summary = _document.scene()->summarize(_document.targets());
    QString html = "<hr><table>";
    const auto add = [&html](const QString& name, const QString& value) {
        html += "<tr><td><nobr>" + name + "&nbsp;&nbsp;</nobr><td>" + value;
    };
    add(tr("Faces in"), summary.quads == 0 ? tr("%L1 triangles").arg(summary.faces)
                        : summary.quads == summary.faces
                            ? tr("%L1 quads").arg(summary.quads)
                            : tr("%L1 quads, %L2 triangles").arg(summary.quads).arg(summary.faces - summary.quads));
    add(tr("Drawn"),
        (summary.isTessellated ? tr("%L1 triangles, tessellated") : tr("%L1 triangles")).arg(summary.trianglesDrawn));
    add(tr("Outline"), summary.outlinePairs == 0 ? tr("none") : tr("%L1 edges").arg(summary.outlinePairs));
    add(tr("Materials"), listOf(summary.materials));
    add(tr("Extensions"), listOf(summary.extensions).replace("_", "_&#8203;"));
    _counts->setText(html + "</table>");
}

} // namespace osgTessera::editor
