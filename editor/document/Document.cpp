#include "editor/document/Document.h"

#include <QFileInfo>

#include <numeric>

namespace osgTessera::editor {

namespace {

/// Of a node with all below it, and of its own mesh.
void setMasks(osg::Group& node, osg::Node::NodeMask whole, osg::Node::NodeMask mesh) {
    node.setNodeMask(whole);
    for (unsigned i = 0; i < node.getNumChildren(); ++i) {
        if (node.getChild(i)->asDrawable())
            node.getChild(i)->setNodeMask(mesh);
    }
}

osg::Node::NodeMask meshMaskOf(const osg::Group& node) {
    for (unsigned i = 0; i < node.getNumChildren(); ++i) {
        if (node.getChild(i)->asDrawable())
            return node.getChild(i)->getNodeMask();
    }
    return ~0U;
}

} // namespace

/// Every change is the same command, since a model's copy is cheap.
class Document::Step : public QUndoCommand {
public:
    Step(Document& document, const QString& label, Model after, int gesture)
        : QUndoCommand(label), before(document._model), _document(document), _after(std::move(after)),
          _gesture(gesture) {}

    void undo() override { _document.show(before); }
    void redo() override { _document.show(_after); }
    int id() const override { return _gesture == 0 ? -1 : _gesture; }
    bool mergeWith(const QUndoCommand* other) override {
        _after = static_cast<const Step*>(other)->_after;
        return true;
    }

