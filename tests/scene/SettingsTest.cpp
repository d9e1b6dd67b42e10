#include "support/Harness.h"

#include <osgUtil/UpdateVisitor>

#include <random>

using namespace fixtures;
using namespace osgTessera;

namespace {

/// A parent at uniform level 9, over one child that inherits and one that turns tessellation off. All share a mesh.
GltfBuilder family() {
    GltfBuilder gltf;
    const int mesh = gltf.addMesh({icosahedron()});
    gltf.addRootNode(
        {{"children", {1, 2}},
         {"extras", {{"osgTessera", {{"tessellation", "uniform"}, {"level", 9}, {"pipeline", "patches"}}}}}});
    gltf.add("nodes", {{"mesh", mesh}});
    gltf.add("nodes", {{"mesh", mesh}, {"extras", {{"osgTessera", {{"tessellation", "off"}, {"outline", false}}}}}});
    return gltf;
}

GLenum modeOf(osg::Node& node) {
    return geometriesOf(node).at(0)->getPrimitiveSet(0)->getMode();
}

} // namespace

TEST(Settings, DefaultsAreThoseOfTheManual) {
    std::string defaults;
    for (const SettingInfo& info : settingsTable())
        defaults += std::string(info.name) + "=" + Settings().text(info.id) + " ";
    EXPECT_EQ(defaults, "tessellation=auto level=4 pixelError=0.5 curvature=1 displacementScale=1 pipeline=auto "
                        "outline=on outlineColor=#000000 outlineWidth=1.5 wireframe=off packedTextures=on "
                        "view=shaded freeze=off memoryBudget=512 ");
    const std::string manual = readBytes(TESSERA_SOURCE "/docs/settings.md");
    for (const SettingInfo& info : settingsTable())
        EXPECT_THAT(manual, testing::ContainsRegex("\\| `" + std::string(info.name) + "` \\|[^|]*\\| `" +
                                                   std::string(info.defaultText) + "` \\|"));
}

TEST(Settings, BadValuesAreErrorsThatNameTheSetting) {
    for (const std::string option :
         {"level=0", "level=65", "level=2.5", "level=4x", "level", "pixelError=nan", "pixelError=0,5", "curvature=-1",
          "displacementScale=inf", "tessellation=yes", "outlineColor=red", "outlineColor=#12345",
          "outlineColor=#-12345", "scene=-1", "sandbox=off"}) {
        EXPECT_THAT([&] { ReadOptions::parse(option); },
                    testing::ThrowsMessage<std::invalid_argument>(HasSubstr(option.substr(0, option.find('=')))));
    }
}

TEST(Settings, OtherPluginsWordsAreIgnored) {
    const ReadOptions options =
        ReadOptions::parse(" noRotation  level=8\tprecision 7 title=\"a level=99\" scene=2 gltfZUp");
    EXPECT_EQ(options.settings, Settings().set("level", "8"));
    EXPECT_EQ(options.scene, 2);
    EXPECT_TRUE(options.zUp);
}

TEST(Settings, TextRoundTrips) {
    std::mt19937 random(11);
    for (int round = 0; round < 200; ++round) {
        std::ostringstream color;
        color << '#' << std::hex << std::setw(8) << std::setfill('0') << random();
        Settings settings;
        settings.set("outlineColor", color.str()).set("level", std::to_string(1 + random() % 64));
        settings.set("curvature", "0." + std::to_string(random())).set("wireframe", random() % 2 ? "on" : "off");
        Settings copy;
        for (const SettingInfo& info : settingsTable()) {
            if (settings.has(info.id))
                copy.set(info.name, settings.text(info.id));
        }
        ASSERT_EQ(copy, settings);
    }
}

TEST(NodeSettings, AreInheritedAndTheSameMeshCanHaveTwo) {
    const ReadResult model = read(family());
    EXPECT_EQ(effectiveSettings(*model.nodes[1]).text(Setting::Level), "9");
    EXPECT_TRUE(ownSettings(*model.nodes[1]).empty());
    EXPECT_EQ(effectiveSettings(*model.nodes[2]).text(Setting::Outline), "off");
    EXPECT_EQ(modeOf(*model.nodes[1]), GL_PATCHES);
    EXPECT_EQ(modeOf(*model.nodes[2]), GL_TRIANGLES);
}

TEST(NodeSettings, GivenAtLoadOverrideTheFilesOnEveryNode) {
    const ReadResult model = read(family(), "tessellation=adaptive");
    EXPECT_EQ(effectiveSettings(*model.nodes[2]).text(Setting::Tessellation), "adaptive");
    EXPECT_EQ(effectiveSettings(*model.nodes[2]).text(Setting::Level), "9");
    EXPECT_EQ(modeOf(*model.nodes[2]), GL_PATCHES);
}

TEST(NodeSettings, ChangeAtRunTime) {
    const ReadResult model = read(family());
    setOwnSettings(*model.nodes[2], {});
    EXPECT_EQ(modeOf(*model.nodes[2]), GL_PATCHES);
    EXPECT_EQ(geometriesOf(*model.root)[0]->getStateSet(), geometriesOf(*model.root)[1]->getStateSet());
    model.nodes[1]->setNodeMask(0);
    setSetting(*model.nodes[0], "tessellation", "off");
    model.nodes[1]->setNodeMask(~0U);
    EXPECT_EQ(modeOf(*model.nodes[1]), GL_TRIANGLES);
    EXPECT_EQ(ownSettings(*model.nodes[0]).text(Setting::Level), "9");
}

TEST(NodeSettings, FollowAHostsGroupsFromTheNextUpdate) {
    const ReadResult model = read(modelOf({icosahedron()}), "pipeline=patches");
    const osg::ref_ptr<osg::Group> first = new osg::Group;
    const osg::ref_ptr<osg::Group> second = new osg::Group;
    setSetting(*first, "tessellation", "uniform");
    first->addChild(model.root);
    second->addChild(model.root);
    osgUtil::UpdateVisitor update;
    second->accept(update);
    EXPECT_EQ(modeOf(*model.root), GL_PATCHES);
    first->removeChild(model.root);
    second->accept(update);
    EXPECT_EQ(modeOf(*model.root), GL_TRIANGLES);
}

TEST(NodeSettings, ACloneHasItsOwn) {
    const ReadResult model = read(family());
    const osg::ref_ptr<osg::MatrixTransform> copy =
        osg::clone(model.nodes[0].get(), osg::CopyOp::DEEP_COPY_NODES | osg::CopyOp::DEEP_COPY_DRAWABLES);
    setSetting(*copy, "tessellation", "off");
    EXPECT_EQ(modeOf(*copy), GL_TRIANGLES);
    EXPECT_EQ(modeOf(*model.root), GL_PATCHES);
    EXPECT_EQ(ownSettings(*model.nodes[0]).text(Setting::Tessellation), "uniform");
}

TEST(NodeSettings, ABadStoredValueWarnsAndTheRestHold) {
    GltfBuilder gltf = family();
    gltf.json["nodes"][0]["extras"]["osgTessera"]["level"] = 900;
    const ReadResult model = read(gltf);
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("nodes[0].extras.osgTessera: level must be")));
    EXPECT_EQ(modeOf(*model.nodes[1]), GL_PATCHES);
}
