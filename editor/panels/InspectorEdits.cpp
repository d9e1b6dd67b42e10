// The parts of the inspector that call the library's authoring functions.
#include "editor/panels/Inspector.h"

#include "editor/panels/NumberField.h"
#include "editor/panels/TextureList.h"

#include <QCheckBox>
#include <QFileDialog>

namespace osgTessera::editor {
namespace {

/// A new height map's relief, as a share of the mesh's radius: enough to see, and too little to wreck it.
constexpr double firstRelief = 0.05;

QToolButton* toolButton(QAction* tool) {
    auto* button = new QToolButton;
    button->setObjectName(tool->objectName() + "Button");
    button->setDefaultAction(tool);
    button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    return button;
}

} // namespace

void Inspector::Page::heading(const QString& text) const {
    auto* label = new QLabel(text);
    label->setContentsMargins(0, 10, 0, 0);
    label->setForegroundRole(QPalette::PlaceholderText);
    grid->addWidget(label, grid->rowCount(), 0, 1, 3);
}

void Inspector::Page::buttons(const std::vector<QWidget*>& widgets) const {
    auto* row = new QHBoxLayout;
    for (QWidget* widget : widgets)
        row->addWidget(widget, 1);
    grid->addLayout(row, grid->rowCount(), 0, 1, 3);
}

void Inspector::run(const QString& step, const NodeEdit& edit, int gesture) {
    _document.edit(
        step, [edit, nodes = _document.targets()](Model& model, const Task& task) { edit(model, nodes, task); },
        gesture);
}

QPushButton* Inspector::editButton(const char* name, const QString& text, const QString& step, const QString& help,
                                   const NodeEdit& edit) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip("<p>" + help);
    if (edit)
        connect(button, &QPushButton::clicked, this, [=, this] { run(step, edit); });
    return button;
}

void Inspector::addTessellationEdits(const Page& page, QAction* markTool) {
    page.heading(tr("Height map"));
    QPushButton* choose =
        editButton("chooseHeights", tr("Choose…"), {},
                   tr("Displaces the surface by a PNG or JPEG. Displacement scale sets its strength."), {});
    connect(choose, &QPushButton::clicked, this, &Inspector::chooseHeightMap);
    page.buttons({choose, editButton("removeHeights", tr("Remove"), tr("Remove Height Map"),
                                     tr("Takes the height map off the materials."), removeDisplacement)});

    page.heading(tr("Where it applies"));
    QPushButton* clear =
        editButton("clearMarks", tr("Everywhere"), {}, tr("Clears the marks, so that every face is tessellated."), {});
    connect(clear, &QPushButton::clicked, this, [this] {
        _document.change(tr("Clear Marks"), [nodes = _document.scene()->subtrees(_document.targets())](Model& model) {
            for (const int node : nodes)
                model.setRegion(node, {});
        });
    });
    page.buttons({toolButton(markTool), clear});

    page.heading(tr("Faces"));
    page.buttons({editButton("makeQuads", tr("Convert to Quads"), tr("Convert to Quads"),
                             tr("Pairs triangles into quads, which tessellate more evenly."), makeQuads)});
    page.grid->setRowStretch(page.grid->rowCount(), 1);
}

void Inspector::chooseHeightMap() {
    const QString file = QFileDialog::getOpenFileName(
        this, tr("Choose a Height Map"), QFileInfo(_document.path()).path(), tr("Images (*.png *.jpg *.jpeg)"));
    if (file.isEmpty())
        return;
    const double height = firstRelief * _document.scene()->summarize(_document.targets()).meshRadius;
    run(tr("Add Height Map"), [file, height](Model& model, const Nodes& nodes, const Task& task) {
        addDisplacement(model, nodes, file.toStdString(), height, task);
    });
}

void Inspector::addOutlineEdits(const Page& page, QAction* edgeTool) {
    page.heading(tr("Generate from borders and creases"));
    auto* angle = new NumberField("crease", {0, 180, 120, 0});
    angle->setToolTip("<p>" + tr("Edges whose faces meet at more than this many degrees are outlined, as you drag. It "
                                 "replaces the outline that is there."));
    angle->display(30);
    const auto generate = [this](double degrees, bool continues) {
        _creaseGesture = continues ? _creaseGesture : _document.newGesture();
        run(
            tr("Generate Outlines"),
            [degrees](Model& model, const Nodes& nodes, const Task& task) { addOutlines(model, nodes, degrees, task); },
            _creaseGesture);
    };
    connect(angle, &NumberField::edited, this, generate);
    const int row = page.grid->rowCount();
    page.grid->addWidget(new QLabel(tr("Crease angle")), row, 0);
    page.grid->addWidget(angle, row, 1);
    QPushButton* button =
        editButton("addOutlines", tr("Generate"), {}, tr("Outlines borders, and creases sharper than the angle."), {});
    connect(button, &QPushButton::clicked, this, [=] { generate(angle->value(), false); });
    page.buttons({button, editButton("removeOutlines", tr("Remove All"), tr("Remove Outlines"),
                                     tr("Takes every edge out of the outline."), removeOutlines)});

    page.heading(tr("Single edges"));
    page.buttons({toolButton(edgeTool)});
    page.grid->setRowStretch(page.grid->rowCount(), 1);
}

void Inspector::addTextureEdits(const Page& page) {
    const auto packer = [](PackedFormat format) {
        return
            [format](Model& model, const Nodes& nodes, const Task& task) { packTextures(model, nodes, format, task); };
    };
    page.heading(tr("Pack normal, roughness and metallic"));
    page.buttons(
        {editButton("packPng", tr("To PNG"), tr("Pack to PNG"),
                    tr("One lossless texture in place of two: half the GPU memory."), packer(PackedFormat::Png)),
         editButton("packDds", tr("To DDS"), tr("Pack to DDS"),
                    tr("One BC7 texture in place of two: an eighth of the GPU memory."), packer(PackedFormat::Dds)),
         editButton("unpack", tr("Unpack"), tr("Unpack"), tr("Goes back to the original maps."), unpackTextures)});

    auto* compare = new QCheckBox(tr("Compare: show the original maps"));
    compare->setObjectName("compare");
    compare->setToolTip(tr("Only in the viewport; the file does not change."));
    connect(compare, &QCheckBox::clicked, this, [this](bool isOn) {
        Settings overrides = _document.overrides();
        _document.setOverrides(isOn ? overrides.set("packedTextures", "off")
                                    : overrides.unset(Setting::PackedTextures));
    });
    connect(&_document, &Document::changed, compare,
            [this, compare] { compare->setChecked(_document.overrides().has(Setting::PackedTextures)); });
    page.buttons({compare});
    const int row = page.grid->rowCount();
    page.grid->addWidget(new TextureList(_document), row, 0, 1, 3);
    page.grid->setRowStretch(row, 1);
}

} // namespace osgTessera::editor
