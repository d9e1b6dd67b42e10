#include "editor/panels/SceneTree.h"

#include <QApplication>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

#include <bit>

namespace osgTessera::editor {
namespace {

/// More rows than this are not unfolded at first.
constexpr int mostUnfolded = 300;

class BadgeDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const auto bits = index.data(TreeModel::badgesRole).toUInt();
        const int step = option.fontMetrics.height() + 1;
        QApplication::style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
        QStyleOptionViewItem name = option;
        name.rect.setRight(option.rect.right() - step * std::popcount(bits) - 2);
        name.state &= ~QStyle::State_HasFocus;
        QStyledItemDelegate::paint(painter, name, index);

        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        QFont font = option.font;
        font.setBold(true);
        font.setPointSizeF(0.8 * font.pointSizeF());
        painter->setFont(font);
        QRectF box(name.rect.right() + 1, option.rect.top() + (option.rect.height() - step + 2) / 2.0, step - 2,
                   step - 2);
        for (std::size_t i = 0; i < badges.size(); ++i) {
            if ((bits >> i & 1) == 0)
                continue;
            painter->setPen(Qt::NoPen);
            painter->setBrush(QColor(badges[i].color));
            painter->drawRoundedRect(box, 3, 3);
            painter->setPen(Qt::white);
            painter->drawText(box, Qt::AlignCenter, badges[i].letter);
            box.translate(step, 0);
        }
        painter->restore();
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(0, 4);
    }
};

} // namespace

SceneTree::SceneTree(Document& document) : _document(document), _model(new TreeModel(document)) {
    _model->setParent(this);
    _search->setObjectName("search");
    _search->setPlaceholderText(tr("Search nodes"));
    _search->setToolTip(tr("Part of a name, or one of: quads, outlines, packed, displaced"));
    _search->setClearButtonEnabled(true);
    _view->setObjectName("tree");
    _view->setModel(_model);
    _view->setItemDelegate(new BadgeDelegate(this));
    _view->setHeaderHidden(true);
    _view->setUniformRowHeights(true);
    _view->setIndentation(14);
    _view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 0, 0);
    layout->addWidget(_search);
    layout->addWidget(_view);

    connect(&document, &Document::changed, this, &SceneTree::follow);
    connect(_search, &QLineEdit::textChanged, this, &SceneTree::refill);
    connect(_search, &QLineEdit::returnPressed, _view, &QTreeView::selectAll);
    connect(_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, &SceneTree::takeSelection);
}

void SceneTree::focusSearch() {
    _search->setFocus();
    _search->selectAll();
}

void SceneTree::follow(int what) {
    if ((what & Document::NewFile) != 0) {
        const QSignalBlocker blocker(_search);
        _search->clear();
        refill();
    } else if ((what & Document::NewSelection) != 0) {
        showSelection();
    }
    if ((what & (Document::NewScene | Document::NewVisibility)) != 0)
        _view->viewport()->update();
}

void SceneTree::refill() {
    if (!_document.scene())
        return;
    {
        const QScopedValueRollback syncing(_isSyncing, true);
        _model->search(_search->text().trimmed());
    }
    if (_document.model().nodeCount() <= mostUnfolded)
        _view->expandAll();
    else if (_model->rowCount({}) == 1)
        _view->expand(_model->index(0, 0, {}));
    showSelection();
}

void SceneTree::showSelection() {
    if (_isSyncing)
        return;
    const QScopedValueRollback syncing(_isSyncing, true);
    // Neighbours go in one range, since Qt compares every range with every other.
    QItemSelection ranges;
    for (const int node : _document.selection()) {
        const QModelIndex index = _model->indexOf(node);
        const QModelIndex last = ranges.empty() ? QModelIndex() : QModelIndex(ranges.back().bottomRight());
        if (last.isValid() && index.row() == last.row() + 1 && index.parent() == last.parent())
            ranges.back() = QItemSelectionRange(ranges.back().topLeft(), index);
        else if (index.isValid())
            ranges.append(QItemSelectionRange(index));
    }
    _view->selectionModel()->select(ranges, QItemSelectionModel::ClearAndSelect);
    if (!ranges.empty())
        _view->scrollTo(ranges.front().topLeft());
}

void SceneTree::takeSelection() {
    if (_isSyncing)
        return;
    const QScopedValueRollback syncing(_isSyncing, true);
    Nodes nodes;
    for (const QItemSelectionRange& range : _view->selectionModel()->selection()) {
        const Nodes& siblings = _model->childrenOf(range.parent());
        nodes.insert(nodes.end(), siblings.begin() + range.top(), siblings.begin() + range.bottom() + 1);
    }
    _document.select(std::move(nodes));
}

} // namespace osgTessera::editor
