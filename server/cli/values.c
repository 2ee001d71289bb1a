#include "server/cli/values.h"

#include "api/plugins.h"
#include "api/request.h"
#include "render/gl/device.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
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
    (void)scope;
    (void)source;
    (void)text;
    *(bool *)target = true;
}

void read_device(struct scope *scope, const char *source, const char *text, void *target) {
    static const struct {
        const char *name;
        int device;
    } devices[] = {{"auto", DEVICE_AUTO}, {"cpu", DEVICE_CPU}, {"gpu", DEVICE_GPU}};
    for (size_t i = 0; i < COUNT(devices); i++)
        if (strcmp(text, devices[i].name) == 0) {
            *(int *)target = devices[i].device;
            return;
        }
    if (!isdigit((unsigned char)*text))
        fail(scope, ERROR_BAD_USAGE,
             "%s: \"%s\" is not a device. Use auto, cpu, gpu or a device's index.", source, text);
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
