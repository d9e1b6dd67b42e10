#include "scene/Mesh.h"

#include "scene/SurfaceInput.h"
#include "surface/MeasureMeshlets.h"

#include <algorithm>

namespace osgTessera::scene {

Mesh::Mesh(std::vector<Primitive> primitives, std::string outsideFile) : _outsideFile(std::move(outsideFile)) {
    setPrimitives(std::move(primitives));
}

void Mesh::setPrimitives(std::vector<Primitive> primitives) {
    _primitives = std::move(primitives);
    _hasQuadsOrHeights =
        std::ranges::any_of(_primitives, [](const Primitive& each) { return !each.quads.empty() || each.heightMap(); });
    _hasVariants = std::ranges::any_of(_primitives, [](const Primitive& each) { return !each.variants.empty(); });
}

std::size_t Mesh::morphTargetCount() const {
    for (const Primitive& primitive : _primitives) {
        if (const auto& deformation = primitive.geometry.vertices.deformation;
            deformation && deformation->targetParts > 0)
            return deformation->targetBoxes.size();
    }
    return 0;
}

const Mesh& Mesh::variant(std::string_view name) const {
    const auto materialOf = [name](const Primitive& primitive) {
        const auto found =
            std::ranges::find(primitive.variants, name, [](const auto& each) { return std::string_view(each.first); });
        return found == primitive.variants.end() ? primitive.material.get() : found->second.get();
    };
    if (name.empty() || !_hasVariants)
        return *this;
    const std::scoped_lock lock(_variantsMutex);
    const auto [entry, isNew] = _variants.try_emplace(std::string(name));
    if (isNew &&
        std::ranges::any_of(_primitives, [&](const Primitive& each) { return materialOf(each) != each.material; })) {
        std::vector<Primitive> primitives = _primitives;
        for (Primitive& primitive : primitives)
            primitive.material = materialOf(primitive);
        const osg::ref_ptr<Mesh> mesh = new Mesh(std::move(primitives), _outsideFile);
        mesh->_variantName = name;
        entry->second = mesh;
    }
    return entry->second ? *entry->second : *this;
}

const OutlinedGeometry& Mesh::outlined(std::size_t primitive) const {
    std::call_once(_outlinedOnce, [this] {
        _outlined.clear();
        for (const Primitive& each : _primitives)
            _outlined.push_back(each.isOutlined() ? buildOutlinedGeometry(each) : OutlinedGeometry());
    });
    return _outlined[primitive];
}

const Grain& Mesh::grain(std::size_t primitive) const {
    std::call_once(_grainsOnce, [this] {
        _grains.clear();
        for (const Primitive& each : _primitives)
            _grains.push_back(Grain::of(each.geometry));
    });
    return _grains[primitive];
}

const std::shared_ptr<const surface::SurfaceMesh>& Mesh::surface(const ImageSource::Warn& warn) const {
    std::call_once(_surfaceOnce, [&] {
        std::vector<surface::PrimitiveInput> inputs;
        inputs.reserve(_primitives.size());
        for (const Primitive& primitive : _primitives)
            inputs.push_back(surfaceInputOf(primitive, warn));
        _surface = surface::buildSurface(inputs);
        _hasSurface = true;
    });
    return _surface;
}

void Mesh::followHeights(const image::HeightMap& map, const image::Rectangle& area) const {
    if (_surface)
        surface::followHeights(const_cast<surface::SurfaceMesh&>(*_surface), map, area);
}

void Mesh::forEachGLObject(const render::ObjectVisitor& visit, std::size_t primitive) const {
    _primitives[primitive].geometry.forEachGLObject(visit);
    _primitives[primitive].material->forEachTexture([&visit](const Texture& texture) {
        if (texture.resolved())
            visit(*texture.resolved());
    });
    if (!_outlined.empty())
        _outlined[primitive].geometry.forEachGLObject(visit);
    const std::scoped_lock lock(_variantsMutex);
    for (const auto& [name, mesh] : _variants) {
        if (mesh)
            mesh->forEachGLObject(visit, primitive);
    }
}

} // namespace osgTessera::scene
