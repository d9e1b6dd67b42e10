#include "scene/Intersectors.h"

#include "scene/Query.h"

#include <glm/gtc/type_ptr.hpp>
#include <osgUtil/LineSegmentIntersector>
#include <osgUtil/PlaneIntersector>
#include <osgUtil/PolytopeIntersector>
#include <osgUtil/RayIntersector>

namespace osgTessera::scene {
namespace {

glm::dvec3 toGlm(const osg::Vec3d& point) {
    return glm::make_vec3(point.ptr());
}

osg::Vec3d osgPoint(const glm::dvec3& point) {
    return {point.x, point.y, point.z};
}

/// OSG numbers triangles, and a quad is two of them: (a, b, c) and (d, a, c).
struct FileTriangle {
    FileTriangle(const Primitive& primitive, std::uint32_t face, const glm::vec4& weights) : index(face) {
        const std::vector<std::uint32_t> at = cornersOf(primitive, face);
        const double u = weights.y + weights.z;
        const double v = weights.z + weights.w;
        vertices = at.size() == 3 || u >= v ? std::vector{at[0], at[1], at[2]} : std::vector{at[3], at[0], at[2]};
        ratios = at.size() == 3 ? std::vector<double>{weights.x, weights.y, weights.z}
                 : u >= v       ? std::vector{1 - u, u - v, v}
                                : std::vector{v - u, 1 - v, u};
        index = at.size() == 3 ? face : 2 * face + (u >= v ? 0 : 1);
    }

    unsigned index;
    std::vector<unsigned> vertices;
    std::vector<double> ratios;
};

/// `measure` sets a hit's distance, given its share of the ray's step.
template <typename Intersector, typename Measure>
void answerAlong(const surface::Ray& ray, PrimitiveDrawable& drawable, osgUtil::IntersectionVisitor& visitor,
                 Intersector& intersector, const Measure& measure) {
    for (const RayHit& found : intersect(drawable, ray)) {
        FileTriangle triangle(drawable.primitive(), found.face, found.weights);
        typename Intersector::Intersection hit;
        measure(hit, found.share);
        hit.nodePath = visitor.getNodePath();
        hit.drawable = &drawable;
        hit.matrix = visitor.getModelMatrix();
        hit.localIntersectionPoint = osgPoint(ray.start + ray.step * found.share);
        hit.localIntersectionNormal = osgPoint(found.normal);
        hit.indexList = std::move(triangle.vertices);
        hit.ratioList = std::move(triangle.ratios);
        hit.primitiveIndex = triangle.index;
        intersector.insertIntersection(hit);
        if (intersector.getIntersectionLimit() != osgUtil::Intersector::NO_LIMIT)
            return;
    }
}

void answer(PrimitiveDrawable& drawable, osgUtil::IntersectionVisitor& visitor, osgUtil::LineSegmentIntersector& line) {
    answerAlong({toGlm(line.getStart()), toGlm(line.getEnd() - line.getStart())}, drawable, visitor, line,
                [](auto& hit, double share) { hit.ratio = share; });
}

void answer(PrimitiveDrawable& drawable, osgUtil::IntersectionVisitor& visitor, osgUtil::RayIntersector& ray) {
    const osg::BoundingSphere& bounds = drawable.getBound();
    const double reach = (ray.getStart() - bounds.center()).length() + 2 * bounds.radius();
    answerAlong({toGlm(ray.getStart()), reach * normalize(toGlm(ray.getDirection()))}, drawable, visitor, ray,
                [reach](auto& hit, double share) { hit.distance = share * reach; });
}

surface::Volume volumeOf(std::span<const osg::Plane> planes) {
    surface::Volume volume;
    for (std::size_t i = 0; i < std::min(volume.planes.size(), planes.size()); ++i)
        volume.planes[i] = glm::make_vec4(planes[i].ptr()) / planes[i].getNormal().length();
    return volume;
}

osg::ref_ptr<osg::Geometry> geometryOf(osg::Vec3Array* corners) {
    osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setVertexArray(corners);
    geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners->size())));
    return geometry;
}

