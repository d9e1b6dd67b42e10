#include "support/Harness.h"
#include "support/Picture.h"

#include <osgUtil/Optimizer>

#include <fstream>
#include <set>

using namespace fixtures;

namespace {

struct Row {
    std::string path;
    std::string triangles;
    std::string bounds;
};

std::vector<Row> expectedRows() {
    std::ifstream table(corpus() / "EXPECTED.tsv");
    std::vector<Row> rows;
    for (Row row; std::getline(table, row.path, '\t') && std::getline(table, row.triangles, '\t') &&
                  std::getline(table, row.bounds);)
        rows.push_back(row);
    rows.erase(rows.begin());
    return rows;
}

} // namespace

TEST(Corpus, TrianglesAndBoundsMatchTheTable) {
    SKIP_WITHOUT_CORPUS();
    int matched = 0;
    for (const Row& row : expectedRows()) {
        SCOPED_TRACE(row.path);
        const ReadResult model = osgTessera::readFile(corpus() / row.path);
        ++matched;
        // The table makes no claim for one file whose buffer names no data.
        if (row.triangles == "-" && model.error.find("buffers[0]: has no data") != std::string::npos)
            continue;
        ASSERT_TRUE(model.root) << model.error;
        if (row.triangles != "-") {
            EXPECT_EQ(trianglesOf(*model.root).size(), std::stoul(row.triangles));
        }
        if (row.bounds == "-")
            continue;
        const osg::BoundingBoxd bounds = boundsOf(*model.root);
        std::istringstream numbers(row.bounds);
        for (int i = 0; i < 6; ++i) {
            double expected = NAN;
            numbers >> expected;
            EXPECT_NEAR(i < 3 ? bounds._min[i] : bounds._max[i - 3], expected, 1e-5 * bounds.radius());
        }
    }
    EXPECT_EQ(matched, 193);
}

TEST(Corpus, PicturesAreTheSameAfterTheOptimizer) {
    SKIP_WITHOUT_CORPUS();
    Studio studio(96);
    int drawn = 0;
    for (const Row& row : expectedRows()) {
        const ReadResult before = osgTessera::readFile(corpus() / row.path);
        if (!before.root)
            continue;
        const ReadResult after = osgTessera::readFile(corpus() / row.path);
        osgUtil::Optimizer().optimize(after.root.get());
        const osg::BoundingSphere bounds = before.root->getBound();
        const glm::dvec3 target(bounds.center().x(), bounds.center().z(), -bounds.center().y());
        const glm::dvec3 eye = target + glm::dvec3(1, 1.5, 2) * double{bounds.radius()};
        const Picture expected = studio.perspective(before.root.get(), eye, target);
        EXPECT_EQ(studio.perspective(after.root.get(), eye, target).differing(expected), 0) << row.path;
        drawn += expected.covered() > 0 ? 1 : 0;
    }
    EXPECT_GT(drawn, 170);
}

TEST(Corpus, MicrosoftsPackedDdsLooksLikeItsCoreMaps) {
    SKIP_WITHOUT_CORPUS();
    const ReadResult model = osgTessera::readFile(corpus() / "msft/TemplateStudio3DLogo/3dlogo.glb");
    Studio studio;
    const Picture packed = studio.perspective(model.root.get(), {1, 1, 1.5});
    osgTessera::setSetting(*model.root, "packedTextures", "off");
    EXPECT_GT(packed.covered(), 5000);
    EXPECT_LT(studio.perspective(model.root.get(), {1, 1, 1.5}).meanDifference(packed), 1);
}

TEST(Corpus, EveryOutlinedBoxShowsItsLines) {
    SKIP_WITHOUT_CORPUS();
    Studio studio;
    for (const std::string name :
         {"BoxPrimitiveOutline", "BoxWithPrimitiveOutline", "BoxWithPrimitiveOutlineSharedVertices"}) {
        const ReadResult model =
            osgTessera::readFile(corpus() / "outline" / name / (name + ".gltf"),
                                 osgTessera::ReadOptions::parse("outlineColor=#0000ff outlineWidth=4"));
        EXPECT_THAT(model.warnings, IsEmpty());
        EXPECT_GT(studio.perspective(model.root.get(), {4, 3, 5}).count(Color(0, 0, 255)), 300) << name;
    }
}
