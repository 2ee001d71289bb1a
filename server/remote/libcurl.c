#include "server/remote/libcurl.h"

#include <dlfcn.h>
#include <pthread.h>

static struct libcurl functions;
static char problem[256];

static void *checked(void *found) {
    if (!found && !*problem)
        snprintf(problem, sizeof problem, "%s", dlerror());
    return found;
}

static void load(void) {
    void *library = checked(dlopen("libcurl.so.4", RTLD_LAZY));
    if (!library)
        return;
#define X(name) functions.name = checked(dlsym(library, "curl_" #name));
    LIBCURL_FUNCTIONS(X)
#undef X
    if (!*problem && functions.global_init(CURL_GLOBAL_DEFAULT))
        snprintf(problem, sizeof problem, "it does not start");
}

const struct libcurl *libcurl_load(struct scope *scope) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (*problem)
        fail(scope, ERROR_INTERNAL, "Asking a service needs libcurl: %s. Install libcurl4.",
             problem);
    return &functions;
}
