#pragma once

#include "support/GltfBuilder.h"

#include <osgTessera/Read.h>

#include <gmock/gmock.h>
#include <osg/Geometry>

#include <array>

namespace fixtures {

using osgTessera::ReadResult;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Reads from memory, as "model.glb".
ReadResult tryRead(const std::string& file, const std::string& options = {});
/// Likewise, but throws if the file is refused.
ReadResult read(const GltfBuilder& gltf, const std::string& options = {});

/// A builder with one mesh on one node.
GltfBuilder modelOf(const std::vector<Shape>& shapes, const Json& material = nullptr);

std::vector<osg::Geometry*> geometriesOf(osg::Node& root);

using Triangle = std::array<glm::dvec3, 3>;
/// Through osg::TriangleFunctor, in the world, turned back to glTF's Y-up.
std::vector<Triangle> trianglesOf(osg::Node& root);

/// Of those triangles.
osg::BoundingBoxd boundsOf(osg::Node& root);
/// The directed edges that no opposite one cancels, to the last bit. A closed surface has none.
int openEdges(const std::vector<Triangle>& triangles);

/// Runs the update traversal for that simulation time.
void updateAt(osg::Node& root, double seconds);

/// Where a segment first meets the scene, by osgUtil::LineSegmentIntersector, with Y up.
std::optional<glm::dvec3> firstHit(osg::Node& root, glm::dvec3 from, glm::dvec3 to);

/// A folder that goes when the test ends.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    std::filesystem::path operator/(const std::string& name) const { return _path / name; }

private:
    std::filesystem::path _path;
};

std::string readBytes(const std::filesystem::path& file);

/// The folder that TESSERA_CORPUS names; empty if it is not set.
std::filesystem::path corpus();

#define SKIP_WITHOUT_CORPUS()                                                                                          \
    if (fixtures::corpus().empty())                                                                                    \
    GTEST_SKIP() << "TESSERA_CORPUS is not set"

} // namespace fixtures
