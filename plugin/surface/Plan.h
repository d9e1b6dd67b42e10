#pragma once

#include "surface/RegionMask.h"
#include "surface/Viewpoint.h"

#include <map>

namespace osgTessera::surface {

/// Of the compute pipeline. Pass 0 opens faces, and each later one but the last adds four bits to a key of 64.
inline constexpr int highestPass = 17;

/// How finely faces are divided. One of `level` and `pixelError` is zero.
struct Detail {
    float level = 0;
    float pixelError = 0;
    float curvature = 0;
    float displacementScale = 0;

    auto operator<=>(const Detail&) const = default;
};

/// One primitive's share of a plan.
struct Part {
    bool cullsBackFaces = false;
    std::vector<std::uint32_t> plain;   ///< meshlets in sight whose faces all stay whole
    std::vector<std::uint32_t> refined; ///< the others in sight
    std::vector<std::uint8_t> levels;   ///< for each of those, the most that a whole face can need

    // Room for the refined geometry, where it is stored.
    std::size_t vertices = 0;
    std::size_t triangles = 0;

    /// Live heights are stored in pieces, by the run of meshlets that each is from, so that a write refines only some.
    std::map<std::size_t, Part> pieces;
    std::uint64_t heightsRevision = 0; ///< of a piece: its meshlets' latest
};

struct PlanRequest {
    std::shared_ptr<const SurfaceMesh> surface;
    std::shared_ptr<const RegionMask> region; ///< null for all faces
    Detail detail;
    Viewpoint viewpoint;
    mat4 planes{};
    std::vector<bool> cullsBackFaces; ///< for each primitive
    bool isStored = false;            ///< refined geometry goes to buffers, and tiles can be split
    bool isForHost = false;           ///< all faces are to be stored, and read back

    /// Every face gets the same grid, so the stored geometry serves any view.
    bool isFixed() const { return isStored && detail.level > 0 && !region && !isForHost && !surface->hasLiveHeights; }
};

/// What to draw of one node's mesh, and how, for as long as the camera stays near its viewpoint.
struct Plan {
    PlanRequest request;
    std::uint64_t revision = 0; ///< the surface's, when it was made
    std::uint64_t heightsRevision = 0;
    Rule rule{};
    int lastPass = 0; ///< of the compute pipeline
    std::vector<Part> parts;

    std::span<const std::uint8_t> regionOf(std::size_t primitive) const {
        return request.region ? std::span(request.region->flags[primitive]) : std::span<const std::uint8_t>();
    }
};

/// Culls the meshlets, sorts them into plain and refined, and works out the room that the refined ones need.
/// `earlier` had the same request, but older heights; it saves the work for the pieces that they leave alone.
Plan makePlan(PlanRequest request, const Plan* earlier = nullptr);

/// The triangles that drawing a part yields, found by following the GPU's rule. `usesTessellator`: the hardware's
/// pattern divides the faces. The time taken grows with the number of faces and tiles.
std::size_t countTriangles(const Plan& plan, std::size_t primitive, bool usesTessellator);

} // namespace osgTessera::surface
