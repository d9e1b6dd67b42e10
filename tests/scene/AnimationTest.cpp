#include "support/Pipelines.h"
#include "support/Rigs.h"
#include "support/Saved.h"

#include <osgTessera/Animation.h>
#include <osgTessera/Parts.h>

#include <glm/gtx/rotate_vector.hpp>
#include <osgAnimation/AnimationManagerBase>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>
#include <osgUtil/Optimizer>

using namespace fixtures;
using namespace osgTessera;

namespace {

double centerX(osg::Node& root) {
    return boundsOf(root).center().x();
}

GltfBuilder sliding(const std::vector<float>& values, const std::string& interpolation = "LINEAR") {
    GltfBuilder gltf = modelOf({plane()}, unlit());
    addChannel(gltf, "slide", 0, "translation", {0, 2, 4}, values, interpolation);
    return gltf;
}

Shape leg() {
    Shape shape = sphere(12, 8);
    shape.outlineQuads();
    return shape;
}

GltfBuilder skinnedLeg() {
    GltfBuilder gltf = modelOf({leg()}, {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}});
    addSkin(gltf, 0, {leg()});
    return gltf;
}

/// The leg a second into its clip, by the specification's formula.
Shape bentLeg() {
    Shape shape = leg();
    for (std::size_t i = 0; i < shape.positions.size(); ++i) {
        const float share = 0.5f + 0.5f * shape.positions[i].y;
        const auto skinned = [share](glm::vec3 v) { return mix(v, glm::vec3(-v.y, v.x, v.z), share); };
        shape.positions[i] = skinned(shape.positions[i]);
        shape.normals[i] = normalize(skinned(shape.normals[i]));
    }
    return shape;
}

GltfBuilder morphing() {
    GltfBuilder gltf;
    gltf.addModel({plane()}, unlit());
    for (const glm::vec3 shift : {glm::vec3(1, 0, 0), glm::vec3(0, 2, 0)}) {
        const int target = gltf.addAccessor(std::vector(4, shift), "VEC3");
        gltf.json["accessors"][target].update({{"min", {shift.x, shift.y, 0}}, {"max", {shift.x, shift.y, 0}}});
        gltf.json["meshes"][0]["primitives"][0]["targets"].push_back({{"POSITION", target}});
    }
    gltf.json["meshes"][0]["weights"] = {0.5, 0};
    addChannel(gltf, "grow", 0, "weights", {0, 2}, {0, 0, 1, 1});
    return gltf;
}

IN_EVERY_PIPELINE(Deformed);

} // namespace

