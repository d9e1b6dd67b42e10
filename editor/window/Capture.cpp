#include "editor/window/Capture.h"

#include "offscreen/Shot.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QSpinBox>

namespace osgTessera::editor {
namespace {

QString tr(const char* text) {
    return Viewport::tr(text);
}

bool chooseSizeAndMotion(QWidget& parent, const QString& title, offscreen::Shot& shot, bool isSequence) {
    QDialog dialog(&parent);
    dialog.setWindowTitle(title);
    auto* form = new QFormLayout(&dialog);
    const auto addNumber = [form](const QString& label, int& value, int maximum) {
        auto* box = new QSpinBox;
        box->setRange(1, maximum);
        box->setValue(value);
        QObject::connect(box, &QSpinBox::valueChanged, [&value](int given) { value = given; });
        form->addRow(label, box);
    };
    addNumber(tr("&Width"), shot.size[0], 16384);
    addNumber(tr("&Height"), shot.size[1], 16384);
    if (isSequence) {
        addNumber(tr("&Frames"), shot.frames = 90, 100000);
        auto* motion = new QComboBox;
        motion->addItems({tr("Rotate"), tr("Zoom in"), tr("Zoom out"), tr("Random")});
        QObject::connect(motion, &QComboBox::currentIndexChanged,
                         [&shot](int choice) { shot.motion = offscreen::Motion(choice); });
        form->addRow(tr("&Camera"), motion);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    form->addRow(buttons);
    return dialog.exec() == QDialog::Accepted;
}

} // namespace

void capture(Document& document, Viewport& viewport, bool isSequence) {
    const QString title = isSequence ? tr("Capture an Image Sequence") : tr("Capture a Snapshot");
    const QSize pixels = viewport.size() * viewport.devicePixelRatioF();
    offscreen::Shot shot;
    shot.size = {pixels.width(), pixels.height()};
    shot.samples = 4;
    shot.eye = viewport.pose().eye;
    shot.target = viewport.pose().target;
    shot.background = viewport.background();
    if (document.showing().camera >= 0)
        shot.camera = std::to_string(document.showing().camera);
    if (!chooseSizeAndMotion(viewport, title, shot, isSequence))
        return;

    const QFileInfo model(document.path());
    QFileDialog dialog(&viewport, title, model.path(), tr("PNG (*.png);;TGA (*.tga)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("png");
    dialog.selectFile(model.completeBaseName() + (isSequence ? "-frame.png" : "-snapshot.png"));
    QObject::connect(&dialog, &QFileDialog::filterSelected,
                     [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.left(3).toLower()); });
    if (dialog.exec() != QDialog::Accepted)
        return;
    shot.output = dialog.selectedFiles().front().toStdString();

    document.jobs().add(tr("Capturing"), [&document, shot] {
        Nodes hidden;
        for (int node = 0; node < document.model().nodeCount(); ++node) {
            if (document.scene()->node(node) && document.isHidden(node))
                hidden.push_back(node);
        }
        return [shot, hidden, source = document.model(), overrides = document.overrides(),
                showing = document.showing()](const Task& task) {
            // A scene of its own, since the viewport goes on drawing the document's.
            LiveScene scene(source);
            scene.setOverrides(overrides);
            showing.apply(scene, {});
            // A sequence goes on through the clip.
            if (osgAnimation::BasicAnimationManager* manager = animationManagerOf(scene.root()); showing.clip >= 0) {
                osgAnimation::Animation* clip = manager->getRegisteredAnimation(static_cast<unsigned>(showing.clip));
                manager->playAnimation(clip);
                clip->setStartTime(-showing.time);
            }
            for (int node = 0; node < source.nodeCount(); ++node) {
                if (scene.node(node))
                    scene.node(node)->setNodeMask(std::ranges::binary_search(hidden, node) ? 0 : ~0U);
            }
            offscreen::takeShot(scene.root(), shot, [&task](double share) {
                if (!task.onProgress("Capturing", share))
                    throw Cancelled();
            });
            return Jobs::Finish();
        };
    });
}

} // namespace osgTessera::editor
