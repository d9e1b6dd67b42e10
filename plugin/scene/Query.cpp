#include "scene/Query.h"

#include <glm/gtc/type_ptr.hpp>
#include <osgUtil/LineSegmentIntersector>
#include <osgUtil/PolytopeIntersector>

namespace osgTessera::scene {
namespace {

using Triangle = std::array<surface::SurfacePoint, 3>;

glm::dvec3 toGlm(const osg::Vec3d& point) {
    return glm::make_vec3(point.ptr());
}

osg::Vec3d osgPoint(const glm::dvec3& point) {
    return {point.x, point.y, point.z};
}

void forEachWholeTriangle(const PrimitiveDrawable& drawable, const surface::TriangleVisit& visit) {
    const Primitive& primitive = drawable.primitive();
    const osg::Vec3Array& positions = *drawable.posedGeometry().vertices.positions;
    const auto point = [&positions](std::uint32_t vertex, int corner) {
        return surface::SurfacePoint{glm::make_vec3(positions[vertex].ptr()), glm::mat4(1)[corner]};
    };
    for (std::uint32_t face = 0; face < primitive.quads.size() / 4; ++face) {
        const std::uint32_t* at = &primitive.quads[std::size_t{4} * face];
        if (!visit(face, {point(at[0], 0), point(at[1], 1), point(at[2], 2)}))
            visit(face, {point(at[0], 0), point(at[2], 2), point(at[3], 3)});
    }
    for (std::uint32_t face = 0; primitive.quads.empty() && face < primitive.triangleCount(); ++face) {
        const std::array<std::uint32_t, 3> at = primitive.triangle(face);
        visit(face, {point(at[0], 0), point(at[1], 1), point(at[2], 2)});
    }
}

void forEachTriangleOfCopy(const PrimitiveDrawable& drawable, const surface::Volume& volume,
                           const surface::TriangleVisit& visit) {
    if (!drawable.tessellation())
        return forEachWholeTriangle(drawable, visit);
    const pipeline::Request request = drawable.request();
    forEachTriangleNear(*request.surface, request.primitive, request.settings.detail, request.region.get(), volume,
                        visit);
}

/// The volume and the triangles are in the drawable's space.
void forEachTriangleNear(const PrimitiveDrawable& drawable, const surface::Volume& volume,
                         const surface::TriangleVisit& visit) {
    if (!volume.mayMeet(toBox(drawable.getBoundingBox())))
        return;
    if (!drawable.instances())
        return forEachTriangleOfCopy(drawable, volume, visit);
    const surface::Box own = drawable.ownBox();
    const std::vector<glm::vec4>& rows = *drawable.instances()->rows();
    for (std::size_t first = 0; first < rows.size(); first += 3) {
        if (!volume.mayMeet(surface::placed(&rows[first], own)))
            continue;
        const glm::mat4x3 matrix = transpose(glm::mat3x4(rows[first], rows[first + 1], rows[first + 2]));
        surface::Volume local = volume;
        for (glm::dvec4& plane : local.planes) {
            plane = plane * glm::dmat4(matrix);
            plane /= std::max(length(glm::dvec3(plane)), 1e-30);
        }
        forEachTriangleOfCopy(drawable, local, [&](std::uint32_t face, Triangle triangle) {
            for (surface::SurfacePoint& point : triangle)
                point.position = matrix * glm::vec4(point.position, 1);
            if (std::cmp_greater_equal(first / 3, drawable.instances()->uprightCount()))
                std::swap(triangle[1], triangle[2]);
            return visit(face, triangle);
        });
    }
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

void answer(PrimitiveDrawable& drawable, osgUtil::IntersectionVisitor& visitor, osgUtil::LineSegmentIntersector& line) {
    const surface::Ray ray{toGlm(line.getStart()), toGlm(line.getEnd() - line.getStart())};
    for (const RayHit& found : intersect(drawable, ray)) {
        FileTriangle triangle(drawable.primitive(), found.face, found.weights);
        osgUtil::LineSegmentIntersector::Intersection hit;
        hit.ratio = found.share;
        hit.nodePath = visitor.getNodePath();
        hit.drawable = &drawable;
        hit.matrix = visitor.getModelMatrix();
        hit.localIntersectionPoint = osgPoint(ray.start + ray.step * found.share);
        hit.localIntersectionNormal = osgPoint(found.normal);
        hit.indexList = std::move(triangle.vertices);
        hit.ratioList = std::move(triangle.ratios);
        hit.primitiveIndex = triangle.index;
        line.insertIntersection(hit);
        if (line.getIntersectionLimit() != osgUtil::Intersector::NO_LIMIT)
            return;
    }
}

/// One small triangle stands for each face that reaches into the polytope, and OSG's own code measures the hit on it.
void answer(PrimitiveDrawable& drawable, osgUtil::IntersectionVisitor& visitor,
            osgUtil::PolytopeIntersector& intersector) {
    struct Access : osgUtil::PolytopeIntersector {
        static osg::Polytope& polytopeOf(PolytopeIntersector& of) { return of.*&Access::_polytope; }
    };
    osg::Polytope polytope = Access::polytopeOf(intersector);
    polytope.setupMask();
    surface::Volume volume;
    for (std::size_t i = 0; i < std::min(volume.planes.size(), polytope.getPlaneList().size()); ++i) {
        const osg::Plane& plane = polytope.getPlaneList()[i];
        volume.planes[i] = glm::dvec4(plane[0], plane[1], plane[2], plane[3]) / plane.getNormal().length();
    }
    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array;
    std::vector<unsigned> numbers;
    forEachTriangleNear(drawable, volume, [&](std::uint32_t face, const Triangle& triangle) {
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

    const osg::ref_ptr<osg::Geometry> standIn = new osg::Geometry;
    standIn->setVertexArray(points.get());
    standIn->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(points->size())));
    osgUtil::PolytopeIntersector::Intersections earlier = std::exchange(intersector.getIntersections(), {});
    intersector.intersect(visitor, standIn.get());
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
    } else if (auto* group = dynamic_cast<osgUtil::IntersectorGroup*>(&intersector)) {
        for (const osg::ref_ptr<osgUtil::Intersector>& each : group->getIntersectors())
            answer(drawable, visitor, *each);
    } else {
        intersector.intersect(visitor, &drawable);
    }
}

} // namespace

std::vector<RayHit> intersect(const PrimitiveDrawable& drawable, const surface::Ray& ray) {
    std::vector<RayHit> hits;
    forEachTriangleNear(drawable, ray.volume(), [&](std::uint32_t face, const Triangle& triangle) {
        const auto& [a, b, c] = triangle;
        if (const std::optional<glm::dvec3> hit = ray.meets(a.position, b.position, c.position))
            hits.push_back(
                {hit->x, face,
                 a.weights + (b.weights - a.weights) * static_cast<float>(hit->y) +
                     (c.weights - a.weights) * static_cast<float>(hit->z),
                 normalize(cross(glm::dvec3(b.position - a.position), glm::dvec3(c.position - a.position)))});
        return false;
    });
    // A ray through an edge meets the triangles on both sides of it.
    const double same = 1e-6 * drawable.getBound().radius() / length(ray.step);
    std::ranges::sort(hits, {}, &RayHit::share);
    hits.erase(std::unique(hits.begin(), hits.end(),
                           [same](const RayHit& a, const RayHit& b) {
                               return b.share - a.share <= same && dot(a.normal, b.normal) > -0.5;
                           }),
               hits.end());
    return hits;
}

std::vector<std::uint32_t> cornersOf(const Primitive& primitive, std::uint32_t face) {
    if (const std::ptrdiff_t first = std::ptrdiff_t{4} * face; !primitive.quads.empty())
        return {primitive.quads.begin() + first, primitive.quads.begin() + first + 4};
    const std::array<std::uint32_t, 3> triangle = primitive.triangle(face);
    return {triangle.begin(), triangle.end()};
}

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
