#include "offscreen/EglContext.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

namespace osgTessera::offscreen {
namespace {

std::vector<EGLDeviceEXT> listDevices() {
    const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    std::vector<EGLDeviceEXT> devices(16);
    EGLint count = 0;
    if (query)
        query(static_cast<EGLint>(devices.size()), devices.data(), &count);
    devices.resize(static_cast<std::size_t>(count));
    return devices;
}

class EglContext : public osg::GraphicsContext {
public:
    EglContext(int width, int height, int samples, bool isCore) {
        _traits = new Traits;
        _traits->glContextProfileMask = isCore ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : 0;
        _traits->width = width;
        _traits->height = height;
        _traits->samples = static_cast<unsigned>(samples);
        _traits->pbuffer = true;
        _traits->doubleBuffer = true;
        for (EGLDeviceEXT device : listDevices()) {
            if (open(device)) {
                setState(new osg::State);
                getState()->setGraphicsContext(this);
                getState()->setContextID(createNewContextID());
                return;
            }
        }
    }

    bool valid() const override { return _surface != EGL_NO_SURFACE; }
    bool realizeImplementation() override { return valid(); }
    bool isRealizedImplementation() const override { return valid(); }
    bool makeCurrentImplementation() override {
        return eglBindAPI(EGL_OPENGL_API) && eglMakeCurrent(_display, _surface, _surface, _context);
    }
    bool makeContextCurrentImplementation(GraphicsContext*) override { return false; }
    bool releaseContextImplementation() override {
        return eglMakeCurrent(_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    void bindPBufferToTextureImplementation(GLenum) override {}
    /// Nothing is shown, so a frame ends when it is drawn.
    void swapBuffersImplementation() override { glFinish(); }

    void closeImplementation() override {
        if (valid()) {
            eglDestroySurface(_display, std::exchange(_surface, EGL_NO_SURFACE));
            eglDestroyContext(_display, _context);
        }
    }

protected:
    ~EglContext() override { close(true); }

private:
    bool open(EGLDeviceEXT device) {
        // With no size asked for any channel, EGL lists the smallest buffer first: 8 bits a channel, like a window.
        // clang-format off
        const std::array<EGLint, 11> wanted{
            EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_BUFFER_SIZE, 24,
            EGL_DEPTH_SIZE, 24, EGL_SAMPLES, static_cast<EGLint>(_traits->samples), EGL_NONE};
        // clang-format on
        EGLConfig config = nullptr;
        EGLint count = 0;
        _display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (!eglInitialize(_display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API) ||
            !eglChooseConfig(_display, wanted.data(), &config, 1, &count) || count == 0)
            return false;

        const std::array<EGLint, 5> core{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
        _context =
            eglCreateContext(_display, config, EGL_NO_CONTEXT, _traits->glContextProfileMask ? core.data() : nullptr);
        if (_context == EGL_NO_CONTEXT)
            return false;
        const std::array<EGLint, 5> size{EGL_WIDTH, _traits->width, EGL_HEIGHT, _traits->height, EGL_NONE};
        _surface = eglCreatePbufferSurface(_display, config, size.data());
        if (!valid())
            eglDestroyContext(_display, _context);
        return valid();
    }

    EGLDisplay _display = EGL_NO_DISPLAY;
    EGLContext _context = EGL_NO_CONTEXT;
    EGLSurface _surface = EGL_NO_SURFACE;
};

} // namespace

osg::ref_ptr<osg::GraphicsContext> createEglContext(int width, int height, int samples, bool isCore) {
    osg::ref_ptr<osg::GraphicsContext> context = new EglContext(width, height, samples, isCore);
    if (!context->valid())
        throw std::runtime_error("no EGL device gives an OpenGL context of " + std::to_string(width) + "x" +
                                 std::to_string(height) + " with " + std::to_string(samples) +
                                 " samples; without a GPU, install Mesa (libegl-mesa0 and libgl1-mesa-dri)");
    return context;
}

} // namespace osgTessera::offscreen
