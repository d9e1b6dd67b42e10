#include "editor/panels/SettingRow.h"

#include "editor/panels/NumberField.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QPushButton>

#include <bit>

namespace osgTessera::editor {
namespace {

QString textOf(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text));
}

QColor colorOf(const Settings& settings, Setting setting) {
    return QColor::fromRgba(std::rotr(static_cast<std::uint32_t>(settings.number(setting)), 8));
}

} // namespace

QString wordsOf(std::string_view name) {
    QString words;
    for (const QChar letter : textOf(name))
        words += words.isEmpty()    ? QString(letter.toUpper())
                 : letter.isUpper() ? QString(' ') + letter.toLower()
                                    : letter;
    return words;
}

SettingRow::SettingRow(Document& document, const SettingInfo& info, QGridLayout& grid)
    : QObject(&grid), _document(document), _info(info), _label(new QLabel(wordsOf(info.name))),
      _editor(createEditor()) {
    _label->setObjectName(textOf(info.name) + "Label");
    _label->setBuddy(_editor);
    QFont bold = _label->font();
    bold.setBold(true);
    _label->setMinimumWidth(QFontMetrics(bold).horizontalAdvance(_label->text()));
    _editor->setObjectName(textOf(info.name));
    _editor->setToolTip("<p>" + textOf(info.help).toHtmlEscaped());
    _reset->setObjectName(textOf(info.name) + "Reset");
    _reset->setText(QChar(0x21BA));
    _reset->setAutoRaise(true);
    _reset->setToolTip(tr("Reset, so that it is inherited"));
    _reset->setAccessibleName(tr("Reset %1").arg(_label->text()));
    QSizePolicy policy = _reset->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    _reset->setSizePolicy(policy);
    connect(_reset, &QToolButton::clicked, this, [this] { apply({}); });

    const int row = grid.rowCount();
    grid.addWidget(_label, row, 0);
    grid.addWidget(_editor, row, 1);
    grid.addWidget(_reset, row, 2);
}

QWidget* SettingRow::createEditor() {
    const Setting id = _info.id;
    if (_info.type == SettingInfo::Type::Choice && _info.choices.front() == "off") {
        auto* box = new QCheckBox;
        connect(box, &QCheckBox::clicked, this,
                [this, box] { apply(box->checkState() == Qt::Unchecked ? "off" : "on"); });
        _showValue = [box, id](const std::optional<Settings>& value) {
            box->setCheckState(!value ? Qt::PartiallyChecked : value->number(id) != 0 ? Qt::Checked : Qt::Unchecked);
            box->setTristate(!value);
            box->setText(value ? QString() : tr("Mixed"));
        };
        return box;
    }
    if (_info.type == SettingInfo::Type::Choice) {
        auto* box = new QComboBox;
        box->setPlaceholderText(tr("Mixed"));
        for (const std::string_view choice : _info.choices)
            box->addItem(wordsOf(choice));
        connect(box, &QComboBox::activated, this, [this](int choice) { apply(textOf(_info.choices[choice])); });
        _showValue = [box, id](const std::optional<Settings>& value) {
            box->setCurrentIndex(value ? static_cast<int>(value->number(id)) : -1);
        };
        return box;
    }
    if (_info.type == SettingInfo::Type::Color) {
        auto* button = new QPushButton;
        connect(button, &QPushButton::clicked, this, [this, button] {
            const QColor start = colorOf(_document.scene()->effective(_document.targets().front()), _info.id);
            if (const QColor color =
                    QColorDialog::getColor(start, button, _label->text(), QColorDialog::ShowAlphaChannel);
                color.isValid())
                apply(color.name() + QString("%1").arg(color.alpha(), 2, 16, QChar('0')));
        });
        _showValue = [button, id](const std::optional<Settings>& value) {
            QPixmap swatch(32, 32);
            swatch.fill(value ? colorOf(*value, id) : QColor(Qt::transparent));
            button->setIcon(swatch);
            button->setText(value ? QString::fromStdString(value->text(id)) : tr("Mixed"));
        };
        return button;
    }
    const bool isUnbounded = _info.maximum >= FLT_MAX;
    auto* field = new NumberField(textOf(_info.name),
                                  {_info.minimum, isUnbounded ? 1e6 : _info.maximum, isUnbounded ? 4 : _info.maximum,
                                   _info.type == SettingInfo::Type::Integer ? 0
                                   : isUnbounded                            ? 3
                                                                            : 2});
    connect(field, &NumberField::edited, this,
            [this](double value, bool continues) { apply(QString::number(value, 'g', 10), continues); });
    _showValue = [field, id](const std::optional<Settings>& value) {
        field->display(value ? std::optional(value->number(id)) : std::nullopt);
    };
    return field;
}

void SettingRow::apply(const std::optional<QString>& text, bool continues) {
    _gesture = continues ? _gesture : _document.newGesture();
    const auto change = [&info = _info, text, nodes = _document.targets()](Model& model) {
        for (const int node : nodes)
            model.setSettings(node, text ? model.settings(node).set(info.name, text->toStdString())
                                         : model.settings(node).unset(info.id));
    };
    // A passing override would hide what the user has just set.
    if (_document.overrides().has(_info.id))
        _document.setOverrides(Settings(_document.overrides()).unset(_info.id));
    _document.change((text ? tr("Set %1") : tr("Reset %1")).arg(_label->text()), change, _gesture);
}

void SettingRow::display(const SettingState& state, bool isRelevant) {
    _showValue(state.value);
    QFont font = _label->font();
    font.setBold(state.isOwn);
    font.setItalic(!state.isOwn && state.isInherited);
    _label->setFont(font);
    const QString origin = state.isOwn         ? tr("Set here")
                           : state.isInherited ? tr("Inherited from a node above")
                                               : tr("The default");
    _label->setToolTip(_editor->toolTip() + "<p><i>" + origin);
    _reset->setVisible(state.isOwn);
    _label->setEnabled(isRelevant);
    _editor->setEnabled(isRelevant);
}

} // namespace osgTessera::editor
