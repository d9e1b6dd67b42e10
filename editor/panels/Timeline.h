#pragma once

#include "editor/document/Document.h"

#include <QComboBox>
#include <QElapsedTimer>
#include <QLabel>
#include <QSlider>
#include <QTimer>
#include <QToolButton>

namespace osgTessera::editor {

/// The bar under the viewport: clips, variants and cameras. Each part shows only if the model has any.
class Timeline : public QWidget {
public:
    explicit Timeline(Document& document);

    void togglePlaying();

private:
    void fill();
    void display();
    void setPlaying(bool isPlaying);
    void change(const std::function<void(Showing&)>& change);
    double duration() const;

    Document& _document;
    std::vector<double> _durations;
    QComboBox* _clips = new QComboBox;
    QToolButton* _play = new QToolButton;
    QSlider* _slider = new QSlider(Qt::Horizontal);
    QLabel* _time = new QLabel;
    QComboBox* _variants = new QComboBox;
    QComboBox* _cameras = new QComboBox;
    QTimer _ticks;
    QElapsedTimer _sinceTick;
};

} // namespace osgTessera::editor
