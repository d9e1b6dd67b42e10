#pragma once

#include "editor/document/Document.h"

#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace osgTessera::editor {

/// One setting across some nodes.
struct SettingState {
    std::optional<Settings> value; ///< nothing if they differ
    bool isOwn = false;            ///< some set it themselves
    bool isInherited = false;      ///< some take it from a node above, and not from the default
};

/// A label, an editor that suits the setting's type, and a button to reset it.
class SettingRow : public QObject {
public:
    SettingRow(Document& document, const SettingInfo& info, QGridLayout& grid);

    const SettingInfo& info() const { return _info; }
    void display(const SettingState& state, bool isRelevant);

private:
    QWidget* createEditor();
    /// Nothing resets it.
    void apply(const std::optional<QString>& text, bool continues = false);

    Document& _document;
    const SettingInfo& _info;
    QLabel* _label;
    QToolButton* _reset = new QToolButton;
    std::function<void(const std::optional<Settings>&)> _showValue;
    QWidget* _editor;
    int _gesture = 0;
};

/// "pixelError" as "Pixel error".
QString wordsOf(std::string_view name);

} // namespace osgTessera::editor
