#include "export/ExportScene.h"

#include "edit/StoredSettings.h"
#include "export/ExportRig.h"
#include "export/ExportTransform.h"
#include "export/LodLevels.h"
#include "export/MeshExporter.h"
#include "render/Surroundings.h"
#include "scene/Axes.h"
#include "scene/NodeSettings.h"

#include <osg/Billboard>
#include <osg/PagedLOD>
#include <osg/ProxyNode>
#include <osg/Switch>

namespace osgTessera::exporting {
namespace {

/// glTF nodes form a tree, so a subgraph that is shared over and over can become very many.
constexpr int mostNodes = 4'000'000;

/// What holds above a node.
struct Context {
    const osg::StateSet* state;
    osg::Matrixd toWorld;
    bool isMirrored = false;
};

/// The drawables that become one mesh.
struct MeshInHand {
    const osg::Drawable* first = nullptr;
    Tree primitives = Tree::array();
    Region region;
    bool hasRegion = false;
};

/// The children that a group, of whatever class, shows now.
std::set<const osg::Node*> activeChildren(const osg::Group& group) {
    struct Recorder : osg::NodeVisitor {
        Recorder() : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN) {}
        using osg::NodeVisitor::apply;
        void apply(osg::Node& node) override { seen.insert(&node); }
        std::set<const osg::Node*> seen;
    } recorder;
    const_cast<osg::Group&>(group).traverse(recorder);
    return std::move(recorder.seen);
}

bool hasCallback(const osg::Node& node) {
    const osg::Callback* update = node.getUpdateCallback();
    const auto* model = dynamic_cast<const scene::ModelRoot*>(&node);
    while (update && (dynamic_cast<const scene::InheritanceWatcher*>(update) || (model && update == model->manager())))
        update = update->getNestedCallback();
    return update || node.getEventCallback() || node.getCullCallback();
}

bool isKind(const osg::Node& node, std::initializer_list<std::string_view> classes) {
    return std::ranges::find(classes, node.className()) != classes.end();
}

class SceneExporter {
public:
    explicit SceneExporter(Export& out) : _out(out), _meshes(out) {}

    void run(const osg::Node& root) {
        const osg::Matrixd toGltf = _out.options.zUp ? osg::Matrixd() : osg::Matrixd::inverse(scene::yUpToZUp());
        const Context context{_noState.get(), {}};
        const osg::Matrixd matrix = matrixOf(root, context);
        Tree json = Tree::object();
        if (isScene(root, matrix * toGltf)) {
            // The transform that reading put at the top, which stands for the scene itself.
            _out.describe(root, json);
            if (const Tree credit = document::at(json, "extras", "copyright"); credit.is_string()) {
                _out.asset.changeRoot()["asset"]["copyright"] = credit;
                document::eraseWithin(json, "extras", "copyright");
            }
            const Context below{&_meshes.stateBelow(*_noState, root.getStateSet()), matrix};
            listVariants(root);
            for (unsigned i = 0; i < root.asGroup()->getNumChildren(); ++i)
                json["nodes"].push_back(addNode(*root.asGroup()->getChild(i), below, true));
            addRig(root);
        } else if (root.asTransform() && !toGltf.isIdentity()) {
            Tree turn = Tree::object();
            setTransform(turn, toGltf);
            const int index = add(std::move(turn));
            adopt(index, addNode(root, context, true));
            json["nodes"] = {index};
        } else {
            json["nodes"] = {addNode(root, context, true, toGltf)};
        }
        for (const Tree& node : document::at(json, "nodes")) {
            const int index = document::indexIn(node);
            edit::storeSettings(_out.asset, index, edit::settingsOf(_out.asset, index).over(effectiveSettings(root)));
        }
        _out.asset.changeRoot()["scene"] = _out.asset.add(Collection::Scenes, std::move(json));
        _meshes.finish();
    }

private:
    static bool isScene(const osg::Node& root, const osg::Matrixd& matrix) {
        return dynamic_cast<const scene::ModelRoot*>(&root) && matrix.isIdentity() && root.getNodeMask() != 0 &&
               !hasCallback(root);
    }

    void listVariants(const osg::Node& node) {
        const auto* model = dynamic_cast<const scene::ModelRoot*>(&node);
        for (std::size_t i = 0; model && i < model->rig.variants.size(); ++i)
            variantIndex(_out, model->rig.variants[i]);
    }

    void addRig(const osg::Node& node) {
        if (const auto* model = dynamic_cast<const scene::ModelRoot*>(&node))
            exportRig(_out, *model, _indices);
    }

