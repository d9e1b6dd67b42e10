#pragma once

#include "editor/document/Jobs.h"
#include "editor/document/Showing.h"

#include <osgTessera/LiveScene.h>

#include <QUndoStack>

namespace osgTessera::editor {

/// The open model, its undo steps, and what the user has selected and hidden.
class Document : public QObject {
    Q_OBJECT
public:
    enum Change : std::uint8_t {
        NewFile = 1,   ///< another model, with other nodes
        NewScene = 2,  ///< the scene graph was built again
        NewValues = 4, ///< settings, regions or overrides
        NewSelection = 8,
        NewVisibility = 16,
        NewStatus = 32, ///< the file's name, or the warnings
        Everything = 63,
    };

    Document();

    /// Null until a file is open.
    const std::shared_ptr<LiveScene>& scene() const { return _scene; }
    const Model& model() const { return _model; }
    /// What was opened or last saved. It is no glTF file if the model was imported.
    const QString& path() const { return _path; }
    bool isImported() const;
    QStringList warnings() const;
    Jobs& jobs() { return _jobs; }
    const QUndoStack& history() const { return _history; }

    /// `recovered` is a copy with unsaved work, which is read in the file's place.
    void open(const QString& path, const QString& recovered = {});
    void save(const QString& path);
    void exportBaked(const QString& path);

    /// Edits with the same gesture, in a row, are one undo step.
    int newGesture() { return ++_gestures; }
    /// For what is quick, and reads no mesh.
    void change(const QString& label, const std::function<void(Model&)>& change, int gesture = 0);
    /// In the background. Within a gesture, each starts from the model as the gesture found it.
    void edit(const QString& label, const std::function<void(Model&, const Task&)>& edit, int gesture = 0);
    void undo();
    void redo();

    const Nodes& selection() const { return _selection; }
    void select(Nodes nodes);
    /// What edits apply to: the selection, or else the whole model.
    const Nodes& targets() const { return _selection.empty() ? _scene->topNodes() : _selection; }

    bool isHidden(int node) const { return _scene->node(node)->getNodeMask() == 0; }
    void setHidden(const Nodes& nodes, bool isHidden);
    /// Hides every mesh that is neither selected nor below a selected node.
    void isolate();
    void showAll();

    /// How the viewport shows the model, whatever its settings. They are never saved.
    const Settings& overrides() const { return _overrides; }
    void setOverrides(const Settings& overrides);

    const Showing& showing() const { return _showing; }
    void setShowing(const Showing& showing);
    /// In the background.
    void openEnvironment(const QString& path);

Q_SIGNALS:
    void changed(int what);
    void showingChanged();
    void saved();
    /// The next job may need data from outside the model's folder, so now is the time to ask.
    void mayNeedOutsideFiles();

private:
    class Step;

    /// Runs `finish` now, unless large meshes must first be made ready to tessellate.
    Jobs::Work oncePrepared(const Model& model, const Jobs::Finish& finish) const;
    void show(const Model& model);
    void takeScene(std::shared_ptr<LiveScene> scene);

    Model _model;
    std::shared_ptr<LiveScene> _scene;
    QString _path;
    QStringList _jobWarnings;
    Nodes _selection;
    Settings _overrides;
    Showing _showing;
    int _gestures = 0;
    int _filesOpened = 0; ///< an edit that has waited behind an opening is for the old file, and is dropped
    QUndoStack _history;
    Jobs _jobs; // last, so that its thread ends first
};

} // namespace osgTessera::editor
