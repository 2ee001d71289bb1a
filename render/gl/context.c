#include "render/gl/context.h"

#include "render/base/memory.h"
#include "render/base/parallel.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 64
};

/* Terminating a display destroys its contexts. */
static void close_display(void *display) {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    eglReleaseThread();
}

/* Only a context that asks for it is told when the GPU is reset. Not every driver can tell. */
static EGLContext create_context(EGLDisplay display) {
    const EGLint plain[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint told[] = {EGL_CONTEXT_MAJOR_VERSION, 3,
                           EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                           EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, told);
    return context != EGL_NO_CONTEXT
               ? context
               : eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, plain);
}

/* On success a context is current. */
static EGLDisplay open_display(EGLenum platform, void *native) {
    EGLDisplay display = eglGetPlatformDisplay(platform, native, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return EGL_NO_DISPLAY;
    eglBindAPI(EGL_OPENGL_ES_API);
    EGLContext context = create_context(display);
    if (context != EGL_NO_CONTEXT &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return display;
    close_display(display);
    return EGL_NO_DISPLAY;
}

static int list_devices(EGLDeviceEXT devices[MOST_DEVICES]) {
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLint count = 0;
    return query && query(MOST_DEVICES, devices, &count) ? count : 0;
}

static bool is_listed_as_software(EGLDeviceEXT device) {
    PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *extensions = query ? query(device, EGL_EXTENSIONS) : NULL;
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static const char *renderer_name(void) {
    return (const char *)glGetString(GL_RENDERER);
}

/* Mesa falls back to software without saying so, so the renderer's name has the last word. */
bool context_is_software(void) {
    return strstr(renderer_name(), "llvmpipe") || strstr(renderer_name(), "softpipe");
}

static EGLDisplay require(EGLDisplay display, bool software) {
    if (display == EGL_NO_DISPLAY)
        return display;
    if (context_is_software() == software)
        return display;
    close_display(display);
    return EGL_NO_DISPLAY;
}

static EGLDisplay open_first_device(bool software) {
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLDisplay display = EGL_NO_DISPLAY;
    for (int i = 0, count = list_devices(devices); i < count && display == EGL_NO_DISPLAY; i++)
        if (is_listed_as_software(devices[i]) == software)
            display = require(open_display(EGL_PLATFORM_DEVICE_EXT, devices[i]), software);
    return display;
}

static EGLDisplay open_cpu(struct scope *scope) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    EGLDisplay display = require(open_display(EGL_PLATFORM_SURFACELESS_MESA, NULL), true);
    /* Another vendor's EGL may have answered for the surfaceless platform. */
    if (display == EGL_NO_DISPLAY)
        display = open_first_device(true);
    if (display == EGL_NO_DISPLAY && memory_ulimit())
        fail(scope, ERROR_NO_DEVICE,
             "The software renderer cannot be loaded. It may be out of memory: raise %s.",
             memory_ulimit());
    if (display == EGL_NO_DISPLAY)
        fail(scope, ERROR_NO_DEVICE,
             "EGL offers no software renderer. Install Mesa's llvmpipe (on Debian and Ubuntu, "
             "libegl-mesa0 and libgl1-mesa-dri).");
    return display;
}

static EGLDisplay open_numbered(struct scope *scope, int index) {
    EGLDeviceEXT devices[MOST_DEVICES];
    int count = list_devices(devices);
    if (index >= count)
        fail(scope, ERROR_NO_DEVICE,
             "There is no device %d: EGL lists %d, counted from 0. Use a lower number, or auto.",
             index, count);
    EGLDisplay display = open_display(EGL_PLATFORM_DEVICE_EXT, devices[index]);
    if (display == EGL_NO_DISPLAY)
        fail(scope, ERROR_NO_DEVICE, "Device %d gives no OpenGL ES 3 context. Try auto.", index);
    return display;
}

static EGLDisplay open_device(struct scope *scope, int device) {
    if (device >= 0)
        return open_numbered(scope, device);
    EGLDisplay display = device == DEVICE_CPU ? EGL_NO_DISPLAY : open_first_device(false);
    if (display == EGL_NO_DISPLAY && device == DEVICE_GPU)
        fail(scope, ERROR_NO_DEVICE,
             "EGL finds no GPU with OpenGL ES 3. Install the GPU's driver (in an NVIDIA container, "
             "add graphics to NVIDIA_DRIVER_CAPABILITIES), or use the device auto or cpu.");
    return display == EGL_NO_DISPLAY ? open_cpu(scope) : display;
}

const char *context_create(struct scope *scope, int device) {
    /* llvmpipe does not see a cgroup's quota. With 0 it draws on the calling thread. */
    int cores = core_count();
    setenv("LP_NUM_THREADS", scope_format(scope, "%d", cores > 1 ? cores : 0), false);
    scope_defer(scope, close_display, open_device(scope, device));
    return scope_format(scope, "%s", renderer_name());
}
