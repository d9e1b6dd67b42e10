#include "offscreen/EglContext.h"
#include "support/ImageFiles.h"
#include "support/Pipelines.h"
#include "support/Rigs.h"

#include <osgTessera/LiveHeights.h>

#include <osg/Texture2D>
#include <osgViewer/CompositeViewer>

using namespace fixtures;
using namespace osgTessera;

namespace {

/// Tessellated, displaced and outlined; skinned; and instanced.
GltfBuilder mixture() {
    GltfBuilder gltf;
    Shape ring = torus(6, 4);
    ring.outlineQuads();
    const Json paint{{"pbrMetallicRoughness",
                      {{"metallicFactor", 0}, {"baseColorTexture", gltf.addTexture(solidPng({1, 0.5, 0, 1}))}}}};
    gltf.addModel({ring}, gltf.displaced(paint, heightPng(16, [](glm::vec2 at) { return hills(at, 1); }), 0.1f));
    const Shape ball = sphere(8, 6).placed({0, 1, 0}, 0.4f).withoutQuads();
    gltf.addModel({ball}, paint);
    addSkin(gltf, 1, {ball});
    gltf.addModel({box(glm::vec3(0), glm::vec3(0.3f))}, Json::object());
    addInstances(gltf, 4, {{-1, 1, 0}, {1, 1, 0}});
    for (const int node : {1, 4})
        gltf.json["nodes"][node]["extras"]["osgTessera"] = {{"version", 1}, {"tessellation", "off"}};
    return gltf;
}

/// Keeps what a camera drew last.
class Recorder : public osg::Camera::DrawCallback {
public:
    using DrawCallback::operator();
    void operator()(osg::RenderInfo& info) const override {
        const osg::Viewport& area = *info.getCurrentCamera()->getViewport();
        image->readPixels(static_cast<int>(area.x()), 0, static_cast<int>(area.width()),
                          static_cast<int>(area.height()), GL_RGB, GL_UNSIGNED_BYTE);
    }
    osg::ref_ptr<osg::Image> image = new osg::Image;
};

Picture aim(osg::Camera& camera, osg::GraphicsContext* context, double distance = 5, int left = 0) {
    camera.setGraphicsContext(context);
    camera.setViewport(left, 0, 128, 128);
    camera.setClearColor({1, 0, 1, 1});
    camera.setProjectionMatrixAsPerspective(40, 1, 0.1, 100);
    camera.setViewMatrixAsLookAt(osg::Vec3d(0, -0.8, 0.6) * distance, {}, {0, 0, 1});
    const osg::ref_ptr<Recorder> recorder = new Recorder;
    camera.setFinalDrawCallback(recorder.get());
    return Picture(recorder->image);
}

osg::ref_ptr<osg::GraphicsContext> newContext(bool isCore = false) {
    return offscreen::createEglContext(256, 128, 0, isCore);
}

class Hosts : public PipelineTest {
protected:
    ReadResult model() const { return read(mixture(), "pipeline=" + GetParam()); }

    /// By a plain viewer, of a model of its own.
    Picture expected(double distance = 5, double time = 0) const {
        osgViewer::Viewer viewer;
        viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
        Picture picture = aim(*viewer.getCamera(), newContext().get(), distance);
        viewer.setSceneData(model().root);
        viewer.frame(0);
        viewer.frame(time);
        EXPECT_GT(picture.covered(), 200);
        return picture;
    }
};
INSTANTIATE_TEST_SUITE_P(In, Hosts, testing::Values("patches", "compute", "mesh"),
                         [](const auto& test) { return test.param; });

} // namespace

TEST_P(Hosts, EveryThreadingModelTakesChangesBetweenFrames) {
    const Picture wanted = expected(5, 1);
    using Viewer = osgViewer::Viewer;
    for (const auto threading : {Viewer::CullDrawThreadPerContext, Viewer::DrawThreadPerContext,
                                 Viewer::CullThreadPerCameraDrawThreadPerContext}) {
        const ReadResult shown = model();
        Viewer viewer;
        viewer.setThreadingModel(threading);
        viewer.setUseConfigureAffinity(false);
        const Picture picture = aim(*viewer.getCamera(), newContext().get());
        viewer.setSceneData(shown.root);
        LiveHeights heights(*shown.root);
        const std::array texel{heights.at(3, 3)};
        for (int frame = 0; frame <= 20; ++frame) {
            setSetting(*shown.nodes[0], "tessellation", frame % 2 == 0 ? "adaptive" : "uniform");
            heights.write(3, 3, 1, frame % 2 == 0 ? texel : std::array{1.0f});
            viewer.frame(frame / 20.0);
        }
        viewer.frame(1);
        viewer.frame(1);
        viewer.stopThreading();
        EXPECT_LT(picture.meanDifference(wanted), 0.5) << threading;
    }
}

