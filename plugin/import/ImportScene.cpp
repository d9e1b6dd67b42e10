#include "import/ImportScene.h"

#include "document/Check.h"
#include "import/Extras.h"
#include "import/ImportNode.h"
#include "import/ImportRig.h"
#include "import/MeshImporter.h"
#include "import/Skipped.h"
#include "import/WorkLimits.h"
#include "parallel/Loops.h"
#include "scene/Axes.h"
#include "scene/NodeSettings.h"
#include "scene/PrimitiveDrawable.h"
#include "scene/ResolveStyle.h"

#include <osgTessera/Appearance.h>
#include <osgTessera/Tessellation.h>

#include <fmt/ranges.h>
#include <osg/ValueObject>
#include <tbb/enumerable_thread_specific.h>

#include <deque>
#include <set>

namespace osgTessera::import {
namespace {

using document::Collection;
using document::itemsOf;
using document::Json;
using document::memberOf;

/// A glTF node in the scene. Parents come before their children.
struct Placement {
    int node;
    int parent; ///< a glTF node, or -1 for the root
    const Settings* effective;
    const Settings* own = nullptr;
    bool isMirrored = false;
    const ImportedMesh* mesh = nullptr;
    osg::ref_ptr<osg::LOD> levels = nullptr; ///< which it is one of
};

const Json& chooseScene(const document::Document& document, const ReadOptions& options, document::Warnings& warnings) {
    const std::span<const Json> scenes = document.all(Collection::Scenes);
    const Json& stated = memberOf(document.root(), "scene");
    const auto index = static_cast<std::size_t>(options.scene.value_or(stated.IsInt() ? stated.GetInt() : 0));
    if (index < scenes.size())
        return scenes[index];
    if (options.scene)
        throw document::Error("scene={}: there is no scenes[{}]; the file has {}", *options.scene, index,
                              scenes.size());
    warnings.add("scenes: there are none, so nothing is drawn");
    return stated;
}

class SceneImporter {
public:
    SceneImporter(const document::Document& document, const ReadOptions& options, document::Warnings& warnings)
        : _document(document), _options(options), _warnings(warnings), _meshes(document, options.skipImages, warnings) {
        _result.nodes.resize(document.all(Collection::Nodes).size());
    }

    ReadResult run(Imported* parts) {
        if (parts)
            _meshes.takeOver(*parts);
        const Json& scene = chooseScene(_document, _options, _warnings);
        createRoot(scene);
        placeNodes(scene);
        forEachPlacement([this](Placement& placement) { createNode(placement); });
        linkNodes();
        checkDrawableCount();
        decodeImages();
        forEachPlacement([this](Placement& placement) { createDrawables(placement); });
        for (const Placement& placement : _placements) {
            if (placement.levels)
                alignLevel(*_result.nodes[placement.node], *placement.levels);
        }
        importRig(_meshes.arrays(), _result.nodes, _options, *_root, _warnings);
        if (!_options.environment.empty())
            Environment::open(_options.environment).applyTo(*_root);
        if (parts)
            *parts = _meshes.made();
        return std::move(_result);
    }

private:
    template <typename Work>
    void forEachPlacement(Work work) {
        parallel::forEach(_placements.size(), [&](std::size_t i) { work(_placements[i]); });
    }

    void createRoot(const Json& scene) {
        const std::vector<std::string>& variants = _root->rig.variants = _meshes.variantNames();
        if (!_options.variant.empty() && std::ranges::count(variants, _options.variant) == 0)
            throw document::Error("variant={}: the file has {}", _options.variant,
                                  variants.empty() ? "none" : fmt::format("only {}", fmt::join(variants, ", ")));
        _result.root = _root;
        const auto& [x, y, z] = _document.center();
        _root->setMatrix((_options.zUp ? osg::Matrixd() : scene::yUpToZUp()) * osg::Matrixd::translate(x, y, z));
        if (const Json& name = memberOf(scene, "name"); name.IsString())
            _result.root->setName(std::string(document::textOf(name)));
        for (const Json* holder : {&memberOf(_document.root(), "asset"), &_document.root(), &scene})
            copyExtras(*holder, *_result.root);
        if (const Json& credit = memberOf(memberOf(_document.root(), "asset"), "copyright"); credit.IsString())
            _result.root->setUserValue("copyright", std::string(document::textOf(credit)));
        scene::storeSettings(*_result.root, _options.settings);
    }