    const Model before;

private:
    Document& _document;
    Model _after;
    int _gesture;
};

Document::Document() {
    connect(&_jobs, &Jobs::warned, this, [this](const QString& warning) {
        if (!_jobWarnings.contains(warning))
            _jobWarnings.append(warning);
        Q_EMIT changed(NewStatus);
    });
}

bool Document::isImported() const {
    const QString type = QFileInfo(_path).suffix().toLower();
    return type != "glb" && type != "gltf";
}

QStringList Document::warnings() const {
    QStringList all = _jobWarnings;
    for (std::size_t i = 0; _scene && i < _scene->warnings().size(); ++i)
        all.append(QString::fromStdString(_scene->warnings()[i]));
    return all;
}

void Document::open(const QString& path, const QString& recovered) {
    const Jobs::Work work = [=, this](const Task& task) -> Jobs::Finish {
        QStringList warnings;
        const Task reading{task.onProgress,
                           [&warnings](const std::string& text) { warnings.append(QString::fromStdString(text)); }};
        const Model model = Model::open((recovered.isEmpty() ? path : recovered).toStdString(), {}, reading);
        const auto scene = std::make_shared<LiveScene>(model);
        if (!task.onProgress("Reading", 1))
            throw Cancelled();
        return [=, this] {
            _model = model;
            _scene = scene;
            _path = QFileInfo(path).absoluteFilePath();
            _jobWarnings = warnings;
            _selection.clear();
            ++_filesOpened;
            _scene->setOverrides(
                _overrides.unset(Setting::Tessellation).unset(Setting::PackedTextures).unset(Setting::Freeze));
            _showing = {.variant = {}, .environment = _showing.environment};
            _showing.apply(*_scene, {});
            _history.clear();
            if (!recovered.isEmpty())
                _history.resetClean();
            Q_EMIT changed(Everything);
        };
    };
    _jobs.add(tr("Opening %1").arg(QFileInfo(path).fileName()), [work] { return Jobs::Work(work); });
}

void Document::save(const QString& path) {
    Q_EMIT mayNeedOutsideFiles();
    _jobs.add(tr("Saving"), [this, path] {
        return [this, path, model = _model](const Task& task) -> Jobs::Finish {
            model.save(path.toStdString(), Layout::AsRead, task);
            return [this, path] {
                _path = QFileInfo(path).absoluteFilePath();
                _history.setClean();
                Q_EMIT saved();
                Q_EMIT changed(NewStatus);
            };
        };
    });
}

void Document::exportBaked(const QString& path) {
    Q_EMIT mayNeedOutsideFiles();
    _jobs.add(tr("Baking"), [this, path] {
        return [path, original = _model](const Task& task) {
            Model model = original;
            bake(model, model.roots(), task);
            model.save(path.toStdString(), Layout::AsRead, task);
            return Jobs::Finish();
        };
    });
}

void Document::change(const QString& label, const std::function<void(Model&)>& change, int gesture) {
    _jobs.add(label, [=, this, file = _filesOpened]() -> Jobs::Work {
        Model model = _model;
        if (file == _filesOpened)
            change(model);
        if (model.isSameAs(_model))
            return {};
        return oncePrepared(model, [=, this] { _history.push(new Step(*this, label, model, gesture)); });
    });
}

Jobs::Work Document::oncePrepared(const Model& model, const Jobs::Finish& finish) const {
    if (const std::function<void()> prepare = _scene->preparation(model, _overrides)) {
        return [prepare, finish](const Task&) {
            prepare();
            return finish;
        };
    }
    finish();
    return {};
}

void Document::edit(const QString& label, const std::function<void(Model&, const Task&)>& edit, int gesture) {
    if (gesture == 0)
        Q_EMIT mayNeedOutsideFiles();
    const Jobs::Start start = [=, this, file = _filesOpened]() -> Jobs::Work {
        if (file != _filesOpened)
            return {};
        const auto* last = static_cast<const Step*>(_history.command(_history.index() - 1));
        return [=, this, base = last && last->id() == gesture ? last->before : _model, shown = _model,
                previous = _scene](const Task& task) -> Jobs::Finish {
            Model model = base;
            edit(model, task);
            if (model.isSameAs(shown))
                return {};
            return [=, this, scene = std::make_shared<LiveScene>(model, *previous)] {
                takeScene(scene);
                _history.push(new Step(*this, label, model, gesture));
            };
        };
    };
    _jobs.add(label, start, gesture);
}

void Document::undo() {
    _jobs.add({}, [this] {
        _history.undo();
        return Jobs::Work();
    });
}

void Document::redo() {
    _jobs.add({}, [this] {
        _history.redo();
        return Jobs::Work();
    });
}

void Document::show(const Model& model) {
    _model = model;
    if (_scene->follow(model)) {
        Q_EMIT changed(NewValues);
        return;
    }
    _jobs.addFirst(tr("Updating the view"), [this, model] {
        return [this, model, previous = _scene](const Task&) -> Jobs::Finish {
            return [this, scene = std::make_shared<LiveScene>(model, *previous)] { takeScene(scene); };
        };
    });
}

void Document::takeScene(std::shared_ptr<LiveScene> scene) {
    for (int node = 0; node < _model.nodeCount(); ++node) {
        if (scene->node(node))
            setMasks(*scene->node(node), _scene->node(node)->getNodeMask(), meshMaskOf(*_scene->node(node)));
    }
    _scene = std::move(scene);
    _scene->setOverrides(_overrides);
    _showing.apply(*_scene, {});
    Q_EMIT changed(NewScene | NewValues | NewStatus);
}

void Document::select(Nodes nodes) {
    std::ranges::sort(nodes);
    if (std::exchange(_selection, nodes) != nodes)
        Q_EMIT changed(NewSelection);
}

void Document::setHidden(const Nodes& nodes, bool isHidden) {
    for (const int node : nodes) {
        if (_scene->node(node))
            setMasks(*_scene->node(node), isHidden ? 0 : ~0U, ~0U);
    }
    Q_EMIT changed(NewVisibility);
}

void Document::isolate() {
    std::vector<bool> isKept(_model.nodeCount());
    for (const int selected : _selection) {
        for (int node = selected; node >= 0 && !isKept[node]; node = _scene->facts(node).parent)
            isKept[node] = true;
    }
    for (int node = 0; node < _model.nodeCount() && !_selection.empty(); ++node) {
        int above = node;
        while (above >= 0 && !std::ranges::binary_search(_selection, above))
            above = _scene->facts(above).parent;
        if (_scene->node(node))
            setMasks(*_scene->node(node), isKept[node] || above >= 0 ? ~0U : 0, above >= 0 ? ~0U : 0);
    }
    Q_EMIT changed(NewVisibility);
}

void Document::showAll() {
    Nodes all(_model.nodeCount());
    std::iota(all.begin(), all.end(), 0);
    setHidden(all, false);
}

void Document::setOverrides(const Settings& overrides) {
    _overrides = overrides;
    const auto apply = [this] {
        if (_scene)
            _scene->setOverrides(_overrides);
        Q_EMIT changed(NewValues);
    };
    if (!_scene || !_scene->preparation(_model, overrides))
        return apply();
    _jobs.addFirst(tr("Tessellating"), [this, apply] { return oncePrepared(_model, apply); });
}

void Document::setShowing(const Showing& showing) {
    if (_scene)
        showing.apply(*_scene, _showing);
    _showing = showing;
    Q_EMIT showingChanged();
}

void Document::openEnvironment(const QString& path) {
    _jobs.add(tr("Opening %1").arg(QFileInfo(path).fileName()), [this, path] {
        return [this, path](const Task&) -> Jobs::Finish {
            return [this, environment = std::make_shared<const Environment>(Environment::open(path.toStdString()))] {
                Showing showing = _showing;
                showing.environment = environment;
                setShowing(showing);
            };
        };
    });
}

} // namespace osgTessera::editor
