#include <osgTessera/Authoring.h>

#include "edit/BakeAttributes.h"
#include "edit/StoredSettings.h"
#include "mesh/Creases.h"
#include "mesh/Quads.h"
#include "scene/ResolveStyle.h"
#include "scene/SurfaceInput.h"

#include <deque>
#include <numeric>

namespace osgTessera {
namespace {

using namespace edit;
using surface::Detail;

/// With no camera to adapt to, the error is taken with the mesh this many pixels across.
constexpr float referencePixels = 1000;
constexpr double mostChosenTriangles = 2e6;
constexpr double mostTriangles = 1e8;

/// Nodes whose mesh bakes to the same result.
struct Job {
    MeshUse use;
    Detail detail;
    std::optional<Region> region;
};

class MeshBaker {
public:
    MeshBaker(Edit& edit, const Job& job)
        : _edit(edit), _job(job), _parts(edit.partsOf(job.use.mesh)), _detail(job.detail) {
        const scene::ImageSource::Warn fail = [](const std::string& message) {
            throw Error("{}", message.substr(0, message.rfind(';')));
        };
        for (const Part& part : _parts) {
            check(part);
            _inputs.push_back(scene::surfaceInputOf(*part.primitive, fail));
        }
        _region = edit.imported(job.use.mesh).drawnPartOf(job.region);
    }

    void run(const std::function<void(double)>& progress) {
        const std::shared_ptr<const surface::SurfaceMesh> surface = surface::buildSurface(_inputs);
        chooseLevel(*surface);
        const auto mask = _region ? surface::buildRegionMask(*surface, *_region) : nullptr;
        for (std::size_t i = 0; i < _parts.size(); ++i) {
            progress(0.2);
            _diced.push_back(_inputs[i].corners() == 0 ? surface::Diced()
                                                       : surface::dice(*surface, i, _inputs[i], _detail, mask.get()));
        }
        progress(0.4);
        _shapes = surface::placeSamples(*surface, _inputs, _diced, _detail, mask.get());

        Tree& primitives = _edit.primitivesToChange(_job.use);
        for (std::size_t target = 0; target < at(primitives[_parts.front().place], "targets").size(); ++target) {
            progress(0.6);
            bakeTarget(primitives, target);
        }
        for (std::size_t i = 0; i < _parts.size(); ++i) {
            progress(0.8);
            if (!_diced[i].samples.empty())
                naming(_parts[i].name, [&] { store(primitives, i); });
        }
    }

private:
    void check(const Part& part) const {
        const Tree& json = _edit.asset.get(Collection::Meshes, _job.use.mesh)["primitives"][part.place];
        if (const std::optional<std::string> unknown = unknownExtensionOf(json))
            throw Error("{}: cannot be baked, since {} may depend on its vertices", part.name, *unknown);
        if (const scene::TextureMap* map = part.primitive->heightMap()) {
            if (const std::string file = map->texture->outsideFile(); !file.empty())
                throw document::OutsideError(file);
        } else if (const int index = indexIn(at(json, "material"));
                   index >= 0 && part.primitive->geometry.vertices.uvs[0]) {
            const Tree& extensions = at(_edit.asset.get(Collection::Materials, index), "extensions");
            const bool namesMap =
                at(extensions, "KHR_materials_displacement", "displacementGeometryTexture").is_object() ||
                at(extensions, "ULTRA_material_displacement", "displacementTexture").is_object();
            if (namesMap && part.primitive->hasFaces())
                throw Error("{}: cannot be baked, since its height map or that map's UV set cannot be read", part.name);
        }
    }

    void chooseLevel(const surface::SurfaceMesh& surface) {
        double triangles = 0;
        for (const Part& part : _parts)
            triangles += static_cast<double>(part.primitive->triangleCount());
        if (_detail.level == 0) {
            const auto affordable = static_cast<int>(std::clamp(std::sqrt(mostChosenTriangles / triangles), 1.0, 64.0));
            _detail.level =
                static_cast<float>(std::min(surface::uniformLevelFor(surface, _detail, referencePixels), affordable));
        }
        if (const double total = triangles * _detail.level * _detail.level; total > mostTriangles)
            throw Error("meshes[{}]: level {} would give {:.0f} triangles, and baking stops at {:.0f}", _job.use.mesh,
                        _detail.level, total, mostTriangles);
    }

    /// A target's offsets lead to the surface of the fully morphed mesh, which has curves of its own.
    void bakeTarget(Tree& primitives, std::size_t target) {
        std::vector<surface::PrimitiveInput> morphed = _inputs;
        std::deque<std::vector<glm::vec3>> storage;
        const auto targetOf = [&](std::size_t i) -> Tree& {
            if (target >= at(primitives[_parts[i].place], "targets").size())
                throw Error("{}: has fewer morph targets than its mesh's first primitive", _parts[i].name);
            return primitives[_parts[i].place]["targets"][target];
        };
        for (std::size_t i = 0; i < _parts.size(); ++i) {
            for (auto [name, values] :
                 {std::pair("POSITION", &morphed[i].positions), std::pair("NORMAL", &morphed[i].normals)}) {
                if (!targetOf(i).contains(name) || values->empty())
                    continue;
                const std::vector<float> offsets = _edit.floatsOf(indexIn(targetOf(i)[name]));
                if (offsets.size() != 3 * values->size() ||
                    !std::ranges::all_of(offsets, [](float each) { return std::isfinite(each); }))
                    throw Error("{}: {} of morph target {} is not three numbers for each vertex", _parts[i].name, name,
                                target);
                std::vector<glm::vec3>& moved = storage.emplace_back(values->begin(), values->end());
                for (std::size_t v = 0; v < moved.size(); ++v)
                    moved[v] += glm::vec3(offsets[3 * v], offsets[3 * v + 1], offsets[3 * v + 2]);
                *values = moved;
            }
        }
        const std::shared_ptr<const surface::SurfaceMesh> surface = surface::buildSurface(morphed);
        const auto mask = _region ? surface::buildRegionMask(*surface, *_region) : nullptr;
        std::vector<surface::Shape> shapes = surface::placeSamples(*surface, morphed, _diced, _detail, mask.get());
        for (std::size_t i = 0; i < _parts.size(); ++i) {
            std::ranges::transform(shapes[i].positions, _shapes[i].positions, shapes[i].positions.begin(),
                                   std::minus());
            std::ranges::transform(shapes[i].normals, _shapes[i].normals, shapes[i].normals.begin(), std::minus());
            if (!_diced[i].samples.empty())
                AttributeBaker(_edit, _inputs[i], _diced[i]).bake(targetOf(i), placedBy(shapes[i]), true);
        }
    }