    /// Lists the scene's nodes, breadth first, with the settings that hold at each.
    void placeNodes(const Json& scene) {
        std::vector<bool> isPlaced(_result.nodes.size());
        const auto place = [&](const Json& indices, int parent, const Settings* inherited) {
            for (const Json& index : itemsOf(indices)) {
                if (isPlaced[index.GetUint()])
                    throw document::Error("nodes[{}]: is in the scene twice", index.GetUint());
                isPlaced[index.GetUint()] = true;
                _placements.push_back({index.GetInt(), parent, inherited});
                placeLevels(isPlaced);
            }
        };
        place(memberOf(scene, "nodes"), -1, &_options.settings);
        for (std::size_t i = 0; i < _placements.size(); ++i) { // NOLINT(modernize-loop-convert): it grows
            Placement& placement = _placements[i];
            const Json& node = _document.all(Collection::Nodes)[placement.node];
            const Settings own = storedSettings(node, placement.node, _warnings).without(_options.settings);
            if (!own.empty()) {
                placement.own = &_settings.emplace_back(own);
                placement.effective = &_settings.emplace_back(own.over(*placement.effective));
            }
            place(memberOf(node, "children"), placement.node, placement.effective);
        }
    }

    /// Puts the lower levels of the node that was placed last beside it.
    void placeLevels(std::vector<bool>& isPlaced) {
        Placement highest = _placements.back();
        const Json& json = _document.all(Collection::Nodes)[highest.node];
        const std::span<const Json> lower = itemsOf(memberOf(document::extensionOf(json, "MSFT_lod"), "ids"));
        if (lower.empty())
            return;
        highest.levels = _placements.back().levels = importLevels(json, lower.size() + 1);
        for (const Json& index : lower) {
            if (isPlaced[index.GetUint()])
                throw document::Error("nodes[{}]: is a level of nodes[{}], and is in the scene twice", index.GetUint(),
                                      highest.node);
            isPlaced[index.GetUint()] = true;
            _placements.emplace_back(highest).node = index.GetInt();
        }
    }

    void createNode(Placement& placement) {
        const tinygltf::Node source = _document.node(placement.node);
        const osg::ref_ptr<osg::MatrixTransform> node = new osg::MatrixTransform(matrixOf(source));
        node->setName(source.name);
        const Json& json = _document.all(Collection::Nodes)[placement.node];
        if (memberOf(document::extensionOf(json, "KHR_node_visibility"), "visible").IsFalse())
            node->setNodeMask(0);
        copyExtras(json, *node);
        if (placement.own)
            scene::storeSettings(*node, *placement.own);
        if (source.mesh >= 0)
            placement.mesh = &_meshes.mesh(source.mesh, _pools.local());
        // The Optimizer deletes a childless transform unless it is described, and hosts attach things to these.
        if (source.children.empty() && (!placement.mesh || placement.mesh->mesh->primitives().empty()))
            node->addDescription(keepDescription);
        placement.isMirrored = scene::mirrors(node->getMatrix());
        _result.nodes[placement.node] = node;
    }

    void linkNodes() {
        std::vector<bool> isMirrored(_result.nodes.size());
        std::vector<std::size_t> depths(_result.nodes.size());
        for (Placement& placement : _placements) {
            const bool isRoot = placement.parent < 0;
            osg::Group* parent = (isRoot ? _result.root : _result.nodes[placement.parent]).get();
            if (placement.levels && placement.levels->getNumChildren() == 0)
                parent->addChild(placement.levels);
            (placement.levels ? placement.levels.get() : parent)->addChild(_result.nodes[placement.node]);
            // Levels can chain nodes that are no one's children.
            depths[placement.node] = (isRoot ? 0 : depths[placement.parent]) + 1;
            if (depths[placement.node] > document::maximumNodeDepth)
                throw document::Error("nodes[{}]: lies more than {} nodes deep", placement.node,
                                      document::maximumNodeDepth);
            placement.isMirrored = placement.isMirrored != (!isRoot && isMirrored[placement.parent]);
            isMirrored[placement.node] = placement.isMirrored;
        }
    }

    void checkDrawableCount() const {
        std::size_t count = 0;
        for (const Placement& placement : _placements)
            count += placement.mesh ? placement.mesh->mesh->primitives().size() : 0;
        _limits.checkCount(count, _placements.size());
    }

