#pragma once

#include "render/Patches.h"
#include "scene/OutlinedGeometry.h"
#include "scene/Primitive.h"

#include <memory>

namespace osgTessera::scene {

/// Primitives that nodes share. They never change; what is derived from them is built on first need, by any thread.
class Mesh : public osg::Referenced {
public:
    explicit Mesh(std::vector<Primitive> primitives);

    std::span<const Primitive> primitives() const { return _primitives; }
    bool hasQuads() const;

    /// For a primitive with outline pairs.
    const OutlinedGeometry& outlined(std::size_t primitive) const;

    /// For a primitive with faces. Edges match across primitives, so all are built together.
    const render::Patches& patches(std::size_t primitive) const;

    /// Visits all that may hold GL objects for a primitive, including what its present settings do not draw.
    void forEachGLObject(const render::ObjectVisitor& visit, std::size_t primitive) const;

private:
    std::vector<Primitive> _primitives;
    mutable std::once_flag _outlinedOnce;
    mutable std::vector<OutlinedGeometry> _outlined;
    mutable std::once_flag _patchesOnce;
    mutable std::vector<std::unique_ptr<render::Patches>> _patches;
};

} // namespace osgTessera::scene
