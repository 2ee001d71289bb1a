/*
 * Renders jobs in forked processes: llvmpipe draws one scene at a time in each, and a crash then
 * costs one job. They write no files, so they can be killed at any moment. The caller must not have
 * made an engine or started a thread.
 */
#pragma once

#include "server/batch/uses.h"
#include "server/cli/job.h"

struct outcome {
    bool failed;
    struct error error;
    struct result result;
    struct uses uses; /* also of a job that failed */
};

struct crew_plan {
    const struct backend_options *backend;
    int size;
    const struct job *jobs;
    size_t job_count;
    /* Called in this process as each job ends. `scratch` holds the outcome, and ends with the call.
     */
    void (*take)(struct scope *scratch, void *context, size_t job, const struct outcome *outcome);
    void *context;
};

/*
 * False if a signal asked to stop. Such signals are held until `scope` ends, so the caller can
 * record what was done. Fails if no renderer can be made.
 */
bool crew_run(struct scope *scope, const struct crew_plan *plan);
