#include "Commands.h"

#include "offscreen/OffscreenViewer.h"

#include <fmt/core.h>

namespace osgTessera::cli {

void render(const LoadRequest& model, const RenderRequest& request) {
    const ReadResult result = load(model);
    offscreen::OffscreenViewer viewer(request.size[0], request.size[1], request.samples);
    if (request.background)
        viewer.camera().setClearColor(*request.background);

    const offscreen::Pose home = viewer.show(result.root.get());
    const osg::Vec3d target = request.target.value_or(home.target);
    const offscreen::Pose start{request.eye.value_or(target + home.eye - home.target), target};
    if (start.eye == start.target)
        throw std::runtime_error("the eye and the target are the same point");

    const int frames = request.frames;
    for (int frame = 0; frame < frames; ++frame) {
        viewer.look(offscreen::poseAlong(start, request.motion, static_cast<double>(frame) / frames));
        std::filesystem::path file = request.output;
        if (frames > 1)
            file.replace_filename(fmt::format("{}_{:04}{}", file.stem().string(), frame, file.extension().string()));
        offscreen::saveImage(*viewer.capture(), file);
    }
}

} // namespace osgTessera::cli
