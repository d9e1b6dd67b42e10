#include <osgTessera/Authoring.h>

#include "edit/Edit.h"
#include "edit/StoredSettings.h"
#include "mesh/Creases.h"
#include "mesh/EqualVertices.h"
#include "mesh/PairTriangles.h"
#include "mesh/Quads.h"
#include "mesh/Weld.h"

namespace osgTessera {
namespace {

using namespace edit;
using Indices = std::vector<std::uint32_t>;

/// For each vertex, the first one that has all the same attributes, morph targets included.
Indices firstEqualVertices(Edit& edit, const Tree& primitive, std::size_t count) {
    std::vector<std::vector<float>> all;
    const auto read = [&](const Tree& attributes) {
        for (const auto& attribute : attributes.items()) {
            std::vector<float>& values = all.emplace_back(edit.floatsOf(indexIn(attribute.value())));
            if (values.empty() || values.size() % count != 0)
                throw Error("{} does not have an element for each vertex", attribute.key());
            // Normals that were worked out for each triangle of a flat face differ by rounding. Adding 0 mends -0.
            const bool isDirection = attribute.key() == "NORMAL" || attribute.key() == "TANGENT";
            for (float& value : values)
                value = (isDirection ? std::round(value * 1024) : value) + 0.0f;
        }
    };
    read(at(primitive, "attributes"));
    std::ranges::for_each(document::itemsIn(at(primitive, "targets")), read);
    return mesh::firstEqualVertices(std::vector<std::span<const float>>(all.begin(), all.end()), count);
}

/// One primitive, as two.
struct Pairing {
    int place = 0;
    Indices partners;
    Indices quads;
    Indices rest;
    Indices quadOutline;
    Indices restOutline;
};

Pairing pair(Edit& edit, const Part& part, const Tree& json) {
    const scene::Primitive& primitive = *part.primitive;
    const mesh::Positions positions = primitive.positions();
    const Indices given = primitive.triangles();
    const Indices equal = firstEqualVertices(edit, json, positions.size());
    Indices triangles(given.size());
    std::ranges::transform(given, triangles.begin(), [&equal](std::uint32_t index) { return equal[index]; });

    const Indices welded = primitive.outlinePairs.empty() ? equal : mesh::weld(positions);
    mesh::EdgeTable outline(primitive.outlinePairs.size() / 2);
    for (std::size_t i = 0; i < primitive.outlinePairs.size(); i += 2)
        outline.add(welded[primitive.outlinePairs[i]], welded[primitive.outlinePairs[i + 1]]);
    const auto isOutlined = [&](std::uint32_t a, std::uint32_t b) {
        return !outline.edges().empty() && outline.find(welded[a], welded[b]) != mesh::noIndex;
    };

    Pairing result;
    result.place = part.place;
    result.partners = at(json, "extensions").contains("FB_ngon_encoding")
                          ? mesh::pairPolygons(given, triangles, positions)
                          : mesh::pairTriangles(triangles, positions, isOutlined);
    for (std::size_t triangle = 0; triangle < result.partners.size(); ++triangle) {
        const std::size_t partner = result.partners[triangle];
        std::array<std::uint32_t, 6> both{};
        if (partner == mesh::noIndex) {
            std::copy_n(&given[3 * triangle], 3, std::back_inserter(result.rest));
        } else if (partner > triangle) {
            std::copy_n(&triangles[3 * partner], 3, std::copy_n(&triangles[3 * triangle], 3, both.begin()));
            std::ranges::copy(mesh::quadOf(both, positions).value(), std::back_inserter(result.quads));
        }
    }
    if (!outline.edges().empty()) {
        result.quadOutline = mesh::pairsOn(outline, {mesh::halvesOf(result.quads)}, welded);
        result.restOutline = mesh::pairsOn(outline, {result.rest}, welded);
    }
    return result;
}

/// Faces have new numbers. A quad is marked if either of its halves was.
void renumberRegion(Region& region, const Pairing& pairing, std::size_t sibling) {
    region.resize(std::max(region.size(), sibling + (pairing.rest.empty() ? 0 : 1)));
    const std::vector<bool> was = marksOf(region[pairing.place], pairing.partners.size());
    std::vector<bool> quads;
    std::vector<bool> rest;
    for (std::size_t triangle = 0; triangle < was.size(); ++triangle) {
        if (const std::size_t partner = pairing.partners[triangle]; partner == mesh::noIndex)
            rest.push_back(was[triangle]);
        else if (partner > triangle)
            quads.push_back(was[triangle] || was[partner]);
    }
    region[pairing.place] = runsOf(quads);
    if (!pairing.rest.empty())
        region[sibling] = runsOf(rest);
}

/// Polygons that had a quad between them can now lie side by side with the same first index, and so read as one.
void keepPolygonsApart(Pairing& pairing) {
    bool followsQuad = false;
    for (auto next = pairing.rest.begin(); const std::uint32_t partner : pairing.partners) {
        if (partner == mesh::noIndex && followsQuad && next != pairing.rest.begin() && *next == *(next - 3))
            std::rotate(next, next + 1, next + 3);
        followsQuad = partner != mesh::noIndex;
        next += followsQuad ? 0 : 3;
    }
}

void store(Edit& edit, const MeshUse& use, std::vector<Pairing>& pairings) {
    Tree& primitives = edit.primitivesToChange(use);
    for (Pairing& pairing : pairings) {
        for (const int node : use.nodes) {
            if (std::optional<Region> region = regionOf(edit.asset, node)) {
                renumberRegion(*region, pairing, primitives.size());
                storeRegion(edit.asset, node, region);
            }
        }
        edit.decompress(primitives[pairing.place]);
        if (!pairing.rest.empty()) {
            Tree& sibling = primitives.emplace_back(Tree(primitives[pairing.place]));
            if (at(sibling, "extensions").contains("FB_ngon_encoding"))
                keepPolygonsApart(pairing);
            edit.setFaces(sibling, {}, pairing.rest);
            edit.setOutline(sibling, pairing.restOutline);
        }
        Tree& primitive = primitives[pairing.place];
        edit.setFaces(primitive, pairing.quads, {});
        edit.setOutline(primitive, pairing.quadOutline);
        edit.asset.eraseExtension(primitive, "FB_ngon_encoding");
    }
}

} // namespace

void makeQuads(Model& model, const Nodes& nodes, const Task& task) {
    Edit edit(model, task, "Finding quads");
    const std::vector<MeshUse> uses = edit.meshesOf(edit.subtrees(nodes));
    for (std::size_t i = 0; i < uses.size(); ++i) {
        std::vector<Pairing> pairings;
        for (const Part& part : edit.partsOf(uses[i].mesh)) {
            edit.reporter.progress(i, uses.size());
            const Tree& json = edit.asset.get(Collection::Meshes, uses[i].mesh)["primitives"][part.place];
            if (!part.primitive->hasFaces() || !part.primitive->quads.empty())
                continue;
            if (const std::optional<std::string> unknown = unknownExtensionOf(json))
                edit.reporter.warnings.add("{}: keeps its triangles, since {} may depend on their order", part.name,
                                           *unknown);
            else if (Pairing pairing = naming(part.name, [&] { return pair(edit, part, json); });
                     !pairing.quads.empty())
                pairings.push_back(std::move(pairing));
        }
        if (!pairings.empty())
            store(edit, uses[i], pairings);
    }
    edit.commit(model);
}

} // namespace osgTessera
