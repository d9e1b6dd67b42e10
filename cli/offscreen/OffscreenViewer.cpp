#include "offscreen/OffscreenViewer.h"

#include "offscreen/EglContext.h"

#include <osg/ComputeBoundsVisitor>
#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

#include <fstream>
#include <system_error>

namespace osgTessera::offscreen {

OffscreenViewer::OffscreenViewer(int width, int height, int samples) : _viewer(new osgViewer::Viewer) {
    _viewer->setThreadingModel(osgViewer::Viewer::SingleThreaded);
    _viewer->setReleaseContextAtEndOfFrameHint(false);
    camera().setGraphicsContext(createEglContext(width, height, samples));
    camera().setViewport(0, 0, width, height);
    osg::Matrixd& projection = camera().getProjectionMatrix();
    projection(0, 0) = projection(1, 1) * height / width;
    _viewer->realize();
}

void OffscreenViewer::update() {
    _viewer->getFrameStamp()->setSimulationTime(_time);
    _viewer->updateTraversal();
}

Pose OffscreenViewer::show(osg::Node* scene) {
    _viewer->setSceneData(scene);
    update();
    osg::ComputeBoundsVisitor visitor;
    scene->accept(visitor);
    osg::BoundingSphere bounds;
    bounds.expandBy(visitor.getBoundingBox());
    const Pose home = homePose(bounds, camera().getProjectionMatrix());
    look(home);
    return home;
}

osg::ref_ptr<osg::Image> OffscreenViewer::capture() {
    // Another viewer on this thread may have drawn since this one did.
    osg::GraphicsContext& context = *camera().getGraphicsContext();
    context.makeCurrent();
    frame();
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->readPixels(0, 0, context.getTraits()->width, context.getTraits()->height, GL_RGB, GL_UNSIGNED_BYTE);
    return image;
}

void saveImage(const osg::Image& image, const std::filesystem::path& file) {
    const std::string extension = osgDB::getLowerCaseFileExtension(file.string());
    const osgDB::ReaderWriter* writer = osgDB::Registry::instance()->getReaderWriterForExtension(extension);
    if (!writer)
        throw std::runtime_error(file.string() + ": OSG has no plugin that writes ." + extension);
    std::ofstream stream(file, std::ios::binary);
    if (!stream || !writer->writeImage(image, stream).success() || !stream.flush())
        throw std::system_error(errno, std::generic_category(), file.string() + ": cannot be written");
}

} // namespace osgTessera::offscreen
