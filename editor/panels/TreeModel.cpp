#include "editor/panels/TreeModel.h"

namespace osgTessera::editor {

QString nameOf(const LiveScene& scene, int node) {
    const std::string& name = scene.facts(node).name;
    return name.empty() ? Document::tr("Node %1").arg(node) : QString::fromStdString(name);
}

void TreeModel::search(const QString& text) {
    beginResetModel();
    const LiveScene& scene = *_document.scene();
    _isFlat = !text.isEmpty();
    _top = _isFlat ? Nodes() : scene.topNodes();
    _rows.assign(_document.model().nodeCount(), -1);
    const auto number = [this](const Nodes& siblings) {
        for (int row = 0; const int node : siblings)
            _rows[node] = row++;
    };
    const auto* badge = std::ranges::find_if(
        badges, [&text](const Badge& each) { return text.compare(each.meaning, Qt::CaseInsensitive) == 0; });
    for (int node = 0; node < _document.model().nodeCount(); ++node) {
        if (scene.node(node) && !_isFlat)
            number(scene.facts(node).children);
        else if (scene.node(node) && (nameOf(scene, node).contains(text, Qt::CaseInsensitive) ||
                                      (badge != badges.end() && scene.facts(node).*badge->holds)))
            _top.push_back(node);
    }
    number(_top);
    endResetModel();
}

const Nodes& TreeModel::childrenOf(const QModelIndex& parent) const {
    static const Nodes none;
    return !parent.isValid() ? _top : _isFlat ? none : _document.scene()->facts(nodeOf(parent)).children;
}

QModelIndex TreeModel::indexOf(int node) const {
    return node < 0 || _rows[node] < 0 ? QModelIndex() : createIndex(_rows[node], 0, node);
}

QModelIndex TreeModel::index(int row, int column, const QModelIndex& parent) const {
    return row >= 0 && row < rowCount(parent) && column == 0 ? createIndex(row, 0, childrenOf(parent)[row])
                                                             : QModelIndex();
}

QModelIndex TreeModel::parent(const QModelIndex& child) const {
    return _isFlat || !child.isValid() ? QModelIndex() : indexOf(_document.scene()->facts(nodeOf(child)).parent);
}

Qt::ItemFlags TreeModel::flags(const QModelIndex& index) const {
    return index.isValid() ? Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsUserCheckable : Qt::NoItemFlags;
}

QVariant TreeModel::data(const QModelIndex& index, int role) const {
    const int node = nodeOf(index);
    if (role == Qt::DisplayRole)
        return nameOf(*_document.scene(), node);
    if (role == Qt::CheckStateRole)
        return _document.isHidden(node) ? Qt::Unchecked : Qt::Checked;
    if (role != badgesRole && role != Qt::ToolTipRole)
        return {};
    int bits = 0;
    QStringList meanings;
    for (std::size_t i = 0; i < badges.size(); ++i) {
        if (_document.scene()->facts(node).*badges[i].holds) {
            bits |= 1 << i;
            meanings << badges[i].meaning;
        }
    }
    if (role == badgesRole)
        return bits;
    return "<b>" + nameOf(*_document.scene(), node).toHtmlEscaped() + "</b>" +
           (bits != 0 ? "<br>" + meanings.join(", ") : "");
}

bool TreeModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role == Qt::CheckStateRole)
        _document.setHidden({nodeOf(index)}, value.toInt() != Qt::Checked);
    return role == Qt::CheckStateRole;
}

} // namespace osgTessera::editor
