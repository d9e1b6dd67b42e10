#pragma once

#include "scene/OutlinedGeometry.h"
#include "scene/Primitive.h"
#include "scene/VertexShading.h"
#include "surface/SurfaceMesh.h"

#include <memory>

namespace osgTessera::scene {

/// Primitives that nodes share. They never change; what is derived from them is built on first need, by any thread.
class Mesh : public Shared<Mesh> {
public:
    static constexpr const char* typeName = "Mesh";
    Mesh() = default;

    explicit Mesh(std::vector<Primitive> primitives, std::string outsideFile = {});

    /// A file outside the model's folder that its data may have come from, and that is not to be copied unasked.
    const std::string& outsideFile() const { return _outsideFile; }

    std::span<const Primitive> primitives() const { return _primitives; }
    /// Whether `tessellation=auto` tessellates it.
    bool hasQuadsOrHeights() const { return _hasQuadsOrHeights; }

    /// Of the first primitive that has any; all others that do have as many.
    std::size_t morphTargetCount() const;

    /// The same arrays with the materials of that variant; itself, if no primitive has one.
    const Mesh& variant(std::string_view name) const;

    /// For a primitive that is outlined.
    const OutlinedGeometry& outlined(std::size_t primitive) const;

    const Grain& grain(std::size_t primitive) const;

    const std::shared_ptr<const surface::SurfaceMesh>& surface(const ImageSource::Warn& warn) const;
    bool hasSurface() const { return _hasSurface; }

    /// For a mesh with live heights, which one host owns, between frames.
    void followHeights(const image::HeightMap& map, const image::Rectangle& area) const;

    /// Visits all that may hold GL objects for a primitive, including what its present settings do not draw.
    void forEachGLObject(const render::ObjectVisitor& visit, std::size_t primitive) const;

private:
    friend Serializer;

    void setPrimitives(std::vector<Primitive> primitives);

    std::vector<Primitive> _primitives;
    std::string _outsideFile;
    std::string _variantName; ///< empty unless variant() made it
    bool _hasQuadsOrHeights = false;
    bool _hasVariants = false;
    mutable std::once_flag _outlinedOnce;
    mutable std::vector<OutlinedGeometry> _outlined;
    mutable std::once_flag _grainsOnce;
    mutable std::vector<Grain> _grains;
    mutable std::mutex _variantsMutex;
    mutable std::map<std::string, osg::ref_ptr<const Mesh>> _variants; ///< null for one that changes nothing
    mutable std::once_flag _surfaceOnce;
    mutable std::atomic<bool> _hasSurface = false;
    mutable std::shared_ptr<const surface::SurfaceMesh> _surface;
};

} // namespace osgTessera::scene