    int add(Tree json) {
        if (_out.asset.count(Collection::Nodes) == mostNodes)
            throw document::Error("its shared subgraphs come to more than {} nodes", mostNodes);
        if (_out.asset.count(Collection::Nodes) % 256 == 0)
            _out.reporter().progress(0);
        return _out.asset.add(Collection::Nodes, std::move(json));
    }

    void adopt(int parent, int child) { _out.asset.change(Collection::Nodes, parent)["children"].push_back(child); }

    osg::Matrixd matrixOf(const osg::Node& node, const Context& context) {
        osg::Matrixd matrix;
        const osg::Transform* transform = node.asTransform();
        if (!transform || node.asCamera())
            return matrix;
        transform->computeLocalToWorldMatrix(matrix, nullptr);
        if (transform->getReferenceFrame() != osg::Transform::RELATIVE_RF) {
            _out.lose("it is fixed to the eye, and is written as fixed to the world", node);
            matrix *= osg::Matrixd::inverse(context.toWorld);
        }
        if (!std::all_of(matrix.ptr(), matrix.ptr() + 16, [](double each) { return std::isfinite(each); })) {
            _out.lose("its matrix is NaN or infinite, and is left out", node);
            return {};
        }
        if (matrix(0, 3) != 0 || matrix(1, 3) != 0 || matrix(2, 3) != 0 || std::abs(matrix(3, 3) - 1) > 1e-9)
            _out.lose("the perspective in its matrix is left out", node);
        return matrix;
    }

    void noteLosses(const osg::Node& node) {
        if (node.getStateSet() && node.getStateSet()->getUniform(render::harmonicsUniform))
            _out.lose("its environment has no form in glTF, and is left out", node);
        if (hasCallback(node))
            _out.lose("its callbacks, and any animation that they drive, are left out", node);
        const auto* paged = dynamic_cast<const osg::PagedLOD*>(&node);
        const auto* proxy = dynamic_cast<const osg::ProxyNode*>(&node);
        if ((paged && paged->getNumFileNames() > paged->getNumChildren()) ||
            (proxy && proxy->getNumFileNames() > proxy->getNumChildren()))
            _out.lose("the files that it has not loaded are left out", node);
        else if (!node.asDrawable() &&
                 !isKind(node, {"Node", "Group", "Geode", "MatrixTransform", "ModelRoot", "PositionAttitudeTransform",
                                "Switch", "LOD", "PagedLOD", "ProxyNode", "CoordinateSystemNode"}))
            _out.lose(fmt::format("a {} has no form in glTF, and becomes a plain node in its present state",
                                  node.className()),
                      node);
    }

    /// `before` stands in for the matrix of a node that has none.
    int addNode(const osg::Node& node, const Context& above, bool isShown, const osg::Matrixd& before = {}) {
        noteLosses(node);
        Tree json = Tree::object();
        _out.describe(node, json);
        if (!isShown || node.getNodeMask() == 0) {
            _out.asset.setExtension(json, "KHR_node_visibility", {{"visible", false}});
            _out.lose("it is hidden by KHR_node_visibility, which some viewers ignore", node);
        }
        const osg::Matrixd matrix = matrixOf(node, above);
        std::optional<Tree> inner = setTransform(json, matrix * before);
        const int index = add(std::move(json));
        _indices[&node] = index;
        edit::storeSettings(_out.asset, index, ownSettings(node));
        const int holder = inner ? add(std::move(*inner)) : index;
        if (inner)
            adopt(index, holder);

        if (const osg::Drawable* drawable = node.asDrawable()) {
            MeshInHand mesh;
            addDrawable(*drawable, above, mesh);
            setMesh(holder, std::move(mesh));
        } else if (const osg::Group* group = node.asGroup()) {
            const Context context{&_meshes.stateBelow(*above.state, node.getStateSet()), matrix * above.toWorld,
                                  above.isMirrored != scene::mirrors(matrix)};
            listVariants(node);
            if (const auto* lod = dynamic_cast<const osg::LOD*>(group))
                addLevels(*lod, holder, context);
            else
                addChildren(*group, holder, context);
            addRig(node);
        }
        return index;
    }

