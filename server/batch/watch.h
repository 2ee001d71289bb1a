/* Renders again whenever what was rendered changes. */
#pragma once

#include "server/batch/dependencies.h"

struct watch {
    const struct names *operands;
    const char *output;
    const char *effects; /* the folder of plugins, or NULL */
    /* Adds the files that it depends on to `dependencies`, also if it then fails. */
    void (*render)(struct scope *scope, const void *context, struct dependencies *dependencies);
    const void *context;
};

/* Prints the errors of `render`, and goes on until a signal ends the process. */
noreturn void watch_run(struct scope *scope, const struct watch *watch);
