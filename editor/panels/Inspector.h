#pragma once

#include "editor/panels/SettingRow.h"

#include <QAction>
#include <QPushButton>
#include <QTabWidget>

namespace osgTessera::editor {

/// The settings, counts and edits of the selected nodes, or of the whole model.
class Inspector : public QWidget {
public:
    /// The actions switch the viewport's tools on.
    Inspector(Document& document, QAction* markTool, QAction* edgeTool);

    /// Counts take a pass over the scene, so they wait until the picture has settled.
    void showCounts();

private:
    struct Page {
        QGridLayout* grid;

        void heading(const QString& text) const;
        void buttons(const std::vector<QWidget*>& widgets) const;
    };

    Page addPage(QTabWidget& tabs, const QString& title, const std::function<bool(const SettingInfo&)>& has);
    void addTessellationEdits(const Page& page, QAction* markTool);
    void addOutlineEdits(const Page& page, QAction* edgeTool);
    void addTextureEdits(const Page& page);
    void chooseHeightMap();

    using NodeEdit = std::function<void(Model&, const Nodes&, const Task&)>;
    /// A button that runs a library edit on the targets.
    QPushButton* editButton(const char* name, const QString& text, const QString& step, const QString& help,
                            const NodeEdit& edit);
    void run(const QString& step, const NodeEdit& edit, int gesture = 0);
    void showSettings();

    Document& _document;
    std::vector<SettingRow*> _rows;
    QLabel* _title = new QLabel;
    QLabel* _counts = new QLabel;
    int _creaseGesture = 0;
};

} // namespace osgTessera::editor
