#include "support/ImageFiles.h"
#include "support/Pipelines.h"
#include "support/Rigs.h"

#include <osg/ClipNode>
#include <osg/Fog>
#include <osg/LightSource>
#include <osg/ShapeDrawable>
#include <osgShadow/ShadowMap>
#include <osgShadow/ShadowedScene>
#include <osgShadow/ViewDependentShadowMap>

using namespace fixtures;

namespace {

const Json chalk{{"pbrMetallicRoughness", {{"metallicFactor", 0}, {"baseColorFactor", {0.5, 0.5, 0.5, 1}}}}};

osg::ref_ptr<osg::LightSource> lightFrom(const osg::Vec4& position, const osg::Vec4& color, int number) {
    osg::ref_ptr<osg::LightSource> source = new osg::LightSource;
    source->getLight()->setLightNum(number);
    source->getLight()->setPosition(position);
    source->getLight()->setDiffuse(color);
    return source;
}

IN_EVERY_PIPELINE(Surroundings);

} // namespace

TEST_P(Surroundings, TheHostsLightsFogAndClipPlanesApply) {
    for (const char* options : {"tessellation=off", "tessellation=uniform"}) {
        const osg::ref_ptr<osg::ClipNode> scene = new osg::ClipNode;
        scene->addChild(load(modelOf({sphere(12, 8)}, chalk), options).root);
        Studio studio;
        const Picture plain = studio.flat(scene.get());

        scene->addChild(lightFrom({1, 0, 0, 0}, {1, 0, 0, 1}, 3));
        scene->getOrCreateStateSet()->setMode(GL_LIGHT3, osg::StateAttribute::ON);
        const Picture lit = studio.flat(scene.get());
        EXPECT_GT(lit.at(180, 100).r, plain.at(180, 100).r + 25);
        EXPECT_PRED3(isNear, lit.at(20, 100), plain.at(20, 100), 3);

        scene->addClipPlane(new osg::ClipPlane(2, 0, 0, 1, 0));
        EXPECT_NEAR(studio.flat(scene.get()).covered(), plain.covered() / 2.0, 200);

        const osg::ref_ptr<osg::Fog> fog = new osg::Fog;
        fog->setMode(osg::Fog::LINEAR);
        fog->setStart(0);
        fog->setEnd(18);
        fog->setColor({0, 0, 1, 1});
        scene->getStateSet()->setAttributeAndModes(fog.get());
        EXPECT_PRED3(isNear, studio.flat(scene.get()).at(100, 95), (lit.at(100, 95) + Color(0, 0, 255)) / 2, 4);
    }
}

TEST_P(Surroundings, OurStateDoesNotLeakIntoTheHosts) {
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    for (const int bin : {-5, 20}) {
        const osg::ref_ptr<osg::Node> shape =
            new osg::ShapeDrawable(new osg::Sphere({bin < 0 ? -1.0f : 1.0f, 0, 1}, 0.8f));
        shape->getOrCreateStateSet()->setRenderBinDetails(bin, "RenderBin");
        scene->addChild(shape);
    }
    Studio studio;
    const Picture alone = studio.flat(scene.get(), 2);
    GltfBuilder gltf;
    const Json glass{{"normalTexture", gltf.addTexture(solidPng({0.5, 0.5, 1, 1}))},
                     {"extensions", {{"KHR_materials_transmission", {{"transmissionFactor", 1}}}}}};
    gltf.addModel({sphere(8, 4).placed({0, -1, 0}, 0.8f), box({1, -1, 0}, {1.5, -0.5, 1})}, glass);
    gltf.json["nodes"][0]["scale"] = {-1, 1, 1};
    scene->addChild(load(gltf).root);
    studio.flat(scene.get(), 2);
    const Picture together = studio.flat(scene.get(), 2);
    for (int i = 0; i < 200 * 100; ++i)
        ASSERT_EQ(together.at(i % 200, i / 200), alone.at(i % 200, i / 200));
}

TEST_P(Surroundings, ShadowsAreCastByTheShapeAsDrawnAndReceived) {
    for (const bool isViewDependent : {false, true}) {
        // Seen from above, the shadow falls at +X, clear of what casts it.
        const auto shadowOf = [&](const GltfBuilder& caster, const char* options, double time = 0) {
            const osg::ref_ptr<osgShadow::ShadowedScene> scene = new osgShadow::ShadowedScene(
                isViewDependent ? static_cast<osgShadow::ShadowTechnique*>(new osgShadow::ViewDependentShadowMap)
                                : new osgShadow::ShadowMap);
            scene->addChild(lightFrom({-1, 0, 1, 0}, {1, 1, 1, 1}, 0));
            scene->addChild(load(caster, options).root);
            scene->addChild(load(modelOf({ground(2, 6).placed({0, -3, 0}, 1)}, chalk), "tessellation=off").root);
            Studio studio;
            studio.viewer().setLightingMode(osg::View::NO_LIGHT);
            studio.viewer().getCamera()->getOrCreateStateSet()->setMode(GL_LIGHT0, osg::StateAttribute::ON);
            studio.perspective(scene.get(), {3, 9, 0.1}, {3, -3, 0}, 25);
            studio.setTime(time);
            const Picture picture = studio.perspective(scene.get(), {3, 9, 0.1}, {3, -3, 0}, 25);
            const int lit = picture.at(190, 10).g;
            return picture.count([lit](Color color) { return color.g < lit - 15; });
        };
        GltfBuilder ball = modelOf({icosahedron()}, chalk);
        const int flat = shadowOf(ball, "tessellation=off");
        // An ellipse of 1 by the root of 2, where the view is 24 tan(12.5 degrees) wide.
        const double ellipse = std::numbers::pi * std::numbers::sqrt2 * std::pow(200 / 5.32, 2);
        EXPECT_THAT(flat / ellipse, AllOf(testing::Gt(0.65), testing::Lt(0.82))) << isViewDependent;
        EXPECT_THAT(shadowOf(ball, "") / ellipse, AllOf(testing::Gt(0.86), testing::Lt(1.02))) << isViewDependent;
        addSkin(ball, 0, {icosahedron()}, 170);
        EXPECT_LT(shadowOf(ball, "tessellation=off", 1), 0.8 * flat) << isViewDependent;
    }
}
