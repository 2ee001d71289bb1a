/* Renders an input from the disk, with this process's engine or by a service. */
#pragma once

#include "api/engine.h"
#include "api/files/json.h"

struct producer_options {
    struct engine_options engine;
    const char *server; /* a URL, or NULL */
};

struct job {
    const char *input;
    struct overrides overrides;
    const char *name; /* for the files of a sheet or of frames; NULL leaves that to the scene */
    const struct file *piped; /* standard input, if `input` stands for it */
};

struct producer;

/* Lives as long as the scope. A process has at most one. */
struct producer *producer_create(struct scope *scope, const struct producer_options *options);

struct request job_request(struct scope *scope, const struct job *job);
/* The scene with its overrides, or NULL if it is broken: rendering it will say how. */
const json_t *request_peek(struct scope *scope, const struct request *request);
bool request_has_format(struct scope *scope, const struct request *request, const char *format);

struct result producer_render(struct scope *scope, const struct producer *producer,
                              const struct request *request);
