#pragma once

#include "render/Style.h"
#include "surface/Plan.h"

#include <osg/StateSet>

namespace osgTessera::pipeline {

/// In the order of the setting's values.
enum class Pipeline : std::uint8_t { Auto, Patches, Compute, Mesh };

/// A node's settings, as far as they bear on tessellation.
struct Tessellation {
    surface::Detail detail;
    Pipeline pipeline = Pipeline::Auto;
    render::View view = render::View::Shaded;
    bool isFrozen = false;
    double budget = 0; ///< bytes

    bool operator==(const Tessellation&) const = default;
};

/// One primitive to draw.
struct Request {
    std::shared_ptr<const surface::SurfaceMesh> surface;
    std::shared_ptr<const surface::RegionMask> region;
    std::size_t primitive = 0;
    const void* group = nullptr; ///< the same for the primitives of one node; only compared
    Tessellation settings;
};

/// What was drawn.
struct Drawn {
    std::shared_ptr<const surface::Plan> plan; ///< null if nothing could be
    Pipeline pipeline = Pipeline::Auto;
    std::size_t newlyRefined = 0; ///< the meshlets that this draw refined into buffers
};

} // namespace osgTessera::pipeline
