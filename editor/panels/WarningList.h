#pragma once

#include "editor/document/Document.h"

#include <QListWidget>

namespace osgTessera::editor {

/// What loading and editing warned of. Choosing a warning selects the nodes that it is about.
class WarningList : public QListWidget {
public:
    explicit WarningList(Document& document) {
        setObjectName("warnings");
        setWordWrap(true);
        connect(&document, &Document::changed, this, [this, &document](int what) {
            if ((what & Document::NewStatus) == 0)
                return;
            clear();
            addItems(document.warnings());
        });
        const auto choose = [&document](QListWidgetItem* item) {
            if (document.scene())
                document.select(document.scene()->nodesConcerned(item->text().toStdString()));
        };
        connect(this, &QListWidget::itemClicked, this, choose);
        connect(this, &QListWidget::itemActivated, this, choose);
    }

    QSize sizeHint() const override { return {300, 5 * fontMetrics().height()}; }
};

} // namespace osgTessera::editor
