#include "offscreen/Shot.h"

#include "offscreen/OffscreenViewer.h"

#include <osgTessera/Parts.h>

#include <fmt/format.h>
#include <osgDB/FileNameUtils>

namespace osgTessera::offscreen {
namespace {

constexpr double framesPerSecond = 30;

Camera cameraNamed(osg::Node& scene, const std::string& name) {
    const std::vector<Camera> cameras = camerasOf(scene);
    for (std::size_t i = 0; i < cameras.size(); ++i) {
        if (cameras[i].name == name || cameras[i].node->getName() == name || name == std::to_string(i))
            return cameras[i];
    }
    throw std::runtime_error(fmt::format("cameras: none of the scene's {} is \"{}\"", cameras.size(), name));
}

} // namespace

void takeShot(osg::Node& scene, const Shot& shot, const std::function<void(double)>& onFrame) {
    if (const std::string type = osgDB::getLowerCaseFileExtension(shot.output); type != "png" && type != "tga")
        throw std::runtime_error(shot.output.string() + ": its name must end in .png or .tga");
    OffscreenViewer viewer(shot.size[0], shot.size[1], shot.samples);
    if (shot.background)
        viewer.camera().setClearColor(*shot.background);

    viewer.setTime(shot.time);
    const Pose home = viewer.show(&scene);
    const osg::Vec3d target = shot.target.value_or(home.target);
    const Pose start{shot.eye.value_or(target + home.eye - home.target), target};
    if (start.eye == start.target)
        throw std::runtime_error("the eye and the target are the same point");

    const int frames = shot.frames;
    for (int frame = 0; frame < frames; ++frame) {
        viewer.look(poseAlong(start, shot.motion, static_cast<double>(frame) / frames));
        viewer.setTime(shot.time + frame / framesPerSecond);
        if (!shot.camera.empty()) {
            viewer.update();
            lookThrough(cameraNamed(scene, shot.camera), static_cast<double>(shot.size[0]) / shot.size[1],
                        viewer.camera());
        }
        std::filesystem::path file = shot.output;
        if (frames > 1)
            file.replace_filename(fmt::format("{}_{:04}{}", file.stem().string(), frame, file.extension().string()));
        saveImage(*viewer.capture(), file);
        if (onFrame)
            onFrame((frame + 1.0) / frames);
    }
}

} // namespace osgTessera::offscreen
