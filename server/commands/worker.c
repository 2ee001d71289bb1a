/* What `tarn serve` starts: one engine that carries out the tasks arriving on standard input. */
#include "api/diff_upload.h"
#include "api/files/archive.h"
#include "api/files/bytes.h"
#include "api/unpack.h"
#include "render/base/limits.h"
#include "render/base/log.h"
#include "render/base/memory.h"
#include "render/gl/renderer.h"
#include "server/cli/values.h"
#include "server/descriptor.h"
#include "server/pool/channel.h"
#include "server/pool/confine.h"
#include "server/remote/manifest.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    CHANNEL = STDIN_FILENO,
    GUESSES_BYTES = 1024,   /* the header Tarn-Guessed is shorter than this */
    BLOATED_BYTES = 1 << 30 /* growth that only a restart will give back */
};

struct state {
    struct worker_setup setup;
    struct engine *engine;
    const char *assets; /* the folder of shared art, or NULL */
    size_t kept_bytes;  /* growth since the start that is kept for the next request */
    struct task task;
    struct reply reply;
    int result;
};

static void start_engine(struct scope *scope, void *context) {
    struct state *state = context;
    confine_process(scope);
    struct bytes rest =
        memory_file_map(scope, descriptor_own(scope, state->setup.file, "receive the plugins"));
    const char *assets = field_read_text(&rest);
    state->assets = *assets ? assets : NULL;
    struct engine_options options = {state->setup.device, bundle_create(scope)};
    while (rest.size) {
        const char *path = field_read_text(&rest);
        bundle_add(options.plugins, path, field_read(&rest));
    }
    state->engine = engine_create(scope, &options);
    struct scope *scratch = scope_create_child(scope);
    engine_warm(scratch, state->engine);
    limits_inherit(scratch); /* only now, since low ones would refuse the warming */
    scope_destroy(scratch);
    confine_memory(scope, state->setup.memory);
    state->kept_bytes = memory_keep_within(state->setup.memory);
    snprintf(state->reply.renderer, sizeof state->reply.renderer, "%s",
             engine_renderer(state->engine));
}

static struct upload read_upload(struct scope *scope, const struct task *task) {
    struct upload upload = {.body = memory_file_map(scope, task->file)};
    const char *content_type = field_read_text(&upload.body);
    upload.content_type = *content_type ? content_type : NULL;
    for (size_t i = 0; i < task->override_count; i++) {
        const char *path = field_read_text(&upload.body);
        vector_push(scope, &upload.parameters, {path, field_read_text(&upload.body)});
    }
    if (task->is_compressed && upload.body.size)
        upload.body = decompress_body(scope, upload.body);
    return upload;
}

static struct request read_request(struct scope *scope, const struct upload *upload,
                                   bool is_export) {
    struct parts parts = {0};
    if (is_multipart(upload->content_type))
        parts = multipart_read(scope, upload->content_type, upload->body);
    struct request request = has_manifest(&parts)
                                 ? manifest_read(scope, &parts)
                                 : request_from_upload(scope, upload->content_type, upload->body);
    request.target = is_export ? "" : NULL;
    vector_each (parameter, &upload->parameters) {
        if (is_export && strcmp(parameter->path, "to") == 0)
            request.target = parameter->value;
        else /* after those of a manifest */
            vector_push(scope, &request.overrides, *parameter);
    }
    return request;
}

static struct result make_result(struct scope *scope, const struct state *state) {
    double start = seconds_now();
    struct scope *upload_scope = scope_create_child(scope); /* the engine may keep it */
    struct upload upload = read_upload(upload_scope, &state->task);
    if (state->task.kind == TASK_DIFF)
        return diff_upload(scope, state->engine, state->assets, &upload);
    if (state->task.kind == TASK_UNPACK)
        return unpack_upload(scope, upload.body);
    struct request request = read_request(upload_scope, &upload, state->task.kind == TASK_EXPORT);
    bundle_use_assets(request.files, state->assets);
    double unpacking = seconds_now() - start;
    struct result result =
        state->task.kind == TASK_INSPECT
            ? engine_inspect(scope, state->engine, &request)
            : engine_render_keeping(scope, state->engine, &request, upload_scope);
    result.times.read += unpacking;
    return result;
}

