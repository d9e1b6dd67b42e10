// Many nodes, instances and characters, against the scene graphs that other readers build for them.
#include "bench/Bench.h"
#include "support/Rigs.h"

#include <osgTessera/Animation.h>
#include <osgTessera/Read.h>

#include <fmt/core.h>
#include <osg/Geode>
#include <osgAnimation/Bone>
#include <osgAnimation/RigGeometry>
#include <osgAnimation/Skeleton>
#include <osgAnimation/StackedQuaternionElement>
#include <osgAnimation/UpdateBone>

#include <sstream>

namespace bench {
namespace {

using namespace fixtures;
using namespace osgTessera;
using Root = osg::ref_ptr<osg::MatrixTransform>;

Root rootOf(const GltfBuilder& gltf) {
    std::istringstream stream(gltf.glb());
    return readStream(stream, "bench").root;
}

/// Y-up, with back faces culled, as a glTF model is.
Root classicRoot(bool isLit) {
    Root root = new osg::MatrixTransform(osg::Matrixd::rotate(osg::PI_2, osg::X_AXIS));
    root->getOrCreateStateSet()->setMode(GL_CULL_FACE, osg::StateAttribute::ON);
    root->getStateSet()->setMode(GL_LIGHTING, isLit);
    return root;
}

osg::ref_ptr<osg::Geometry> classicGeometry(const Shape& shape) {
    const auto array = [](const std::vector<glm::vec3>& list) {
        return new osg::Vec3Array(list.size(), reinterpret_cast<const osg::Vec3*>(list.data()));
    };
    osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setUseDisplayList(false);
    geometry->setUseVertexBufferObjects(true);
    geometry->setVertexArray(array(shape.positions));
    geometry->setNormalArray(array(shape.normals), osg::Array::BIND_PER_VERTEX);
    geometry->addPrimitiveSet(
        new osg::DrawElementsUShort(GL_TRIANGLES, shape.triangles.begin(), shape.triangles.end()));
    return geometry;
}

void place(osg::Group& root, const osg::ref_ptr<osg::Node>& child, glm::vec3 at) {
    const Root transform = new osg::MatrixTransform(osg::Matrixd::translate(at.x, at.y, at.z));
    transform->addChild(child);
    root.addChild(transform);
}

osg::ref_ptr<osg::Node> classicCharacter(const Shape& shape) {
    using namespace osgAnimation;
    const osg::ref_ptr<Skeleton> skeleton = new Skeleton;
    skeleton->setDefaultUpdateCallback();
    const osg::ref_ptr<RigGeometry> skin = new RigGeometry;
    skin->setSourceGeometry(classicGeometry(shape).get());
    skin->setInfluenceMap(new VertexInfluenceMap);
    osg::Group* parent = skeleton.get();
    for (const std::string name : {"hip", "knee"}) {
        auto* update = new UpdateBone(name);
        update->getStackedTransforms().push_back(new StackedQuaternionElement("quaternion"));
        auto* bone = new Bone(name);
        bone->setUpdateCallback(update);
        std::exchange(parent, bone)->addChild(bone);
        VertexInfluence& influence = (*skin->getInfluenceMap())[name];
        influence.setName(name);
        for (unsigned i = 0; i < shape.positions.size(); ++i)
            influence.emplace_back(i, 0.5f + (name == "knee" ? 0.5f : -0.5f) * shape.positions[i].y);
    }
    const osg::ref_ptr<osg::Geode> holder = new osg::Geode;
    holder->addDrawable(skin.get());
    skeleton->addChild(holder);

    const osg::ref_ptr<QuatSphericalLinearChannel> channel = new QuatSphericalLinearChannel;
    channel->setName("quaternion");
    channel->setTargetName("knee");
    for (const int key : {0, 1, 2})
        channel->getOrCreateSampler()->getOrCreateKeyframeContainer()->push_back(
            {1.0 * key, osg::Quat(key % 2 * osg::PI_2, osg::Z_AXIS)});
    const osg::ref_ptr<Animation> clip = new Animation;
    clip->addChannel(channel.get());
    const osg::ref_ptr<BasicAnimationManager> manager = new BasicAnimationManager;
    manager->registerAnimation(clip.get());
    manager->playAnimation(clip.get());
    const osg::ref_ptr<osg::Group> character = new osg::Group;
    character->setUpdateCallback(manager);
    character->addChild(skeleton);
    return character;
}

void compareCrowd(const std::string& label, const Root& classic, const Root& ours, double distance, double goal) {
    const std::vector<double> times = frameTimes(31, {classic, ours}, osg::Vec3d(0, -0.8, 0.6) * distance);
    fmt::print("| {} | {:.2f} | {:.2f} | {:.1f}x | {} |\n", label, times[0], times[1], times[0] / times[1],
               verdict(times[0] / times[1], goal));
}

glm::vec3 gridPlace(int i, int count, float spacing) {
    const int side = static_cast<int>(std::sqrt(count));
    return spacing * glm::vec3(i % side - side / 2, 0, i / side - side / 2);
}

const Json matte = {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}};

void compareCrowds(bool isLit) {
    const Json material = isLit ? matte : unlit();
    fmt::print("| Draw, {} | Baseline ms | osgTessera ms | Ratio | Goal |\n|---|--:|--:|--:|---|\n",
               isLit ? "lit" : "both unlit");
    for (const int count : {2000, 20000}) {
        GltfBuilder gltf;
        gltf.add("materials", material);
        const Root classic = classicRoot(isLit);
        for (int i = 0; i < count; ++i) {
            const Shape shape =
                box(glm::vec3(0), glm::vec3(0.3f + 0.0001f * static_cast<float>(i % 5000))).withoutOutline();
            const glm::vec3 at = gridPlace(i, count, 1);
            gltf.addModel({shape})["material"] = 0;
            gltf.json["nodes"][i]["translation"] = {at.x, at.y, at.z};
            place(*classic, classicGeometry(shape), at);
        }
        compareCrowd(fmt::format("{} nodes", count), classic, rootOf(gltf), 2.4 * std::sqrt(count),
                     count == 20000 ? 2 : 0);
    }
    for (const int count : {10000, 100000}) {
        const Shape shape = box(glm::vec3(0), glm::vec3(0.5f)).withoutOutline();
        const osg::ref_ptr<osg::Geometry> geometry = classicGeometry(shape);
        const Root classic = classicRoot(isLit);
        std::vector<glm::vec3> places;
        for (int i = 0; i < count; ++i)
            place(*classic, geometry, places.emplace_back(gridPlace(i, count, 1)));
        GltfBuilder gltf;
        gltf.addModel({shape}, material);
        addInstances(gltf, 0, places);
        compareCrowd(fmt::format("{} instances", count), classic, rootOf(gltf), 2.4 * std::sqrt(count),
                     count == 10000 ? 2 : 0);
    }

    // Tilted, so that nearly every vertex has weights of its own, as on a real character.
    Shape body = sphere(64, 40).withoutQuads();
    for (std::size_t i = 0; i < body.positions.size(); ++i)
        body.positions[i] = body.normals[i] =
            glm::mat3(0.6, 0.48, 0.64, -0.8, 0.36, 0.48, 0, -0.8, 0.6) * body.positions[i];
    GltfBuilder gltf;
    gltf.addModel({body}, material);
    addSkin(gltf, 0, {body});
    const Root character = rootOf(gltf);
    character->setMatrix({});
    const Root classic = classicRoot(isLit);
    const Root ours = new osg::MatrixTransform(classic->getMatrix());
    for (int i = 0; i < 100; ++i) {
        place(*classic, classicCharacter(body), gridPlace(i, 100, 4));
        place(*ours, osg::clone(character.get(), osg::CopyOp::DEEP_COPY_NODES), gridPlace(i, 100, 4));
    }
    compareCrowd("100 skinned characters of 5,120 triangles", classic, ours, 100, 2);
}

} // namespace

void benchCrowds() {
    compareCrowds(true);
    fmt::print("\n");
    compareCrowds(false);
}

} // namespace bench
