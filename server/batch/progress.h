/* How far a run is, on standard error: a bar on a terminal, and a line for each job elsewhere. */
#pragma once

#include "render/base/text.h"

struct progress {
    size_t done, total;
    bool quiet, has_bar;
    double start;
};

struct progress progress_start(size_t total, bool quiet);
/* `error` is NULL for a job that succeeded. */
void progress_step(struct progress *progress, const char *name, const char *error,
                   const struct names *remarks);
void progress_end(const struct progress *progress);
