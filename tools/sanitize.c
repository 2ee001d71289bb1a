/* Linked into the programs of the instrumented build, and no others. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <dlfcn.h>
#include <stddef.h>

/*
 * EGL unloads Mesa's driver when it ends. What the driver's globals still point to would then look
 * leaked, and from no known module, so the driver stays loaded.
 */
int dlclose(void *handle) {
    (void)handle;
    return 0;
}

/*
 * A live llvmpipe holds its last draw's textures by unaligned pointers, which look like leaks. And
 * Mesa's exit handler really leaks the writes to its disk cache that still wait.
 */
static void end_display(void *unused) {
    (void)unused;
    EGLDisplay display = eglGetCurrentDisplay();
    if (display == EGL_NO_DISPLAY)
        return;
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

/* glibc's. Unlike with atexit, the call comes before every exit handler, even a later one. */
int at_thread_exit(void (*call)(void *), void *object,
                   void *address_in_module) __asm__("__cxa_thread_atexit_impl");

__attribute__((constructor)) static void end_display_at_exit(void) {
    static char in_module;
    at_thread_exit(end_display, NULL, &in_module);
}
