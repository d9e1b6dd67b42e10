#include "Commands.h"

#include <osgTessera/Animation.h>
#include <osgTessera/Appearance.h>
#include <osgTessera/Parts.h>
#include <osgTessera/Statistics.h>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <osg/ComputeBoundsVisitor>

#include <algorithm>

namespace osgTessera::cli {
namespace {

using Json = nlohmann::ordered_json;

Json boundsOf(osg::Node& node) {
    osg::ComputeBoundsVisitor visitor;
    node.accept(visitor);
    const osg::BoundingBox& box = visitor.getBoundingBox();
    if (!box.valid())
        return nullptr;
    return {{"min", {box.xMin(), box.yMin(), box.zMin()}}, {"max", {box.xMax(), box.yMax(), box.zMax()}}};
}

Json clipsOf(osg::Node& node) {
    Json clips = Json::array();
    const osgAnimation::BasicAnimationManager* manager = animationManagerOf(node);
    for (const auto& clip : manager ? manager->getAnimationList() : osgAnimation::AnimationList())
        clips.push_back({{"name", clip->getName()}, {"seconds", clip->getDuration()}});
    return clips;
}

Json cameraNamesOf(osg::Node& node) {
    Json names = Json::array();
    for (const Camera& camera : camerasOf(node))
        names.push_back({{"name", camera.name.empty() ? camera.node->getName() : camera.name}});
    return names;
}

Json jointListOf(osg::Node& node) {
    Json joints = Json::array();
    for (const Joint& joint : jointsOf(node))
        joints.push_back({{"name", joint.articulation + " " + joint.stage},
                          {"type", joint.type},
                          {"minimum", joint.minimum},
                          {"maximum", joint.maximum}});
    return joints;
}

/// A list's length, and its items' names.
std::string summaryOf(const Json& list) {
    std::vector<std::string> names;
    for (const Json& item : list)
        names.push_back(item.is_object() ? item["name"] : item);
    return fmt::format("{}{}{}", names.size(), names.empty() ? "" : ": ", fmt::join(names, ", "));
}

void printText(const Json& report) {
    for (const auto& item : report.items()) {
        const Json& value = item.value();
        if (value.is_number())
            fmt::print("{:<17}{}\n", item.key(), value.get<std::size_t>());
        else if (value.is_string())
            fmt::print("{:<17}{}\n", item.key(), value.get<std::string>());
        else if (value.is_array())
            fmt::print("{:<17}{}\n", item.key(),
                       item.key() == "warnings" ? std::to_string(value.size()) : summaryOf(value));
        else if (value.is_object())
            fmt::print("{:<17}{:g} to {:g} (Z up)\n", item.key(),
                       fmt::join(value["min"].get<std::vector<double>>(), ","),
                       fmt::join(value["max"].get<std::vector<double>>(), ","));
    }
}

} // namespace

void info(const LoadRequest& request, bool asJson) {
    const ReadResult model = load(request);
    const Statistics counts = collectStatistics(*model.root);
    const Json report{{"file", request.file},
                      {"nodes", std::ranges::count_if(model.nodes, [](const auto& node) { return node.valid(); })},
                      {"meshes", counts.meshes},
                      {"primitives", counts.primitives},
                      {"vertices", counts.vertices},
                      {"triangles", counts.triangles},
                      {"quads", counts.quads},
                      {"outlineEdges", counts.outlineEdges},
                      {"materials", counts.materials},
                      {"packedMaterials", counts.packedMaterials},
                      {"images", counts.images},
                      {"decodedImages", counts.decodedImages},
                      {"animations", clipsOf(*model.root)},
                      {"variants", variantsOf(*model.root)},
                      {"cameras", cameraNamesOf(*model.root)},
                      {"joints", jointListOf(*model.root)},
                      {"bounds", boundsOf(*model.root)},
                      {"warnings", model.warnings}};
    if (asJson)
        fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
    else
        printText(report);
}

} // namespace osgTessera::cli
