/* Renders many inputs into a folder, skipping those that have not changed. */
#pragma once

#include "server/batch/dependencies.h"
#include "server/cli/job.h"

struct batch_options {
    const char *output;
    struct backend_options backend;
    struct overrides overrides;
    int jobs;
    bool force, quiet;
    const char *target; /* of an export; NULL for a render */
};

/*
 * Fails at the end if any input did. Either way it adds the files that the outputs depend on to
 * `dependencies`, in `scope`. A signal to stop is held until the scope ends.
 */
void batch_run(struct scope *scope, const struct batch_options *options,
               const struct names *operands, struct dependencies *dependencies);
