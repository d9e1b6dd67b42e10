#include "import/ImportNode.h"

#include "import/Extras.h"
#include "scene/Coverage.h"

namespace osgTessera::import {

using document::Collection;
using document::itemsOf;
using document::Json;
using document::memberOf;

osg::Matrixd matrixOf(const tinygltf::Node& node) {
    // glTF's columns are OSG's rows, so the numbers come in the same order.
    return node.matrix.empty() ? trsOf(node).matrix() : osg::Matrixd(node.matrix.data());
}

scene::Trs trsOf(const tinygltf::Node& node) {
    scene::Trs trs;
    if (osg::Quat scaleAxes; !node.matrix.empty())
        matrixOf(node).decompose(trs.translation, trs.rotation, trs.scale, scaleAxes);
    std::ranges::copy(node.translation, trs.translation.ptr());
    std::ranges::copy(node.rotation, trs.rotation._v);
    std::ranges::copy(node.scale, trs.scale.ptr());
    return trs;
}

osg::ref_ptr<const scene::Instances> importInstances(const Json& node, ArrayImporter& arrays) {
    const Json& attributes = memberOf(document::extensionOf(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (!attributes.IsObject() || attributes.ObjectEmpty())
        return nullptr;
    const int first = attributes.MemberBegin()->value.GetInt();
    const std::size_t count = arrays.source().accessor(first).count;
    if (count == 0)
        throw document::Error("accessors[{}] has no instances", first);
    arrays.charge(first, count, sizeof(scene::Trs) + 6 * sizeof(glm::vec4));
    std::vector<scene::Trs> places(count);
    const auto read = [&](const char* name, int components, auto member) {
        const Json& accessor = memberOf(attributes, name);
        if (!accessor.IsInt())
            return;
        const std::vector<float> values = arrays.numbers(accessor.GetInt(), components);
        if (values.size() != count * components)
            throw document::Error("{} has {} instances, but accessors[{}] has {}", name, values.size() / components,
                                  first, count);
        for (std::size_t i = 0; i < count; ++i)
            std::copy_n(&values[i * components], components, (places[i].*member)._v);
    };
    read("TRANSLATION", 3, &scene::Trs::translation);
    read("ROTATION", 4, &scene::Trs::rotation);
    read("SCALE", 3, &scene::Trs::scale);
    return new scene::Instances(std::move(places));
}

osg::ref_ptr<scene::Pose> importPose(ArrayImporter& arrays, int node, const scene::Mesh& mesh,
                                     document::Warnings& warnings) {
    const document::Document& document = arrays.source();
    const Json& json = document.all(Collection::Nodes)[node];
    const Json& skin = memberOf(json, "skin");
    const std::size_t joints =
        skin.IsInt() ? itemsOf(memberOf(document.all(Collection::Skins)[skin.GetUint()], "joints")).size() : 0;
    std::size_t jointsNeeded = 0;
    for (const scene::Primitive& primitive : mesh.primitives()) {
        if (const auto& deformation = primitive.geometry.vertices.deformation)
            jointsNeeded = std::max(jointsNeeded, deformation->jointBoxes.size());
    }
    if (skin.IsInt() && jointsNeeded > joints)
        warnings.add("nodes[{}]: its mesh names joint {}, but skins[{}] has {}; it is drawn without the skin", node,
                     jointsNeeded - 1, skin.GetInt(), joints);
    const bool isSkinned = jointsNeeded > 0 && jointsNeeded <= joints;

    std::vector<float> weights(mesh.morphTargetCount());
    if (!isSkinned && weights.empty())
        return nullptr;
    arrays.charge(Collection::Nodes, node, weights.size() + joints, 128);
    for (const Json* holder : {&document.all(Collection::Meshes)[memberOf(json, "mesh").GetUint()], &json}) {
        const std::span<const Json> stated = itemsOf(memberOf(*holder, "weights"));
        for (std::size_t i = 0; i < std::min(stated.size(), weights.size()); ++i)
            weights[i] = std::clamp(stated[i].GetFloat(), -1e6f, 1e6f);
    }
    return new scene::Pose(std::move(weights), isSkinned ? joints : 0);
}

osg::ref_ptr<osg::LOD> importLevels(const Json& node, std::size_t levels) {
    const std::span<const Json> coverages = itemsOf(memberOf(memberOf(node, "extras"), "MSFT_screencoverage"));
    osg::ref_ptr<osg::LOD> lod = new osg::LOD;
    lod->setRangeMode(osg::LOD::PIXEL_SIZE_ON_SCREEN);
    // The Optimizer would fuse it with a sibling.
    lod->addDescription(keepDescription);
    float largest = FLT_MAX;
    for (unsigned level = 0; level < levels; ++level) {
        // With no hint, each level takes over at half the size, and the last stays.
        const double unstated = level + 1 == levels ? 0 : std::pow(0.25, level + 1);
        const double coverage = level < coverages.size() ? document::numberOf(coverages[level], unstated) : unstated;
        const float least = std::min(
            static_cast<float>(std::sqrt(std::clamp(coverage, 0.0, 1.0)) * scene::coveredScreenPixels), largest);
        lod->setRange(level, least, std::exchange(largest, least));
    }
    return lod;
}

void alignLevel(osg::MatrixTransform& level, const osg::LOD& levels) {
    const osg::MatrixTransform& highest = *levels.getChild(0)->asTransform()->asMatrixTransform();
    if (!level.getMatrix().isIdentity() || scene::mirrors(highest.getMatrix()))
        return;
    const auto miss = [&] {
        return (level.getBound().center() - highest.getBound().center()).length() +
               std::abs(level.getBound().radius() - highest.getBound().radius());
    };
    const float unmoved = miss();
    level.setMatrix(highest.getMatrix());
    if (!(miss() < 0.5f * unmoved))
        level.setMatrix({});
}

} // namespace osgTessera::import