/// OSG's own code cuts the small triangles along the plane, and joins the pieces.
void answer(PrimitiveDrawable& drawable, osgUtil::IntersectionVisitor& visitor,
            osgUtil::PlaneIntersector& intersector) {
    struct Access : osgUtil::PlaneIntersector {
        static std::vector<osg::Plane> planesOf(PlaneIntersector& of) {
            std::vector planes(2, of.*&Access::_plane);
            planes.back().flip();
            std::ranges::copy((of.*&Access::_polytope).getPlaneList(), std::back_inserter(planes));
            return planes;
        }
    };
    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array;
    forEachTriangleNear(drawable, volumeOf(Access::planesOf(intersector)), surface::Effort::ofVolume(),
                        [&](std::uint32_t, const Triangle& triangle) {
                            for (const surface::SurfacePoint& point : triangle)
                                points->push_back(osgPoint(point.position));
                            return false;
                        });
    if (points->empty())
        return;
    const std::size_t earlier = intersector.getIntersections().size();
    intersector.intersect(visitor, geometryOf(points.get()).get());
    for (auto& line : std::span(intersector.getIntersections()).subspan(earlier))
        line.drawable = &drawable;
}

/// One small triangle stands for each face that reaches into the polytope, and OSG's own code measures the hit on it.
void answer(PrimitiveDrawable& drawable, osgUtil::IntersectionVisitor& visitor,
            osgUtil::PolytopeIntersector& intersector) {
    struct Access : osgUtil::PolytopeIntersector {
        static osg::Polytope& polytopeOf(PolytopeIntersector& of) { return of.*&Access::_polytope; }
    };
    osg::Polytope polytope = Access::polytopeOf(intersector);
    polytope.setupMask();
    const surface::Volume volume = volumeOf(polytope.getPlaneList());

    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array;
    std::vector<unsigned> numbers;
    forEachTriangleNear(
        drawable, volume, surface::Effort::ofVolume(), [&](std::uint32_t face, const Triangle& triangle) {
            const std::array<osg::Vec3f, 3> at{osgPoint(triangle[0].position), osgPoint(triangle[1].position),
                                               osgPoint(triangle[2].position)};
            if (!polytope.contains(at[0], at[1], at[2]))
                return false;
            points->asVector().insert(points->end(), at.begin(), at.end());
            numbers.push_back(FileTriangle(drawable.primitive(), face, triangle[0].weights).index);
            return true;
        });
    if (numbers.empty())
        return;

    osgUtil::PolytopeIntersector::Intersections earlier = std::exchange(intersector.getIntersections(), {});
    intersector.intersect(visitor, geometryOf(points.get()).get());
    for (osgUtil::PolytopeIntersector::Intersection hit :
         std::exchange(intersector.getIntersections(), std::move(earlier))) {
        hit.drawable = &drawable;
        hit.primitiveIndex = numbers[std::min<std::size_t>(hit.primitiveIndex, numbers.size() - 1)];
        intersector.getIntersections().insert(hit);
    }
}

void answer(PrimitiveDrawable& drawable, osgUtil::IntersectionVisitor& visitor, osgUtil::Intersector& intersector) {
    if (intersector.disabled() || intersector.reachedLimit())
        return;
    if (auto* line = dynamic_cast<osgUtil::LineSegmentIntersector*>(&intersector)) {
        answer(drawable, visitor, *line);
    } else if (auto* polytope = dynamic_cast<osgUtil::PolytopeIntersector*>(&intersector)) {
        answer(drawable, visitor, *polytope);
    } else if (auto* ray = dynamic_cast<osgUtil::RayIntersector*>(&intersector)) {
        answer(drawable, visitor, *ray);
    } else if (auto* plane = dynamic_cast<osgUtil::PlaneIntersector*>(&intersector)) {
        answer(drawable, visitor, *plane);
    } else if (auto* group = dynamic_cast<osgUtil::IntersectorGroup*>(&intersector)) {
        for (const osg::ref_ptr<osgUtil::Intersector>& each : group->getIntersectors())
            answer(drawable, visitor, *each);
    } else {
        intersector.intersect(visitor, &drawable);
    }
}

} // namespace

bool answerQuery(PrimitiveDrawable& drawable, osg::NodeVisitor& any) {
    // The visitor shows only the intersector that it began with, and not the copy that is in this node's space.
    struct Access : osgUtil::IntersectionVisitor {
        static IntersectorStack& stackOf(IntersectionVisitor& of) { return of.*&Access::_intersectorStack; }
    };
    osgUtil::IntersectionVisitor* visitor = any.asIntersectionVisitor();
    if (!visitor || visitor->getDoDummyTraversal() || Access::stackOf(*visitor).empty() ||
        !drawable.primitive().hasFaces())
        return false;
    visitor->pushOntoNodePath(&drawable);
    answer(drawable, *visitor, *Access::stackOf(*visitor).back());
    visitor->popFromNodePath();
    return true;
}

} // namespace osgTessera::scene
