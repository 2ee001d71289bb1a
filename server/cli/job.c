#include "server/cli/job.h"

#include "api/scene/read.h"
#include "render/base/limits.h"
#include "server/remote/remote.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_NAMED = 4
};

struct render_backend {
    struct engine *engine;
    const char *server;
    const struct catalog *catalog;
};

struct render_backend *render_backend_create(struct scope *scope,
                                             const struct backend_options *options) {
    struct render_backend *backend = NEW(scope, struct render_backend, 1);
    backend->server = options->server;
    if (options->server)
        backend->catalog = catalog_create_with(scope, options->engine.plugins);
    else
        backend->engine = engine_create(scope, &options->engine);
    return backend;
}

/* What errors call it. It has no folder, so its paths start from the working one. */
static const char piped_name[] = "<stdin>";

bool names_standard_input(const char *name) {
    return strcmp(name, "-") == 0;
}

const struct file *input_take_piped(struct scope *scope, const char *name, const char *path) {
    if (!names_standard_input(name)) {
        if (path)
            fail(scope, ERROR_BAD_USAGE,
                 "--stdin-path names standard input, but the input is \"%s\". Give - instead.",
                 name);
        return NULL;
    }
    path = path ? path : piped_name;
    struct text input = {.scope = scope};
    char block[1 << 16];
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, block, sizeof block)));) {
        if (count < 0)
            fail(scope, ERROR_BAD_USAGE, "Cannot read standard input: %s.", strerror(errno));
        text_add_bytes(&input, block, (size_t)count);
        limit_check(scope, LIMIT_BODY, (double)input.size, (struct place){.file = path});
    }
    if (!input.size)
        fail(scope, ERROR_BAD_USAGE,
             "Standard input is empty. Pipe a scene into it, or name a file instead of -.");
    return scope_copy(scope, &(struct file){path, {(uint8_t *)input.data, input.size}},
                      sizeof(struct file));
}

/* Without a request, that of the job is read first. */
struct peek {
    const struct request *request;
    const struct job *job;
    const json_t *scene;
};

static void gather(struct scope *scope, void *context) {
    struct peek *peek = context;
    struct request request = peek->request ? *peek->request : job_request(scope, peek->job);
    peek->scene = scene_gather(scope, &request);
}

const json_t *request_peek(struct scope *scope, const struct request *request) {
    struct peek peek = {request};
    scope_try(scope, gather, &peek, &(struct error){0});
    return peek.scene;
}

static bool has_format(struct scope *scope, struct peek peek, const char *format) {
    struct scope *scratch = scope_create_child(scope);
    const char *own = "";
    if (scope_try(scratch, gather, &peek, &(struct error){0}))
        json_unpack((json_t *)peek.scene, "{s{ss}}", "output", "format", &own);
    bool matches = strcmp(own, format) == 0;
    scope_destroy(scratch);
    return matches;
}

bool job_makes_frames(struct scope *scope, const struct job *job) {
    return has_format(scope, (struct peek){.job = job}, "frames");
}

struct request job_request(struct scope *scope, const struct job *job) {
    struct request request =
        job->piped ? request_from_file(scope, job->piped) : request_from_path(scope, job->input);
    vector_each (override, &job->overrides)
        vector_push(scope, &request.overrides, *override);
    request.target = job->target;
    request.project = bundle_is_on_disk(request.files) ? job->project : NULL;
    struct peek peek = {&request};
    if (job->name &&
        (job->target || has_format(scope, peek, "sheet") || has_format(scope, peek, "frames"))) {
        const char *quoted = json_text(scope, json_name(scope, job->name, ERROR_BAD_USAGE), 0);
        vector_push(scope, &request.overrides, {"output.name", quoted});
    }
    return request;
}

static const char *describe_guesses(struct scope *scope, struct guesses guesses) {
    struct text text = {.scope = scope};
    for (size_t i = 0; i < guesses.count && i < MOST_NAMED; i++)
        text_add(&text, "%s\"%s\" for \"%s\"", i ? ", " : "", guesses.items[i].file,
                 guesses.items[i].path);
    if (guesses.count > MOST_NAMED)
        text_add(&text, " and %zu more, which \"tarn inspect\" lists", guesses.count - MOST_NAMED);
    return text.data;
}

struct result render_backend_run(struct scope *scope, const struct render_backend *backend,
                                 const struct request *request) {
    struct result result = backend->server
                               ? remote_render(scope, backend->server, request, backend->catalog)
                               : engine_render(scope, backend->engine, request);
    result.guessed = describe_guesses(scope, bundle_guesses(request->files));
    return result;
}
