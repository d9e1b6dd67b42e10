#include "scene/Mesh.h"

#include "scene/BuildPatches.h"

#include <algorithm>

namespace osgTessera::scene {

Mesh::Mesh(std::vector<Primitive> primitives) : _primitives(std::move(primitives)) {}

bool Mesh::hasQuads() const {
    return std::ranges::any_of(_primitives, [](const Primitive& primitive) { return !primitive.quads.empty(); });
}

const OutlinedGeometry& Mesh::outlined(std::size_t primitive) const {
    std::call_once(_outlinedOnce, [this] {
        _outlined.clear();
        for (const Primitive& each : _primitives)
            _outlined.push_back(each.outlinePairs.empty() ? OutlinedGeometry() : buildOutlinedGeometry(each));
    });
    return _outlined[primitive];
}

const render::Patches& Mesh::patches(std::size_t primitive) const {
    std::call_once(_patchesOnce, [this] { _patches = buildPatches(_primitives); });
    return *_patches[primitive];
}

void Mesh::forEachGLObject(const render::ObjectVisitor& visit, std::size_t primitive) const {
    _primitives[primitive].geometry.forEachGLObject(visit);
    _primitives[primitive].material->forEachTexture([&visit](const Texture& texture) {
        if (texture.resolved())
            visit(*texture.resolved());
    });
    if (!_outlined.empty())
        _outlined[primitive].geometry.forEachGLObject(visit);
    if (!_patches.empty() && _patches[primitive])
        _patches[primitive]->forEachGLObject(visit);
}

} // namespace osgTessera::scene
