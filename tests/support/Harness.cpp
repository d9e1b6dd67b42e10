#include "support/Harness.h"

#include <osg/TriangleFunctor>
#include <osgUtil/LineSegmentIntersector>
#include <osgUtil/UpdateVisitor>

#include <fstream>
#include <sstream>

namespace fixtures {
namespace {

class GeometryVisitor : public osg::NodeVisitor {
public:
    using Visit = std::function<void(osg::Geometry&, const osg::NodePath&)>;
    explicit GeometryVisitor(Visit visit) : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN), _visit(std::move(visit)) {}

    using osg::NodeVisitor::apply;
    void apply(osg::Geometry& geometry) override { _visit(geometry, getNodePath()); }

private:
    Visit _visit;
};

struct TriangleCollector {
    osg::Matrixd toWorld;
    std::vector<Triangle> triangles;

    glm::dvec3 place(const osg::Vec3& local) const {
        const osg::Vec3d world = osg::Vec3d(local) * toWorld;
        return {world.x(), world.z(), -world.y()};
    }

    void operator()(const osg::Vec3& a, const osg::Vec3& b, const osg::Vec3& c) {
        triangles.push_back({place(a), place(b), place(c)});
    }
};

} // namespace

ReadResult tryRead(const std::string& file, const std::string& options) {
    std::istringstream stream(file);
    return osgTessera::readStream(stream, "model.glb", {}, osgTessera::ReadOptions::parse(options));
}

ReadResult read(const GltfBuilder& gltf, const std::string& options) {
    ReadResult result = tryRead(gltf.glb(), options);
    if (!result.root)
        throw std::runtime_error(result.error);
    return result;
}

GltfBuilder modelOf(const std::vector<Shape>& shapes, const Json& material) {
    GltfBuilder gltf;
    gltf.addModel(shapes, material);
    return gltf;
}

std::vector<osg::Geometry*> geometriesOf(osg::Node& root) {
    std::vector<osg::Geometry*> found;
    GeometryVisitor visitor([&found](osg::Geometry& geometry, const osg::NodePath&) { found.push_back(&geometry); });
    root.accept(visitor);
    return found;
}

std::vector<Triangle> trianglesOf(osg::Node& root) {
    osg::TriangleFunctor<TriangleCollector> collector;
    GeometryVisitor visitor([&collector](osg::Geometry& geometry, const osg::NodePath& path) {
        collector.toWorld = osg::computeLocalToWorld(path);
        geometry.accept(collector);
    });
    root.accept(visitor);
    return std::move(collector.triangles);
}

osg::BoundingBoxd boundsOf(osg::Node& root) {
    osg::BoundingBoxd bounds;
    for (const Triangle& triangle : trianglesOf(root)) {
        for (const glm::dvec3& point : triangle)
            bounds.expandBy(point.x, point.y, point.z);
    }
    return bounds;
}

int openEdges(const std::vector<Triangle>& triangles) {
    std::map<std::array<double, 6>, int> balance;
    for (const Triangle& triangle : triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const glm::dvec3& a = triangle[i];
            const glm::dvec3& b = triangle[(i + 1) % 3];
            ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    return static_cast<int>(std::ranges::count_if(balance, [](const auto& edge) { return edge.second > 0; }));
}

void updateAt(osg::Node& root, double seconds) {
    static unsigned frame = 0;
    osgUtil::UpdateVisitor visitor;
    visitor.setFrameStamp(new osg::FrameStamp);
    auto& stamp = const_cast<osg::FrameStamp&>(*visitor.getFrameStamp());
    stamp.setSimulationTime(seconds);
    stamp.setFrameNumber(++frame);
    visitor.setTraversalNumber(frame);
    root.accept(visitor);
}

std::optional<glm::dvec3> firstHit(osg::Node& root, glm::dvec3 from, glm::dvec3 to) {
    const osg::ref_ptr<osgUtil::LineSegmentIntersector> line =
        new osgUtil::LineSegmentIntersector({from.x, -from.z, from.y}, {to.x, -to.z, to.y});
    osgUtil::IntersectionVisitor visitor(line.get());
    root.accept(visitor);
    if (!line->containsIntersections())
        return {};
    const osg::Vec3d point = line->getFirstIntersection().getWorldIntersectPoint();
    return glm::dvec3(point.x(), point.z(), -point.y());
}

TemporaryFolder::TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "tessera-XXXXXX";
    if (!mkdtemp(name.data()))
        throw std::runtime_error("no temporary folder");
    _path = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(_path, ignored);
}

std::string readBytes(const std::filesystem::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
}

std::filesystem::path corpus() {
    const char* folder = std::getenv("TESSERA_CORPUS");
    return folder ? folder : "";
}

} // namespace fixtures
