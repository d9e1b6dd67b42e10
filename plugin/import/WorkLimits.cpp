#include "import/WorkLimits.h"

#include "scene/ResolveStyle.h"

namespace osgTessera::import {
namespace {

using document::Collection;

constexpr std::uint64_t mostIndicesDrawn = 6'000'000'000;
constexpr std::uint64_t indicesOfATessellatedDraw = 30'000; ///< that take as long as its set-up
constexpr std::uint64_t indicesThatTheBudgetAllows = 60'000'000;

} // namespace

WorkLimits::WorkLimits(ArrayImporter& arrays, const Settings& hostSettings)
    : _arrays(arrays), _isHostsChoice(hostSettings.has(Setting::Tessellation)),
      _isCharged(arrays.source().all(Collection::Meshes).size()) {}

void WorkLimits::checkCount(std::size_t drawables, std::size_t nodes) const {
    const std::size_t limit = 250'000 + 32 * (nodes + _arrays.source().all(Collection::Accessors).size());
    if (drawables > limit)
        throw document::Error("nodes: they use primitives {} times, and a file of this size may {} times", drawables,
                              limit);
}

void WorkLimits::chargeTables(const ImportedMesh& mesh, const Settings& effective, bool hasPose, bool hasRegion) {
    if (_isHostsChoice || !scene::resolveTessellation(*mesh.mesh, effective))
        return;
    // A node has its own posed copy of the tables, and its own flags for a region.
    for (std::size_t i = 0; (hasPose || hasRegion) && i < mesh.mesh->primitives().size(); ++i) {
        const scene::Primitive& primitive = mesh.mesh->primitives()[i];
        _arrays.charge(Collection::Meshes, mesh.index, primitive.elements().getNumIndices(), hasPose ? 16 : 4);
    }

    // Each mesh has tables of its own, even where meshes share their accessors.
    if (_isCharged[mesh.index].test_and_set())
        return;
    std::set<const void*> vertexSets;
    for (const scene::Primitive& primitive : mesh.mesh->primitives()) {
        _arrays.charge(Collection::Meshes, mesh.index, primitive.elements().getNumIndices(), 32);
        const bool isNew = vertexSets.insert(primitive.positions().data()).second;
        _arrays.charge(Collection::Meshes, mesh.index, primitive.positions().size(),
                       (isNew ? 32 : 0) + (primitive.heightMap() ? 8 : 0));
    }
}

void WorkLimits::chargeDrawing(const scene::PrimitiveDrawable& drawable) {
    std::uint64_t indices = drawable.primitive().elements().getNumIndices();
    if (const pipeline::Tessellation* tessellation = drawable.tessellation(); tessellation && !_isHostsChoice) {
        const auto level = static_cast<std::uint64_t>(std::max(tessellation->detail.level, 1.0f));
        indices = std::max(indices,
                           std::clamp(indices * level * level, indicesOfATessellatedDraw, indicesThatTheBudgetAllows));
    }
    if ((_indicesDrawn += drawable.copyCount() * indices) > mostIndicesDrawn)
        throw document::Error("nodes: with their instances and settings, they draw more than {} triangles",
                              mostIndicesDrawn / 3);
}

} // namespace osgTessera::import
