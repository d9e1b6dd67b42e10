#include "live/State.h"

#include "edit/StoredSettings.h"
#include "surface/Intersect.h"

#include <osgTessera/Tessellation.h>

#include <glm/gtc/type_ptr.hpp>

namespace osgTessera {
namespace {

using surface::Ray;
using surface::RayHit;

/// A primitive's quads, or else its triangles.
struct Faces {
    explicit Faces(const scene::Primitive& primitive)
        : indices(primitive.quads.empty() ? primitive.triangles() : primitive.quads),
          corners(primitive.quads.empty() ? 3 : 4) {}

    std::size_t count() const { return indices.size() / corners; }
    mesh::Indices of(std::size_t face) const { return mesh::Indices(indices).subspan(face * corners, corners); }

    std::vector<std::uint32_t> indices;
    std::size_t corners;
};

std::optional<RayHit> intersectWhole(const scene::Primitive& primitive, Ray ray) {
    const Faces faces(primitive);
    const mesh::Positions positions = primitive.positions();
    std::optional<RayHit> nearest;
    for (std::uint32_t face = 0; face < faces.count(); ++face) {
        const mesh::Indices at = faces.of(face);
        for (int last = 2; last < static_cast<int>(at.size()); ++last) {
            if (const auto hit =
                    surface::intersectTriangle(ray, positions[at[0]], positions[at[last - 1]], positions[at[last]])) {
                nearest = {ray.limit = hit->x, face, {1 - hit->y - hit->z, 0, 0, 0}};
                nearest->weights[last - 1] = static_cast<float>(hit->y);
                nearest->weights[last] = static_cast<float>(hit->z);
            }
        }
    }
    return nearest;
}

std::optional<RayHit> intersect(const scene::PrimitiveDrawable& drawable, Ray ray) {
    const osg::BoundingBox& box = drawable.getBoundingBox();
    if (!drawable.primitive().hasFaces() ||
        !surface::meetsBox(ray, {glm::make_vec3(box._min.ptr()), glm::make_vec3(box._max.ptr())}))
        return {};
    ray.meetsBackFaces = drawable.primitive().material->parameters().factors.isDoubleSided;
    const pipeline::Request* request = drawable.tessellation();
    if (!request)
        return intersectWhole(drawable.primitive(), ray);
    return surface::intersect(*request->surface, request->primitive, request->settings.detail,
                              drawable.region() ? drawable.region()->mask(*request->surface).get() : nullptr, ray);
}

std::pair<std::uint32_t, std::uint32_t> nearestSide(const scene::Primitive& primitive, const RayHit& hit) {
    const Faces faces(primitive);
    const mesh::Indices at = faces.of(hit.face);
    const auto corner = [&](std::size_t i) { return primitive.positions()[at[i % at.size()]]; };
    glm::vec3 point(0);
    for (std::size_t i = 0; i < at.size(); ++i)
        point += corner(i) * hit.weights[static_cast<int>(i)];
    std::size_t nearest = 0;
    float least = FLT_MAX;
    for (std::size_t i = 0; i < at.size(); ++i) {
        const float away = length(cross(point - corner(i), normalize(corner(i + 1) - corner(i))));
        nearest = away < least ? i : nearest;
        least = std::min(least, away);
    }
    return {at[nearest], at[(nearest + 1) % at.size()]};
}

} // namespace

std::optional<Hit> LiveScene::pick(const osg::Vec3d& from, const osg::Vec3d& to) const {
    std::optional<Hit> nearest;
    double limit = 1;
    const std::function<void(int, osg::Vec3d, osg::Vec3d)> visit = [&](int index, osg::Vec3d start, osg::Vec3d end) {
        const osg::MatrixTransform& transform = *node(index);
        if (transform.getNodeMask() == 0)
            return;
        start = start * transform.getInverseMatrix();
        end = end * transform.getInverseMatrix();
        _state->forEachDrawable(index, [&](const scene::PrimitiveDrawable& drawable, std::size_t place) {
            if (const auto hit =
                    intersect(drawable, {glm::make_vec3(start.ptr()), glm::make_vec3((end - start).ptr()), limit})) {
                const auto [a, b] = nearestSide(drawable.primitive(), *hit);
                limit = hit->distance;
                nearest = {{index, static_cast<int>(place), a, b}, hit->face, from + (to - from) * limit};
            }
        });
        for (const int child : facts(index).children)
            visit(child, start, end);
    };
    for (const int top : topNodes())
        visit(top, from * root().getInverseMatrix(), to * root().getInverseMatrix());
    return nearest;
}

Region LiveScene::withMeshlet(const std::optional<Region>& region, const Hit& hit, bool isMarked) const {
    Region result = region.value_or(Region());
    _state->forEachDrawable(hit.edge.node, [&](const scene::PrimitiveDrawable& drawable, std::size_t place) {
        const scene::Primitive& primitive = drawable.primitive();
        const std::size_t count = primitive.quads.empty() ? primitive.triangleCount() : primitive.quads.size() / 4;
        result.resize(std::max(result.size(), place + 1));
        if (!region && !isMarked)
            result[place] = {{0, static_cast<std::uint32_t>(count)}};
        if (place != static_cast<std::size_t>(hit.edge.primitive))
            return;
        std::vector<bool> marks = edit::marksOf(result[place], count);
        for (const std::uint32_t face : meshletFaces(drawable, hit.face))
            marks[face] = isMarked;
        result[place] = edit::runsOf(marks);
    });
    return result;
}

osg::ref_ptr<osg::Geometry> LiveScene::regionGeometry(int node) const {
    constexpr double mostTriangles = 200'000;
    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array;
    _state->forEachDrawable(node, [&points](const scene::PrimitiveDrawable& drawable, std::size_t) {
        if (!drawable.region() || !drawable.primitive().hasFaces())
            return;
        const surface::SurfaceMesh& surface = *drawable.mesh()->surface(scene::logWarning);
        const double level = std::sqrt(mostTriangles / static_cast<double>(drawable.primitive().triangleCount()));
        const surface::Detail detail =
            drawable.tessellation() ? drawable.tessellation()->settings.detail : surface::Detail{.level = 1};
        for (const glm::vec3& point :
             trianglesOfRegion(surface, drawable.primitiveIndex(), detail, *drawable.region()->mask(surface),
                               static_cast<int>(std::clamp(level, 1.0, 64.0))))
            points->push_back({point.x, point.y, point.z});
    });
    if (points->empty())
        return nullptr;
    osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setUseVertexBufferObjects(true);
    geometry->setVertexArray(points.get());
    geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(points->size())));
    return geometry;
}

} // namespace osgTessera
