/* One input of the command line, and rendering it with this process's engine or by a service. */
#pragma once

#include "api/engine.h"
#include "api/files/json.h"

struct job {
    const char *input; /* a path, or "-" for standard input */
    struct overrides overrides;
    const char *name; /* of a sheet, frames or an exported level; NULL leaves that to the scene */
    const struct file *piped;           /* standard input, or `input` as it has been read already */
    const char *target;                 /* of an export; NULL for a render */
    const struct project_file *project; /* of `input`, or NULL to have it sought */
    bool is_level;                      /* of an LDtk project, whose other levels are jobs too */
};

bool names_standard_input(const char *name);
/* All of standard input if `name` stands for it, or else NULL. Call it once. `path` may be NULL. */
const struct file *input_take_piped(struct scope *scope, const char *name, const char *path);

struct request job_request(struct scope *scope, const struct job *job);
/* False also if the input is broken. */
bool job_makes_frames(struct scope *scope, const struct job *job);
/* The scene with its overrides, or NULL if it is broken: rendering it will say how. */
const json_t *request_peek(struct scope *scope, const struct request *request);

struct backend_options {
    struct engine_options engine;
    const char *server; /* a URL, or NULL */
};

/* Lives as long as the scope. A process has at most one. */
struct render_backend *render_backend_create(struct scope *scope,
                                             const struct backend_options *options);
struct result render_backend_run(struct scope *scope, const struct render_backend *backend,
                                 const struct request *request);
