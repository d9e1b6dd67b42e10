#include "editor/panels/TextureList.h"

#include "editor/panels/SettingRow.h"

#include <QToolButton>
#include <QVBoxLayout>
#include <QtConcurrentRun>

namespace osgTessera::editor {
namespace {

constexpr std::size_t mostTextures = 64;
constexpr int previewSize = 128;
constexpr int allChannels = 4;

/// One channel as grey, or else the colour without its alpha.
QPixmap pixmapOf(const TextureFacts& texture, int channel, int size, qreal pixelRatio) {
    if (!texture.thumbnail)
        return {};
    const osg::Image& source = *texture.thumbnail;
    QImage image(source.s(), source.t(), QImage::Format_RGB32);
    for (int y = 0; y < source.t(); ++y) {
        for (int x = 0; x < source.s(); ++x) {
            const unsigned char* texel = source.data(x, y);
            image.setPixel(x, y,
                           channel == allChannels ? qRgb(texel[0], texel[1], texel[2])
                                                  : qRgb(texel[channel], texel[channel], texel[channel]));
        }
    }
    QPixmap pixmap =
        QPixmap::fromImage(image.scaled(QSize(size, size) * pixelRatio, Qt::KeepAspectRatio, Qt::SmoothTransformation));
    pixmap.setDevicePixelRatio(pixelRatio);
    return pixmap;
}

QString roleOf(const TextureFacts& texture) {
    const QString role = wordsOf(texture.role).remove(" texture").remove(" geometry");
    return texture.isPacked ? TextureList::tr("Packed: %1").arg(role.toLower()) : role;
}

} // namespace

TextureList::TextureList(Document& document) : _document(document) {
    _list->setObjectName("textures");
    _list->setIconSize({40, 40});
    _list->setMinimumHeight(90);
    _list->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    _list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    _preview->setObjectName("preview");
    _preview->setFixedSize(previewSize, previewSize);
    _preview->setAlignment(Qt::AlignCenter);
    _total->setWordWrap(true);

    auto* buttons = new QGridLayout;
    for (const int channel : {allChannels, 0, 1, 2, 3}) {
        auto* button = new QToolButton;
        button->setText(QStringList{tr("Red"), tr("Green"), tr("Blue"), tr("Alpha"), tr("Color")}[channel]);
        button->setObjectName(QString("channel%1").arg(channel));
        button->setCheckable(true);
        button->setChecked(channel == allChannels);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        _channels.addButton(button, channel);
        if (channel == allChannels)
            buttons->addWidget(button, 0, 0, 1, 2);
        else
            buttons->addWidget(button, 1 + channel / 2, channel % 2);
    }
    auto* closeUp = new QHBoxLayout(_closeUp);
    closeUp->setContentsMargins(0, 0, 0, 0);
    closeUp->addWidget(_preview);
    closeUp->addLayout(buttons);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(_total);
    layout->addWidget(_list, 1);
    layout->addWidget(_closeUp);

    connect(_list, &QListWidget::currentRowChanged, this, &TextureList::showPreview);
    connect(&_channels, &QButtonGroup::idClicked, this, &TextureList::showPreview);
    connect(&_decoding, &QFutureWatcherBase::finished, this, &TextureList::fill);
    connect(&document, &Document::changed, this, [this](int what) {
        _isStale = _isStale || (what & (Document::NewScene | Document::NewSelection)) != 0;
        refresh();
    });
    fill();
}

void TextureList::showEvent(QShowEvent*) {
    refresh();
}

void TextureList::refresh() {
    if (!_isStale || !isVisible() || !_document.scene() || _decoding.isRunning())
        return;
    _isStale = false;
    const int size = static_cast<int>(previewSize * devicePixelRatioF());
    _decoding.setFuture(QtConcurrent::run(_document.scene()->textures(_document.targets(), mostTextures, size)));
}

void TextureList::fill() {
    if (_decoding.future().resultCount() > 0)
        _textures = _decoding.result();
    _list->clear();
    std::array<qint64, 2> bytes{};
    for (const TextureFacts& texture : _textures) {
        const auto size = static_cast<qint64>(texture.gpuBytes);
        bytes[texture.isPacked ? 1 : 0] += size;
        const QString format = QString::fromStdString(texture.format);
        const QString details = texture.thumbnail ? QString("%1 × %2  ·  %3  ·  %4")
                                                        .arg(texture.width)
                                                        .arg(texture.height)
                                                        .arg(format, locale().formattedDataSize(size, 1))
                                                  : format;
        _list->addItem(new QListWidgetItem(pixmapOf(texture, allChannels, 40, devicePixelRatioF()),
                                           roleOf(texture) + '\n' + details));
    }
    _total->setText(_textures.empty() ? tr("No textures.")
                    : _textures.size() == mostTextures
                        ? tr("The first %1 textures, with the GPU memory of each:").arg(mostTextures)
                    : bytes[1] == 0 ? tr("GPU memory: %1").arg(locale().formattedDataSize(bytes[0], 1))
                                    : tr("GPU memory of each. Maps that a packed one stands for are not loaded."));
    _list->setCurrentRow(0);
    _list->setVisible(!_textures.empty());
    _closeUp->setVisible(!_textures.empty());
    refresh();
}

void TextureList::showPreview() {
    if (const int row = _list->currentRow(); row >= 0 && row < std::ssize(_textures))
        _preview->setPixmap(pixmapOf(_textures[row], _channels.checkedId(), previewSize, devicePixelRatioF()));
}

} // namespace osgTessera::editor