    static std::map<std::string, std::span<const glm::vec3>> placedBy(const surface::Shape& shape) {
        if (shape.normals.empty())
            return {{"POSITION", shape.positions}};
        return {{"POSITION", shape.positions}, {"NORMAL", shape.normals}};
    }

    void store(Tree& primitives, std::size_t i) {
        const surface::Diced& diced = _diced[i];
        std::ranges::replace(_shapes[i].normals, glm::vec3(0), glm::vec3(0, 1, 0));
        Tree baked = primitives[_parts[i].place];
        AttributeBaker(_edit, _inputs[i], diced).bake(baked["attributes"], placedBy(_shapes[i]), false);
        _edit.asset.eraseExtension(baked, "FB_ngon_encoding");

        mesh::EdgeTable outline(diced.outlinePairs.size() / 2);
        for (std::size_t pair = 0; pair < diced.outlinePairs.size(); pair += 2)
            outline.add(diced.outlinePairs[pair], diced.outlinePairs[pair + 1]);
        std::vector<std::uint32_t> themselves(diced.outlinePairs.empty() ? 0 : diced.samples.size());
        std::iota(themselves.begin(), themselves.end(), 0);
        const auto fill = [&](Tree& primitive, mesh::Indices quads, mesh::Indices triangles) {
            primitive = baked;
            _edit.setFaces(primitive, quads, triangles);
            _edit.setOutline(
                primitive,
                themselves.empty()
                    ? themselves
                    : mesh::pairsOn(outline, {quads.empty() ? triangles : mesh::halvesOf(quads)}, themselves));
        };
        fill(primitives[_parts[i].place], diced.quads, diced.triangles);
        if (!diced.quads.empty() && !diced.triangles.empty())
            fill(primitives.emplace_back(), {}, diced.triangles);
    }

    Edit& _edit;
    const Job& _job;
    std::vector<Part> _parts;
    Detail _detail;
    std::optional<Region> _region;
    std::vector<surface::PrimitiveInput> _inputs;
    std::vector<surface::Diced> _diced;
    std::vector<surface::Shape> _shapes;
};

std::vector<Job> planJobs(Edit& edit, const Nodes& nodes) {
    const std::vector<int> parents = parentsOf(edit.asset);
    std::vector<Job> jobs;
    for (const MeshUse& use : edit.meshesOf(nodes)) {
        if (std::ranges::none_of(edit.partsOf(use.mesh),
                                 [](const Part& part) { return part.primitive->triangleCount() > 0; }))
            continue;
        const auto first = static_cast<std::ptrdiff_t>(jobs.size());
        for (const int node : use.nodes) {
            Settings settings;
            for (int above = node; above >= 0; above = parents[above])
                settings = settings.over(settingsOf(edit.asset, above));
            std::optional<pipeline::Tessellation> wanted =
                scene::resolveTessellation(*edit.imported(use.mesh).mesh, settings);
            if (!wanted)
                continue;
            if (settings.has(Setting::Level))
                wanted->detail.level = static_cast<float>(settings.number(Setting::Level));
            const Job job{{use.mesh, {}}, wanted->detail, regionOf(edit.asset, node)};
            const auto same = std::find_if(jobs.begin() + first, jobs.end(), [&job](const Job& other) {
                return other.detail == job.detail && other.region == job.region;
            });
            (same == jobs.end() ? jobs.emplace_back(job) : *same).use.nodes.push_back(node);
        }
    }
    return jobs;
}

} // namespace

void bake(Model& model, const Nodes& nodes, const Task& task) {
    Edit edit(model, task, "Baking", true);
    const Nodes all = edit.subtrees(nodes);
    const std::vector<Job> jobs = planJobs(edit, all);
    Nodes baked;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        MeshBaker(edit, jobs[i]).run([&](double share) {
            edit.reporter.progress((static_cast<double>(i) + share) / static_cast<double>(jobs.size()));
        });
        baked.insert(baked.end(), jobs[i].use.nodes.begin(), jobs[i].use.nodes.end());
    }
    if (baked.empty())
        edit.reporter.warnings.add(
            "nodes: none is tessellated, so there is nothing to bake; set tessellation=uniform to bake any mesh");
    edit.changeMaterials(baked, [&edit](int, Tree& material) { edit.removeDisplacement(material); });

    const auto turnOff = [&edit](int node) {
        storeSettings(edit.asset, node, settingsOf(edit.asset, node).set("tessellation", "off"));
    };
    for (const int node : baked) {
        turnOff(node);
        storeRegion(edit.asset, node, {});
    }
    for (const int node : all) {
        if (!baked.empty() && settingsOf(edit.asset, node).has(Setting::Tessellation))
            turnOff(node);
    }
    if (!baked.empty())
        std::ranges::for_each(nodes, turnOff);
    edit.commit(model);
}

} // namespace osgTessera
