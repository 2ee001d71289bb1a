/*
 * Renders jobs in a pool of forked workers: llvmpipe draws one scene at a time in a process, and a
 * crash then costs one job. They write no files, so they can be killed at any moment. The caller
 * must not have made an engine or started a thread.
 */
#pragma once

#include "server/batch/dependencies.h"
#include "server/cli/job.h"

struct outcome {
    size_t job;
    const struct error *error; /* NULL if it succeeded */
    struct result result;
    struct dependencies dependencies; /* also of a job that failed */
    struct bytes video;               /* for the gallery, or empty */
};

struct fork_options {
    const struct backend_options *backend;
    size_t workers;
    const struct job *jobs;
    size_t job_count;
    /* Called in this process as each job ends. `scratch` holds the outcome, and ends with the call.
     */
    void (*finished)(struct scope *scratch, void *context, const struct outcome *outcome);
    void *context;
};

/*
 * False if a signal asked to stop. Such signals are blocked until `scope` ends, so the caller can
 * record what was done. Fails if no renderer can be made.
 */
bool forks_render(struct scope *scope, const struct fork_options *options);
