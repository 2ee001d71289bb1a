/* What project files mean for the inputs of a run. Each is read once. */
#pragma once

#include "api/scene/project.h"
#include "server/batch/dependencies.h"
#include "server/batch/inputs.h"
#include "server/cli/job.h"

struct project_cache *project_cache_create(struct scope *scope);
/* The project file of `path`, or NULL. Fails if it is not JSON. */
struct project_file *project_cache_find(struct project_cache *cache, const char *path);

/*
 * Reads the project files of these inputs, fails if one is wrong, and prints the patterns that
 * match nothing. Adds to `dependencies` each place where one is or may arrive, also if it fails.
 */
struct project_cache *settings_load(struct scope *scope, const struct names *inputs,
                                    const struct backend_options *backend,
                                    struct dependencies *dependencies);

/* It renders with the project file as it was loaded, even if that is saved during the run. */
struct job settings_job(struct scope *scope, struct project_cache *cache, const struct input *input,
                        struct overrides overrides, const char *target);
/* As `request_peek`, for such a job. */
const json_t *settings_peek(struct scope *scope, const struct job *job);
/* As `project_key`, for a job that renders `input`. */
const char *settings_key(struct scope *scope, const struct input *input, const struct job *job);
