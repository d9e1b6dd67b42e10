#include "live/State.h"

#include "edit/StoredSettings.h"
#include "scene/Query.h"
#include "surface/RegionTriangles.h"

#include <osgTessera/Tessellation.h>

#include <glm/gtc/type_ptr.hpp>
#include <osg/LOD>

namespace osgTessera {
namespace {

std::pair<std::uint32_t, std::uint32_t> nearestSide(const scene::Primitive& primitive, const scene::RayHit& hit) {
    const std::vector<std::uint32_t> at = scene::cornersOf(primitive, hit.face);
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
        const auto* levels = dynamic_cast<const osg::LOD*>(transform.getParent(0));
        if (transform.getNodeMask() == 0 || (levels && levels->getChild(0) != &transform))
            return;
        start = start * transform.getInverseMatrix();
        end = end * transform.getInverseMatrix();
        _state->forEachDrawable(index, [&](const scene::PrimitiveDrawable& drawable, std::size_t place) {
            if (drawable.getNodeMask() == 0)
                return;
            const surface::Ray ray{glm::make_vec3(start.ptr()), glm::make_vec3((end - start).ptr())};
            const bool showsBack = drawable.primitive().material->parameters().factors.isDoubleSided;
            for (const scene::RayHit& hit : scene::intersect(drawable, ray)) {
                if (hit.share > limit || (!showsBack && dot(hit.normal, ray.step) > 0))
                    continue;
                const auto [a, b] = nearestSide(drawable.primitive(), hit);
                limit = hit.share;
                nearest = {{index, static_cast<int>(place), a, b}, hit.face, from + (to - from) * limit};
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
        const auto& rest = drawable.mesh()->surface(scene::logWarning);
        const surface::SurfaceMesh& surface = *(drawable.pose() ? drawable.pose()->posed(rest) : rest);
        const double level = std::sqrt(mostTriangles / static_cast<double>(drawable.primitive().triangleCount()));
        const surface::Detail detail =
            drawable.tessellation() ? drawable.tessellation()->detail : surface::Detail{.level = 1};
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