    /// Decodes the images that will be drawn, side by side, largest first.
    void decodeImages() {
        if (_document.all(Collection::Images).empty() || !_meshes.textures())
            return;
        _meshes.textures()->checkPixels();
        std::set<scene::Texture*> drawn;
        for (const Placement& placement : _placements) {
            for (std::size_t i = 0; placement.mesh && i < placement.mesh->mesh->primitives().size(); ++i) {
                const scene::Mesh& mesh = placement.mesh->mesh->variant(_options.variant);
                const render::Style style = scene::resolveStyle(mesh, i, *placement.effective, false);
                for (std::size_t input = 0; input < render::inputCount; ++input) {
                    if (const auto* map = mesh.primitives()[i].material->preferredMap(render::Input(input), style))
                        drawn.insert(map->texture.get());
                }
            }
        }
        std::vector<scene::Texture*> queue(drawn.begin(), drawn.end());
        std::ranges::sort(queue, std::greater(),
                          [](const scene::Texture* texture) { return texture->sources().front()->encoded().size(); });
        std::atomic<std::size_t> next = 0;
        parallel::forEach(queue.size(), [&](std::size_t) { queue[next++]->resolve(_warn); });
    }

    osg::ref_ptr<const scene::Instances> instancesOf(int node) {
        try {
            return importInstances(_document.all(Collection::Nodes)[node], _meshes.arrays());
        } catch (const document::Error& error) {
            throw document::Error("nodes[{}]: EXT_mesh_gpu_instancing: {}", node, error.what());
        }
    }

    void createDrawables(const Placement& placement) {
        if (!placement.mesh || placement.mesh->mesh->primitives().empty())
            return;
        const Json& json = _document.all(Collection::Meshes)[placement.mesh->index];
        const std::span<const Json> primitives = itemsOf(memberOf(json, "primitives"));
        const osg::ref_ptr<osg::MatrixTransform>& node = _result.nodes[placement.node];
        const osg::ref_ptr<scene::Pose> pose =
            importPose(_meshes.arrays(), placement.node, *placement.mesh->mesh, _warnings);
        const osg::ref_ptr<const scene::Instances> instances = instancesOf(placement.node);
        const std::optional<Region> region =
            storedRegion(_document.all(Collection::Nodes)[placement.node], placement.node, _warnings);
        _limits.chargeTables(*placement.mesh, *placement.effective, pose.valid(), region.has_value());
        for (std::size_t i = 0; i < placement.mesh->mesh->primitives().size(); ++i) {
            const osg::ref_ptr<scene::PrimitiveDrawable> drawable =
                new scene::PrimitiveDrawable(placement.mesh->mesh.get(), i, placement.isMirrored);
            drawable->setName(placement.mesh->name);
            const std::size_t ofMesh = copyExtras(json, *drawable);
            const std::size_t ofPrimitive = copyExtras(primitives[placement.mesh->placeOf(i)], *drawable);
            _meshes.arrays().charge(Collection::Meshes, placement.mesh->index,
                                    drawable->getName().size() + ofMesh + ofPrimitive, 1);
            drawable->setVariant(_options.variant);
            drawable->setPose(pose.get());
            drawable->setInstances(instances.get());
            drawable->applySettings(*placement.effective, _warn);
            _limits.chargeDrawing(*drawable);
            node->addChild(drawable);
        }
        if (region)
            setRegion(*node, placement.mesh->drawnPartOf(region));
    }

    const document::Document& _document;
    const ReadOptions& _options;
    document::Warnings& _warnings;
    const scene::ImageSource::Warn _warn = [this](const std::string& message) { _warnings.add("{}", message); };
    MeshImporter _meshes;
    WorkLimits _limits{_meshes.arrays(), _options.settings};
    tbb::enumerable_thread_specific<BufferPool> _pools;
    std::deque<Settings> _settings;
    std::vector<Placement> _placements;
    osg::ref_ptr<scene::ModelRoot> _root = new scene::ModelRoot;
    ReadResult _result;
};

} // namespace

ReadResult importScene(const document::Document& document, const ReadOptions& options, document::Warnings& warnings,
                       Imported* parts) {
    document::checkRequiredExtensions(document.root());
    checkSettingsVersion(document.root(), warnings);
    warnOfWhatIsSkipped(document, warnings);
    return SceneImporter(document, options, warnings).run(parts);
}

} // namespace osgTessera::import