TEST(Animation, InterpolatesAsTheSpecificationSays) {
    const std::vector<float> keys{0, 0, 0, 4, 0, 0, 0, 0, 0};
    // In-tangent, value and out-tangent. Half-way: (0 + 4) / 2 + 2 s * (3 - 1) / 8.
    const std::vector<float> spline{0, 0, 0, 0, 0, 0, 3, 0, 0, 1, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    for (const auto& [gltf, atOne, atTwo] : {std::tuple(sliding(keys), 2.0, 4.0),
                                             {sliding(keys, "STEP"), 0.0, 4.0},
                                             {sliding(spline, "CUBICSPLINE"), 2.5, 4.0}}) {
        const ReadResult model = read(gltf);
        updateAt(*model.root, 0);
        updateAt(*model.root, 1);
        EXPECT_NEAR(centerX(*model.root), atOne, 1e-6);
        updateAt(*model.root, 2);
        EXPECT_NEAR(centerX(*model.root), atTwo, 1e-6);
        updateAt(*model.root, 5);
        EXPECT_NEAR(centerX(*model.root), atOne, 1e-6) << "it loops";
    }
}

TEST(Animation, RotationsTakeTheShortWayAtAnEvenPace) {
    GltfBuilder gltf = modelOf({plane().placed({10, 0, 0}, 0.1f)});
    addChannel(gltf, "turn", 0, "rotation", {0, 4}, {0, 0, 0, 1, 0, 0, -std::sqrt(0.75f), -0.5f});
    const ReadResult model = read(gltf);
    holdPose(*model.root, animationManagerOf(*model.root)->getAnimationList()[0].get(), 1);
    EXPECT_LT((boundsOf(*model.root).center() - osg::Vec3d(10 * std::sqrt(0.75), 5, 0)).length(), 1e-4);
}

TEST(Animation, AHostPlaysClipsThroughItsOwnCopyOfTheManager) {
    GltfBuilder gltf = sliding({0, 0, 0, 4, 0, 0, 0, 0, 0});
    addChannel(gltf, "rise", 0, "translation", {0, 2}, {0, 0, 0, 0, 6, 0});
    EXPECT_NEAR(centerX(*read(gltf, "animation=off").root), 0, 1e-9);
    // As OSG's osganimationviewer does it.
    const ReadResult model = read(gltf);
    const auto& found = dynamic_cast<osgAnimation::AnimationManagerBase&>(*model.root->getUpdateCallback());
    const osg::ref_ptr<osgAnimation::BasicAnimationManager> manager = new osgAnimation::BasicAnimationManager(found);
    model.root->setUpdateCallback(manager.get());
    updateAt(*model.root, 10);
    ASSERT_EQ(manager->getAnimationList()[1]->getName(), "rise");
    manager->playAnimation(manager->getAnimationList()[1].get());
    updateAt(*model.root, 11);
    EXPECT_LT((boundsOf(*model.root).center() - osg::Vec3d(0, 3, 0)).length(), 1e-6);
}

TEST(Animation, ASkinIsDrawnBoundedAndPickedInItsPose) {
    GltfBuilder gltf = skinnedLeg();
    gltf.json["nodes"][0]["translation"] = {50, 0, 0}; // a skinned node's own transform is ignored
    const ReadResult model = read(gltf, "tessellation=off outline=off");
    const ReadResult expected = read(modelOf({bentLeg()}, gltf.json["materials"][0]), "tessellation=off outline=off");
    Studio studio;
    studio.flat(model.root.get());
    studio.setTime(1);
    EXPECT_LE(studio.flat(model.root.get(), 1.2).differing(studio.flat(expected.root.get(), 1.2), 3), 12);
    for (const double x : {-0.8, -0.3, 0.4}) {
        const auto hit = firstHit(*model.root, {x, -0.1, 5}, {x, -0.1, -5});
        ASSERT_TRUE(hit);
        EXPECT_NEAR(hit->z, firstHit(*expected.root, {x, -0.1, 5}, {x, -0.1, -5}).value_or(glm::dvec3(9)).z, 1e-5);
    }
    EXPECT_LT(model.root->getBound().radius(), 4);
}

TEST(Animation, MorphsFollowTheFileTheClipAndTheHost) {
    const ReadResult model = read(morphing(), "animation=off");
    EXPECT_NEAR(centerX(*model.root), 0.5, 1e-6);
    holdPose(*model.root, animationManagerOf(*model.root)->getAnimationList()[0].get(), 1.5);
    EXPECT_THAT(morphWeightsOf(*model.nodes[0]), ElementsAre(0.75f, 0.75f));
    setMorphWeights(*model.nodes[0], std::array{-1.0f, 1.0f});
    Studio studio;
    const ReadResult expected = read(modelOf({plane().placed({-1, 2, 0}, 1)}, unlit()));
    EXPECT_EQ(studio.flat(model.root.get(), 4).differing(studio.flat(expected.root.get(), 4)), 0);
    EXPECT_THROW(setMorphWeights(*model.nodes[0], std::array{1.0f}), std::invalid_argument);
}

TEST(Animation, CopiesAnimateOnTheirOwn) {
    for (const osg::CopyOp::CopyFlags flags : {osg::CopyOp::DEEP_COPY_NODES, osg::CopyOp::DEEP_COPY_ALL}) {
        const ReadResult model = read(skinnedLeg(), "tessellation=off");
        const std::vector<Triangle> rest = trianglesOf(*model.root);
        const osg::ref_ptr<osg::Node> copy = osg::clone(model.root.get(), flags);
        updateAt(*copy, 0);
        updateAt(*copy, 1);
        EXPECT_TRUE(trianglesOf(*model.root) == rest);
        EXPECT_NEAR(centerX(*copy), centerX(*read(modelOf({bentLeg()})).root), 1e-5);
        setSetting(*findNode(*copy, "hip"), "level", "7");
        EXPECT_TRUE(ownSettings(*findNode(*model.root, "hip")).empty());
    }
}

TEST(Animation, ClipsSurviveTheOptimizerOsgbAndExport) {
    const TemporaryFolder folder;
    for (const GltfBuilder& gltf : {skinnedLeg(), morphing(), sliding({0, 0, 0, 4, 0, 0, 0, 0, 0}, "STEP")}) {
        const auto posed = [](osg::Node& root) {
            updateAt(root, 0);
            updateAt(root, 1.25);
            return boundsOf(root);
        };
        const osg::BoundingBoxd expected = posed(*read(gltf).root);
        const osg::ref_ptr<osg::Group> scene = new osg::Group;
        scene->addChild(read(gltf).root);
        osgUtil::Optimizer().optimize(scene.get(), osgUtil::Optimizer::ALL_OPTIMIZATIONS);
        ASSERT_TRUE(osgDB::writeNodeFile(*scene, folder / "a.osgb"));
        const osg::ref_ptr<osg::Node> stored = osgDB::readRefNodeFile(folder / "a.osgb");
        const Model exported = Model::fromScene(*stored);
        EXPECT_EQ(saved(exported).json["animations"][0]["name"], gltf.json["animations"][0]["name"].get<std::string>());
        for (const osg::ref_ptr<osg::Node>& each :
             {osg::ref_ptr<osg::Node>(scene), stored, {reloaded(exported).root}}) {
            const osg::BoundingBoxd bounds = posed(*each);
            EXPECT_LT((bounds._min - expected._min).length() + (bounds._max - expected._max).length(), 1e-5);
        }
    }
}

TEST(Articulations, AJointMovesWithinItsLimits) {
    GltfBuilder gltf = modelOf({plane().placed({2, 0, 0}, 0.1f)});
    const auto stage = [](const char* name, const char* type, double initial) {
        return Json{
            {"name", name}, {"type", type}, {"minimumValue", 0}, {"maximumValue", 90}, {"initialValue", initial}};
    };
    gltf.json["extensions"]["AGI_articulations"]["articulations"] = {
        {{"name", "arm"}, {"stages", {stage("lift", "zRotate", 0), stage("reach", "xTranslate", 1)}}}};
    gltf.json["nodes"][0]["extensions"]["AGI_articulations"]["articulationName"] = "arm";
    for (const ReadResult& model : {read(gltf), reloaded(Model::fromScene(*read(gltf).root))}) {
        ASSERT_EQ(jointsOf(*model.root).size(), 2U);
        EXPECT_NEAR(centerX(*model.root), 3, 1e-6);
        EXPECT_EQ(setJoint(*model.root, "arm", "lift", 200), 90);
        EXPECT_LT((boundsOf(*model.root).center() - osg::Vec3d(0, 3, 0)).length(), 1e-6);
        EXPECT_THROW(setJoint(*model.root, "arm", "wave", 1), std::invalid_argument);
    }
}

TEST_P(Deformed, ASkinnedQuadMeshTessellatesAsItsPoseWouldAndKeepsItsOutlines) {
    const GltfBuilder gltf = skinnedLeg();
    for (const char* options : {"tessellation=uniform level=5", "pixelError=0.5"}) {
        const ReadResult model = load(gltf, options);
        Studio studio;
        studio.flat(model.root.get());
        studio.setTime(1);
        const Picture picture = studio.flat(model.root.get(), 1.2);
        EXPECT_GT(trianglesDrawn(studio, model), 600U);
        EXPECT_GT(picture.count([](Color color) { return color.r < 40; }), 500);
        const ReadResult expected = load(modelOf({bentLeg()}, gltf.json["materials"][0]), options);
        EXPECT_LT(picture.meanDifference(studio.flat(expected.root.get(), 1.2)), 1.5) << options;
    }
}

TEST_P(Deformed, SkinnedAndInstancedMeshesHaveNoCracks) {
    const std::vector<Shape> can{cylinderSide(7), cylinderCaps(7).withoutOutline()};
    std::array models{modelOf(can, unlit(glm::vec4(1), true)), modelOf(can, unlit(glm::vec4(1), true))};
    addSkin(models[0], 0, can, 40);
    addInstances(models[1], 0, {{9, 0, 0}, {0.1, 0, 0}}, {{1, 1, 1}, {-1, 2, 1.5}});
    Studio studio(128);
    for (const GltfBuilder& gltf : models) {
        const ReadResult model = load(gltf, "pixelError=0.5");
        for (int camera = 0; camera < 12; ++camera) {
            studio.setTime(0.1 * camera);
            const glm::dvec3 target = glm::rotateY(glm::dvec3(1, camera % 3 - 1, 0), 1.0 * camera);
            ASSERT_EQ(studio.perspective(model.root.get(), 0.2 * target, target, 100).count(background), 0) << camera;
        }
    }
}

TEST(Animation, JointsThatTheSceneLeavesOutKeepTheirPlaces) {
    GltfBuilder gltf = skinnedLeg();
    gltf.json["scenes"][0]["nodes"] = {0};
    gltf.json["nodes"][2]["translation"] = {3, 0, 0};
    EXPECT_NEAR(centerX(*read(gltf).root), 3, 1e-6);
}
