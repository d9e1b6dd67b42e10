#pragma once

#include "editor/panels/TreeModel.h"

#include <QLineEdit>
#include <QTreeView>

namespace osgTessera::editor {

class SceneTree : public QWidget {
public:
    explicit SceneTree(Document& document);

    void focusSearch();

private:
    void follow(int what);
    void refill();
    void showSelection();
    void takeSelection();

    Document& _document;
    TreeModel* _model;
    QLineEdit* _search = new QLineEdit;
    QTreeView* _view = new QTreeView;
    bool _isSyncing = false;
};

} // namespace osgTessera::editor
