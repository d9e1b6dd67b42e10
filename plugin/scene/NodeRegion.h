#pragma once

#include "scene/Shared.h"
#include "surface/RegionMask.h"

#include <mutex>

namespace osgTessera::scene {

/// The faces that one node limits tessellation to. Its drawables share it.
class NodeRegion : public Shared<NodeRegion> {
public:
    static constexpr const char* typeName = "NodeRegion";
    NodeRegion() = default;

    explicit NodeRegion(Region faces) : _faces(std::move(faces)) {}

    const Region& faces() const { return _faces; }

    /// Built on first need. Every call must be given the same surface.
    const std::shared_ptr<const surface::RegionMask>& mask(const surface::SurfaceMesh& surface) const {
        std::call_once(_once, [&] { _mask = surface::buildRegionMask(surface, _faces); });
        return _mask;
    }

private:
    friend Serializer;

    Region _faces;
    mutable std::once_flag _once;
    mutable std::shared_ptr<const surface::RegionMask> _mask;
};

} // namespace osgTessera::scene
