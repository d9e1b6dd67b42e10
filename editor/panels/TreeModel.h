#pragma once

#include "editor/document/Document.h"

#include <QAbstractItemModel>
#include <QRgb>

namespace osgTessera::editor {

/// The scene's nodes: a tree, or during a search, a flat list of the matches.
class TreeModel : public QAbstractItemModel {
public:
    static constexpr int badgesRole = Qt::UserRole;

    explicit TreeModel(Document& document) : _document(document) {}

    /// Also takes in a new file.
    void search(const QString& text);
    /// Invalid for a node that is not listed.
    QModelIndex indexOf(int node) const;
    static int nodeOf(const QModelIndex& index) { return static_cast<int>(index.internalId()); }
    const Nodes& childrenOf(const QModelIndex& parent) const;

    QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent) const override { return static_cast<int>(childrenOf(parent).size()); }
    int columnCount(const QModelIndex&) const override { return 1; }
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    Document& _document;
    bool _isFlat = false;
    Nodes _top;
    std::vector<int> _rows; ///< each node's among its siblings, or -1
};

/// Never empty.
QString nameOf(const LiveScene& scene, int node);

struct Badge {
    bool NodeFacts::*holds;
    QChar letter;
    const char* meaning; ///< also a word that the search finds
    QRgb color;
};

inline constexpr std::array<Badge, 4> badges{{{&NodeFacts::hasQuads, u'Q', "quads", 0x2F6FC4},
                                              {&NodeFacts::hasOutline, u'O', "outlines", 0x2B8048},
                                              {&NodeFacts::isPacked, u'P', "packed", 0x8650C0},
                                              {&NodeFacts::isDisplaced, u'D', "displaced", 0xB25A10}}};

} // namespace osgTessera::editor
