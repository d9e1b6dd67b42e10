#pragma once

#include "editor/document/Document.h"

#include <QButtonGroup>
#include <QLabel>
#include <QListWidget>

namespace osgTessera::editor {

/// The textures of what is selected, with a closer look at one, a channel at a time.
class TextureList : public QWidget {
public:
    explicit TextureList(Document& document);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Images are decoded in the background, and only while the list is in sight.
    void refresh();
    void fill();
    void showPreview();

    Document& _document;
    bool _isStale = true;
    QFutureWatcher<std::vector<TextureFacts>> _decoding;
    std::vector<TextureFacts> _textures;
    QListWidget* _list = new QListWidget;
    QLabel* _total = new QLabel;
    QWidget* _closeUp = new QWidget;
    QLabel* _preview = new QLabel;
    QButtonGroup _channels;
};

} // namespace osgTessera::editor
