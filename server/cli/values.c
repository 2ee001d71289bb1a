#include "server/cli/values.h"

#include "api/scene/plugins.h"
#include "api/scene/request.h"
#include "render/base/limits.h"
#include "render/gl/device.h"
#include "server/http/listener.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAST_PORT = 65535,
    LAST_DEVICE = 255
};

int whole_number(struct scope *scope, const char *source, const char *text, int low, int high) {
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number < low || number > high)
        fail(scope, ERROR_BAD_USAGE, "%s: \"%s\" is not a whole number from %d to %d.", source,
             text, low, high);
    return (int)number;
}

void read_text(struct scope *scope, const char *source, const char *text, void *target) {
    if (!*text)
        fail(scope, ERROR_BAD_USAGE, "%s is empty. Give it a value.", source);
    *(const char **)target = text;
}

void read_flag(struct scope *scope, const char *source, const char *text, void *target) {
    bool is_on = !text || strcmp(text, "1") == 0 || strcasecmp(text, "true") == 0;
    if (!is_on && strcmp(text, "0") != 0 && strcasecmp(text, "false") != 0)
        fail(scope, ERROR_BAD_USAGE, "%s: \"%s\" is not 1, true, 0 or false.", source, text);
    *(bool *)target = is_on;
}

void read_address(struct scope *scope, const char *source, const char *text, void *target) {
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text)
        fail(scope, ERROR_BAD_USAGE, "%s: \"%s\" is not HOST:PORT, as in 127.0.0.1:8080.", source,
             text);
    int bracket = text[0] == '[' && colon[-1] == ']';
    *(struct address *)target = (struct address){
        scope_format(scope, "%.*s", (int)(colon - text) - 2 * bracket, text + bracket),
        whole_number(scope, source, colon + 1, 0, LAST_PORT)};
}

void read_device(struct scope *scope, const char *source, const char *text, void *target) {
    if (strcmp(text, "auto") == 0)
        *(int *)target = DEVICE_AUTO;
    else if (strcmp(text, "cpu") == 0)
        *(int *)target = DEVICE_CPU;
    else if (strcmp(text, "gpu") == 0)
        *(int *)target = DEVICE_GPU;
    else if (!isdigit((unsigned char)*text))
        fail(scope, ERROR_BAD_USAGE,
             "%s: \"%s\" is not a device. Use auto, cpu, gpu or a device's index.", source, text);
    else
        *(int *)target = whole_number(scope, source, text, 0, LAST_DEVICE);
}

static const char *only_folder(struct scope *scope, const char *source, const char *text,
                               bool repeated) {
    if (!*text || repeated)
        fail(scope, ERROR_BAD_USAGE, "%s takes one folder, once.", source);
    return text;
}

void read_plugins(struct scope *scope, const char *source, const char *text, void *target) {
    struct bundle **plugins = target;
    *plugins = plugins_read(scope, only_folder(scope, source, text, *plugins != NULL));
}

void read_plugin_folder(struct scope *scope, const char *source, const char *text, void *target) {
    const char **folder = target;
    *folder = only_folder(scope, source, text, *folder != NULL);
}

void read_override(struct scope *scope, const char *source, const char *text, void *target) {
    struct overrides *overrides = target;
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        fail(scope, ERROR_BAD_USAGE, "%s: \"%s\" is not PATH=VALUE, as in output.frames=30.",
             source, text);
    vector_push(scope, overrides,
                {scope_format(scope, "%.*s", (int)(equals - text), text), equals + 1});
}

void read_style(struct scope *scope, const char *source, const char *text, void *target) {
    read_override(scope, source, scope_format(scope, "water.style=%s", text), target);
}

void read_limit(struct scope *scope, const char *source, const char *text, void *target) {
    (void)source;
    (void)target;
    limits_inherit(scope);
    limits_set(scope, text);
    setenv(LIMIT_VARIABLE, limits_describe(scope), true);
}

void limits_inherit(struct scope *scope) {
    const char *settings = getenv(LIMIT_VARIABLE);
    limits_set(scope, settings ? settings : "");
}
