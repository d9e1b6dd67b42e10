#include "support/Harness.h"
#include "support/Picture.h"
#include "support/Rigs.h"

#include <osgTessera/Parts.h>

#include <osgUtil/LineSegmentIntersector>

using namespace fixtures;
using namespace osgTessera;

namespace {

/// 16 by 16 nodes, from -8 to 8, of two materials.
GltfBuilder crowd() {
    GltfBuilder gltf;
    gltf.add("materials", {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}});
    gltf.add("materials", unlit({0, 1, 0, 1}));
    for (int i = 0; i < 256; ++i) {
        const int mesh =
            gltf.addMesh({i % 5 == 0 ? box(glm::vec3(-0.3f), glm::vec3(0.3f)) : icosahedron().placed({}, 0.4f)});
        gltf.json["meshes"][mesh]["primitives"][0]["material"] = i % 2;
        gltf.addRootNode({{"name", std::to_string(i)},
                          {"mesh", mesh},
                          {"translation", {i % 16 - 7.5, (i >> 4) - 7.5, 0}},
                          {"scale", {i % 7 == 0 ? -1 : 1, 1, 1}}});
    }
    return gltf;
}

} // namespace

TEST(Batches, ChangeNothingThatAHostCanSee) {
    const ReadResult batched = read(crowd());
    const ReadResult single = read(crowd());
    for (osg::Geometry* geometry : geometriesOf(*single.root))
        geometry->setCullCallback(new osg::DrawableCullCallback);
    const std::vector<std::function<void(osg::Node&)>> changes{
        [](osg::Node&) {},
        [](osg::Node& root) { findNode(root, "18")->postMult(osg::Matrix::translate(0.5, 0.5, 1)); },
        [](osg::Node& root) { findNode(root, "19")->setNodeMask(0); },
        [](osg::Node& root) { setSetting(*findNode(root, "20"), "outlineColor", "#ff0000"); },
        [](osg::Node& root) { setSetting(*findNode(root, "22"), "tessellation", "uniform"); },
        [](osg::Node& root) {
            findNode(root, "23")->getOrCreateStateSet()->setAttribute(new osg::ColorMask(true, false, true, true));
        },
        [](osg::Node& root) { findNode(root, "24")->getParent(0)->removeChild(findNode(root, "24")); },
        [](osg::Node& root) { findNode(root, "26")->addChild(findNode(root, "132")); }};
    Studio studio(320);
    std::optional<Picture> last;
    for (std::size_t i = 0; i < changes.size(); ++i) {
        changes[i](*batched.root);
        changes[i](*single.root);
        const Picture picture = studio.flat(batched.root.get(), 8);
        EXPECT_LE(picture.differing(studio.flat(single.root.get(), 8), 2), 8) << i;
        EXPECT_GT(last ? picture.differing(*last, 2) : picture.covered(), 8) << i;
        EXPECT_TRUE(trianglesOf(*batched.root) == trianglesOf(*single.root));
        last = picture;
    }

    const osg::ref_ptr<osgUtil::LineSegmentIntersector> line =
        new osgUtil::LineSegmentIntersector({-6.45, -5, -7.47}, {-6.45, 0, -7.47});
    osgUtil::IntersectionVisitor visitor(line.get());
    batched.root->accept(visitor);
    ASSERT_EQ(line->getIntersections().size(), 1U);
    EXPECT_EQ(line->getFirstIntersection().nodePath.rbegin()[1]->getName(), "1");
}

TEST(Batches, AFarCrowdThatIsShadedAtItsVerticesLooksTheSame) {
    for (const float roughness : {0.2f, 0.5f, 1.0f}) {
        for (const bool isMetal : {false, true}) {
            const Json material{
                {"pbrMetallicRoughness", {{"metallicFactor", isMetal ? 1 : 0}, {"roughnessFactor", roughness}}},
                {"doubleSided", isMetal}};
            Shape open = box(glm::vec3(-0.3f), glm::vec3(0.3f));
            open.triangles.resize(24);
            open.outline.clear();
            GltfBuilder nodes;
            const int mesh = nodes.addMesh({open}, material);
            std::vector<glm::vec3> places;
            for (int i = 0; i < 256; ++i) {
                const glm::vec3 at = places.emplace_back(i % 16 - 7.5, (i >> 4) - 7.5, 0);
                nodes.addRootNode({{"mesh", mesh}, {"translation", {at.x, at.y, at.z}}});
            }
            GltfBuilder instanced = modelOf({open}, material);
            addInstances(instanced, 0, places);

            Studio studio(320);
            const auto picture = [&](const ReadResult& model) {
                return studio.perspective(model.root.get(), {25, 20, 40}, {}, 24);
            };
            const ReadResult single = read(nodes);
            for (osg::Geometry* geometry : geometriesOf(*single.root))
                geometry->setCullCallback(new osg::DrawableCullCallback);
            const Picture expected = picture(single);
            EXPECT_GT(expected.covered(), 15000);
            EXPECT_LE(picture(read(nodes)).differing(expected, 2), 20) << roughness << isMetal;
            EXPECT_LE(picture(read(instanced)).differing(expected, 2), 20) << roughness << isMetal;
        }
    }
}
