#include "server/cli/producer.h"

#include "api/scene/read.h"
#include "server/cli/input.h"
#include "server/remote/remote.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMED = 4
};

struct producer {
    struct engine *engine;
    const char *server;
    const struct catalog *catalog;
};

struct producer *producer_create(struct scope *scope, const struct producer_options *options) {
    struct producer *producer = NEW(scope, struct producer, 1);
    producer->server = options->server;
    if (options->server)
        producer->catalog = catalog_create_with(scope, options->engine.plugins);
    else
        producer->engine = engine_create(scope, &options->engine);
    return producer;
}

struct peek {
    const struct request *request;
    const json_t *scene;
};

static void gather(struct scope *scope, void *context) {
    struct peek *peek = context;
    peek->scene = scene_gather(scope, peek->request);
}

const json_t *request_peek(struct scope *scope, const struct request *request) {
    struct peek peek = {request};
    struct error ignored;
    return scope_try(scope, gather, &peek, &ignored) ? peek.scene : NULL;
}

bool request_has_format(struct scope *scope, const struct request *request, const char *format) {
    const json_t *output = json_object_get(request_peek(scope, request), "output");
    const char *own = json_string_value(json_object_get(output, "format"));
    return own && strcmp(own, format) == 0;
}

static json_t *name_as_json(struct scope *scope, const char *name) {
    json_t *json = json_string(name);
    if (!json)
        fail(scope, ERROR_BAD_USAGE, "The output's name is not UTF-8. Choose another.");
    return json;
}

struct request job_request(struct scope *scope, const struct job *job) {
    struct request request = input_request(scope, job->input, job->piped);
    vector_each (override, &job->overrides)
        vector_push(scope, &request.overrides, *override);
    if (job->name && (request_has_format(scope, &request, "sheet") ||
                      request_has_format(scope, &request, "frames"))) {
        char *quoted =
            json_dumps(json_owned(scope, name_as_json(scope, job->name)), JSON_ENCODE_ANY);
        scope_defer(scope, free, quoted);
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

struct result producer_render(struct scope *scope, const struct producer *producer,
                              const struct request *request) {
    struct result result = producer->server
                               ? remote_render(scope, producer->server, request, producer->catalog)
                               : engine_render(scope, producer->engine, request);
    result.guessed = describe_guesses(scope, bundle_guesses(request->files));
    return result;
}
