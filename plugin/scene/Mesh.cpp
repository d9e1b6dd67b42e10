#include "scene/Mesh.h"

#include "scene/SurfaceInput.h"

#include <algorithm>

namespace osgTessera::scene {

Mesh::Mesh(std::vector<Primitive> primitives, std::string outsideFile) : _outsideFile(std::move(outsideFile)) {
    setPrimitives(std::move(primitives));
}

void Mesh::setPrimitives(std::vector<Primitive> primitives) {
    _primitives = std::move(primitives);
    _hasQuadsOrHeights =
        std::ranges::any_of(_primitives, [](const Primitive& each) { return !each.quads.empty() || each.heightMap(); });
}

const OutlinedGeometry& Mesh::outlined(std::size_t primitive) const {
    std::call_once(_outlinedOnce, [this] {
        _outlined.clear();
        for (const Primitive& each : _primitives)
            _outlined.push_back(each.outlinePairs.empty() ? OutlinedGeometry() : buildOutlinedGeometry(each));
    });
    return _outlined[primitive];
}

const std::shared_ptr<const surface::SurfaceMesh>& Mesh::surface(const ImageSource::Warn& warn) const {
    std::call_once(_surfaceOnce, [&] {
        std::vector<surface::PrimitiveInput> inputs;
        inputs.reserve(_primitives.size());
        for (const Primitive& primitive : _primitives)
            inputs.push_back(surfaceInputOf(primitive, warn));
        _surface = surface::buildSurface(inputs);
    });
    return _surface;
}

void Mesh::forEachGLObject(const render::ObjectVisitor& visit, std::size_t primitive) const {
    _primitives[primitive].geometry.forEachGLObject(visit);
    _primitives[primitive].material->forEachTexture([&visit](const Texture& texture) {
        if (texture.resolved())
            visit(*texture.resolved());
    });
    if (!_outlined.empty())
        _outlined[primitive].geometry.forEachGLObject(visit);
}

} // namespace osgTessera::scene