    void addChildren(const osg::Group& group, int holder, const Context& context) {
        const bool chooses = isKind(group, {"MultiSwitch", "Sequence"});
        const std::set<const osg::Node*> active = chooses ? activeChildren(group) : std::set<const osg::Node*>();
        const auto* billboard = dynamic_cast<const osg::Billboard*>(&group);
        MeshInHand mesh;
        for (unsigned i = 0; i < group.getNumChildren(); ++i) {
            const osg::Node& child = *group.getChild(i);
            // A sequence that has not started is at its first frame.
            const bool isFirstFrame = i == 0 && active.empty() && isKind(group, {"Sequence"});
            const bool isShown =
                group.asSwitch() ? group.asSwitch()->getValue(i) : !chooses || active.contains(&child) || isFirstFrame;
            const osg::Drawable* drawable = child.asDrawable();
            // A drawable that differs from its siblings in more than its look needs a node to say so.
            if (drawable && isShown && !billboard && child.getNodeMask() != 0 && ownSettings(child).empty() &&
                (!mesh.first || mesh.first->getName() == child.getName())) {
                noteLosses(child);
                addDrawable(*drawable, context, mesh);
            } else {
                adopt(holder, addNode(child, context, isShown,
                                      billboard ? osg::Matrixd::translate(billboard->getPosition(i)) : osg::Matrixd()));
            }
        }
        setMesh(holder, std::move(mesh));
    }

    /// The highest level is the child, and names the others, so that a viewer without MSFT_lod shows it alone.
    void addLevels(const osg::LOD& lod, int holder, const Context& context) {
        Tree nodes;
        Tree coverages;
        for (const LodLevel& level : levelsOf(lod)) {
            const int node = add(Tree::object());
            for (const unsigned child : level.children)
                adopt(node, addNode(*lod.getChild(child), context, true));
            nodes.push_back(node);
            coverages.push_back(level.leastCoverage);
        }
        if (nodes.empty())
            return;
        const int highest = document::indexIn(nodes[0]);
        adopt(holder, highest);
        nodes.erase(0);
        if (nodes.empty() && coverages[0] > 0)
            _out.lose("it has one level, and is written as always in sight", lod);
        if (nodes.empty())
            return;
        Tree& json = _out.asset.change(Collection::Nodes, highest);
        _out.asset.setExtension(json, "MSFT_lod", {{"ids", nodes}});
        json["extras"]["MSFT_screencoverage"] = std::move(coverages);
    }

    void addDrawable(const osg::Drawable& drawable, const Context& context, MeshInHand& mesh) {
        mesh.first = mesh.first ? mesh.first : &drawable;
        const auto* ours = dynamic_cast<const scene::PrimitiveDrawable*>(&drawable);
        const Region* region = ours && ours->region() ? &ours->region()->faces() : nullptr;
        mesh.hasRegion = mesh.hasRegion || region;
        for (Tree& primitive : _meshes.primitivesOf(drawable, *context.state, context.isMirrored)) {
            _out.addExtras(drawable.getUserDataContainer(), drawable, primitive);
            mesh.primitives.push_back(std::move(primitive));
            mesh.region.push_back(!region                                   ? std::vector<FaceRun>{{0, UINT32_MAX}}
                                  : ours->primitiveIndex() < region->size() ? (*region)[ours->primitiveIndex()]
                                                                            : std::vector<FaceRun>());
        }
    }

    void setMesh(int node, MeshInHand mesh) {
        if (mesh.primitives.empty())
            return;
        Tree json = Tree::object();
        if (!mesh.first->getName().empty())
            json["name"] = asUtf8(mesh.first->getName());
        // A mesh's extras are read onto each of its primitives, but viewers look for these on the mesh.
        if (const Tree& names = document::at(mesh.primitives[0], "extras", "targetNames"); names.is_array())
            json["extras"]["targetNames"] = names;
        json["primitives"] = std::move(mesh.primitives);
        if (const auto* ours = dynamic_cast<const scene::PrimitiveDrawable*>(mesh.first))
            exportUse(_out, *ours, node);
        _out.asset.change(Collection::Nodes, node)["mesh"] = _out.addOnce(Collection::Meshes, std::move(json));
        if (mesh.hasRegion)
            edit::storeRegion(_out.asset, node, mesh.region);
    }

    Export& _out;
    const osg::ref_ptr<osg::StateSet> _noState = new osg::StateSet;
    MeshExporter _meshes;
    NodeIndices _indices;
};

} // namespace

document::Asset exportScene(const osg::Node& root, const ReadOptions& options, edit::Reporter& reporter) {
    Export out(options, reporter);
    SceneExporter(out).run(root);
    out.reportLosses();
    return std::move(out.asset);
}

} // namespace osgTessera::exporting