TEST_P(Hosts, ViewsOnTwoContextsAndOnOneEachHaveTheirOwnDetail) {
    const ReadResult shown = model();
    std::vector<Picture> pictures;
    {
        osgViewer::CompositeViewer viewer;
        viewer.setThreadingModel(osgViewer::Viewer::CullDrawThreadPerContext);
        viewer.setUseConfigureAffinity(false);
        const std::array contexts{newContext(), newContext()};
        for (int i = 0; i < 3; ++i) {
            const osg::ref_ptr<osgViewer::View> view = new osgViewer::View;
            pictures.push_back(aim(*view->getCamera(), contexts[i / 2].get(), i == 1 ? 20 : 3, 128 * (i % 2)));
            view->setSceneData(shown.root);
            viewer.addView(view.get());
        }
        for (int frame = 0; frame < 3; ++frame)
            viewer.frame(0);
    }
    const Picture near = expected(3);
    EXPECT_LE(pictures[0].differing(near, 2), 4);
    EXPECT_LE(pictures[1].differing(expected(20), 2), 4);
    EXPECT_LE(pictures[2].differing(near, 2), 4);
}

TEST_P(Hosts, RenderToTextureAndAContextOpenedAgain) {
    const ReadResult shown = model();
    const Picture wanted = expected();
    for (int opening = 0; opening < 2; ++opening) {
        const osg::ref_ptr<osg::Camera> camera = new osg::Camera;
        aim(*camera, nullptr);
        camera->setFinalDrawCallback(nullptr);
        camera->setReferenceFrame(osg::Camera::ABSOLUTE_RF);
        camera->setRenderOrder(osg::Camera::PRE_RENDER);
        camera->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
        const osg::ref_ptr<osg::Image> image = new osg::Image;
        image->allocateImage(128, 128, 1, GL_RGB, GL_UNSIGNED_BYTE);
        camera->attach(osg::Camera::COLOR_BUFFER, image.get());
        camera->addChild(shown.root);
        osgViewer::Viewer viewer;
        viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
        aim(*viewer.getCamera(), newContext().get());
        viewer.setSceneData(camera);
        viewer.frame(0);
        EXPECT_LT(Picture(image).differingBeyondSmoothing(wanted, 8), 10) << opening;
    }
}

TEST_P(Hosts, EveryProfileWithAndWithoutMatrixUniformsAndAliasing) {
    const Picture wanted = expected();
    for (const auto& [isCore, hasUniforms, hasAliasing] :
         {std::tuple(false, true, false), {false, false, true}, {false, true, true}, {true, true, true}}) {
        // With no fixed function, OSG needs all three to draw anything.
        osg::DisplaySettings::instance()->setVertexBufferHint(isCore ? osg::DisplaySettings::VERTEX_ARRAY_OBJECT
                                                                     : osg::DisplaySettings::NO_PREFERENCE);
        const osg::ref_ptr<osg::GraphicsContext> context = newContext(isCore);
        context->getState()->setUseModelViewAndProjectionUniforms(hasUniforms);
        context->getState()->setUseVertexAttributeAliasing(hasAliasing);
        // An OSG that is built with fixed function makes calls that a core profile refuses.
        context->getState()->setCheckForGLErrors(osg::State::NEVER_CHECK_GL_ERRORS);
        osgViewer::Viewer viewer;
        viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
        const Picture picture = aim(*viewer.getCamera(), context.get());
        viewer.setSceneData(model().root);
        viewer.frame(0);
        EXPECT_LT(picture.meanDifference(wanted), 1) << isCore << hasUniforms << hasAliasing;
    }
    osg::DisplaySettings::instance()->setVertexBufferHint(osg::DisplaySettings::NO_PREFERENCE);
}
