/* How far a run is, on standard error: a bar on a terminal, and a line for each job elsewhere. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct progress {
    size_t done, total;
    bool quiet, has_bar;
    double start;
};

struct progress progress_start(size_t total, bool quiet);
/* `error` is NULL for a job that succeeded. */
void progress_step(struct progress *progress, const char *name, const char *error);
/* Prints a line above the bar. */
void progress_say(const struct progress *progress, const char *name, const char *words);
void progress_end(const struct progress *progress);