/* The header Tarn-Guessed, with as many guesses as fit. */
static const char *list_guesses(struct scope *scope, struct guesses guesses) {
    struct text list = {.scope = scope};
    vector_each (guess, &guesses) {
        const char *pair =
            scope_format(scope, "%s%s=%s", list.size ? ", " : "", percent_write(scope, guess->path),
                         percent_write(scope, guess->file));
        bool fits = list.size + strlen(pair) + strlen(", ...") < GUESSES_BYTES;
        text_add(&list, "%s", fits ? pair : list.size ? ", ..." : "...");
        if (!fits)
            break;
    }
    return text_string(&list);
}

static void run_task(struct scope *scope, void *context) {
    struct state *state = context;
    descriptor_own(scope, state->task.file, "receive the request");
    struct result result = make_result(scope, state);
    result.guessed = list_guesses(scope, result.guesses);
    state->result = reply_fill(scope, &state->reply, &result);
}

static void rest(struct scope *scope, void *context) {
    engine_rest(scope, ((struct state *)context)->engine);
}

/* Gives freed memory back to the system. False if only a restart can do that. */
static bool trim_memory(size_t warm_bytes, size_t kept_bytes, bool is_idle) {
    if (!is_idle && resident_bytes() <= warm_bytes + kept_bytes)
        return true;
    malloc_trim(0);
    return resident_bytes() <= warm_bytes + BLOATED_BYTES;
}

/* Each task starts from a copy of `idle`. False when the front has no more work. */
static bool answer_task(struct state *idle, size_t warm_bytes) {
    struct state state = *idle;
    struct reply *reply = &state.reply;
    if (channel_receive(CHANNEL, &state.task, sizeof state.task, &state.task.file) !=
        CHANNEL_MESSAGE)
        return false;
    struct scope *scope = scope_create();
    struct shader_counts before = engine_shader_counts(state.engine);
    bool is_probe = state.task.kind == TASK_PROBE;
    if (state.task.kind != TASK_RENDER) /* a probe means an idle second, so the still can go */
        engine_forget(state.engine);
    limit_set_work_budget(state.task.most_work);
    reply->failed = !scope_try(scope, is_probe ? rest : run_task, &state, &reply->error);
    reply->declined = limit_was_over_budget();
    /* A lost context may draw nothing and report no error, and a blank picture must not be sent. */
    if (!renderer_works()) {
        if (!reply->failed)
            error_set(&reply->error, ERROR_INTERNAL, (struct place){0},
                      "The renderer stopped drawing. Try again.");
        reply->failed = reply->needs_restart = true;
        state.result = -1;
    }
    struct shader_counts after = engine_shader_counts(state.engine);
    reply->shaders = (struct shader_counts){after.hits - before.hits, after.misses - before.misses};
    /* The reply goes first, so that nobody waits for the freeing. */
    bool sent = channel_send(CHANNEL, reply, sizeof *reply, state.result);
    scope_destroy(scope);
    idle->reply.needs_restart = !trim_memory(warm_bytes, state.kept_bytes, is_probe);
    return sent;
}

static void run(struct scope *scope, const void *settings, const struct names *operands) {
    (void)settings;
    (void)operands;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "tarn-worker");
    log_never_wait();
    struct state state = {.result = -1};
    if (channel_receive(CHANNEL, &state.setup, sizeof state.setup, &state.setup.file) !=
        CHANNEL_MESSAGE)
        fail(scope, ERROR_BAD_USAGE, "Only \"tarn serve\" can start a worker.");
    state.reply.failed = !scope_try(scope, start_engine, &state, &state.reply.error);
    bool working =
        channel_send(CHANNEL, &state.reply, sizeof state.reply, -1) && !state.reply.failed;
    size_t warm_bytes = resident_bytes();
    while (working)
        working = answer_task(&state, warm_bytes);
}

const struct command worker_command = {
    .name = "worker",
    .summary = "Renders for the service that started it.",
    .hidden = true,
    .run = run,
};
