/* Linked into the programs of the instrumented build, and no others. */
#include <dlfcn.h>

/*
 * EGL unloads Mesa's driver when it ends. What the driver's globals still point to would then look
 * leaked, and from no known module, so the driver stays loaded.
 */
int dlclose(void *handle) {
    (void)handle;
    return 0;
}
