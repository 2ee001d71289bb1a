/* What `tarn serve` starts: one engine that renders the orders arriving on standard input. */
#include "api/diff/upload.h"
#include "api/engine.h"
#include "api/files/bytes.h"
#include "api/unpack.h"
#include "render/base/limits.h"
#include "render/base/log.h"
#include "render/gl/renderer.h"
#include "server/cli/values.h"
#include "server/descriptor.h"
#include "server/pool/channel.h"
#include "server/pool/confine.h"
#include "server/pool/order.h"
#include "server/pool/snapshot.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    CHANNEL = STDIN_FILENO,
    /* Growth since warming. Up to the first, memory is kept for the next request. */
    KEPT_BYTES = 64 << 20,
    BLOATED_BYTES = 1 << 30
};

static const char *assets; /* the folder of shared art, or NULL */

struct task {
    struct engine *engine;
    struct order order;
    struct reply reply;
    int result;
    double unpacking; /* seconds */
};

struct start {
    struct worker_setup setup;
    struct engine *engine;
};

static void start_engine(struct scope *scope, void *context) {
    struct start *start = context;
    confine_process(scope);
    struct engine_options options = {start->setup.device,
                                     snapshot_read(scope, start->setup.plugins)};
    start->engine = engine_create(scope, &options);
    struct scope *scratch = scope_create_child(scope);
    engine_warm(scratch, start->engine);
    limits_inherit(scratch); /* only now, since low ones would refuse the warming */
    scope_destroy(scratch);
    confine_memory(scope, start->setup.memory);
}

static struct result carry_out(struct scope *scope, struct task *task) {
    if (task->order.purpose == PURPOSE_DIFF) {
        struct upload upload = order_open(scope, &task->order);
        return diff_upload(scope, &upload);
    }
    if (task->order.purpose == PURPOSE_UNPACK)
        return unpack_upload(scope, order_open(scope, &task->order).body);
    double start = seconds_now();
    struct scope *upload = scope_create_child(scope);
    struct request request = order_read(upload, &task->order);
    bundle_use_assets(request.files, assets);
    task->unpacking = seconds_now() - start;
    return task->order.purpose == PURPOSE_INSPECT
               ? engine_inspect(scope, task->engine, &request)
               : engine_render_keeping(scope, task->engine, &request, upload);
}

/* As many as fit. */
static void list_guesses(struct scope *scope, struct guesses guesses, struct reply *reply) {
    struct text list = {.scope = scope};
    vector_each (guess, &guesses) {
        const char *pair =
            scope_format(scope, "%s%s=%s", list.size ? ", " : "", percent_write(scope, guess->path),
                         percent_write(scope, guess->file));
        bool fits = list.size + strlen(pair) + strlen(", ...") < sizeof reply->guessed;
        text_add(&list, "%s", fits ? pair : list.size ? ", ..." : "...");
        if (!fits)
            break;
    }
    snprintf(reply->guessed, sizeof reply->guessed, "%s", list.size ? text_string(&list) : "");
}

static void fulfil(struct scope *scope, void *context) {
    struct task *task = context;
    descriptor_own(scope, task->order.file, "receive the request");
    struct result result = carry_out(scope, task);
    int file = memory_file_create(scope, "tarn-result");
    memory_file_add(scope, file, result.pieces.items, result.pieces.count);
    snprintf(task->reply.media_type, sizeof task->reply.media_type, "%s", result.media_type);
    snprintf(task->reply.water, sizeof task->reply.water, "%s", result.water ? result.water : "");
    snprintf(task->reply.reduced, sizeof task->reply.reduced, "%s",
             result.reduced ? result.reduced : "");
    list_guesses(scope, result.guesses, &task->reply);
    task->reply.dry = result.dry;
    task->reply.times = result.times;
    task->reply.times.read += task->unpacking;
    task->reply.size = pieces_size(result.pieces);
    task->result = file;
}

/* Gives freed memory back to the system. False if only a restart can do that. */
static bool tidy(size_t warm_bytes, bool is_idle) {
    if (!is_idle && resident_bytes() <= warm_bytes + KEPT_BYTES)
        return true;
    malloc_trim(0);
    return resident_bytes() <= warm_bytes + BLOATED_BYTES;
}

/* False when the front has no more work. */
static bool take_order(struct engine *engine, struct reply *greeting, size_t warm_bytes) {
    struct task task = {.engine = engine, .reply = *greeting, .result = -1};
    int file = -1;
    if (channel_receive(CHANNEL, &task.order, sizeof task.order, &file) != CHANNEL_MESSAGE)
        return false;
    task.order.file = file;
    struct scope *scope = scope_create();
    struct shader_counts before = engine_shader_counts(engine);
    bool is_probe = task.order.purpose == PURPOSE_PROBE;
    if (task.order.purpose != PURPOSE_RENDER) /* so a probe frees the still of a slider at rest */
        engine_forget(engine);
    limit_set_work_budget(task.order.most_work);
    task.reply.failed = !is_probe && !scope_try(scope, fulfil, &task, &task.reply.error);
    task.reply.handed_back = limit_was_over_budget();
    /* A context that is lost without an error draws nothing, and that must not pass for a picture.
     */
    if (!renderer_works()) {
        if (!task.reply.failed)
            error_set(&task.reply.error, ERROR_INTERNAL, (struct place){0},
                      "The renderer stopped drawing. Try again.");
        task.reply.failed = task.reply.spent = true;
        task.result = -1;
    }
    struct shader_counts after = engine_shader_counts(engine);
    task.reply.shaders =
        (struct shader_counts){after.hits - before.hits, after.misses - before.misses};
    /* The reply goes first, so that nobody waits for the freeing. */
    bool sent = channel_send(CHANNEL, &task.reply, sizeof task.reply, task.result);
    scope_destroy(scope);
    greeting->spent = !tidy(warm_bytes, is_probe); /* the next reply starts from it */
    return sent;
}

static void run(struct scope *scope, const void *settings, const struct names *operands) {
    (void)settings;
    (void)operands;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "tarn-worker");
    log_never_wait();
    struct start start = {0};
    int plugins = -1;
    if (channel_receive(CHANNEL, &start.setup, sizeof start.setup, &plugins) != CHANNEL_MESSAGE)
        fail(scope, ERROR_BAD_USAGE, "Only \"tarn serve\" can start a worker.");
    start.setup.plugins = plugins;
    assets = *start.setup.assets ? scope_format(scope, "%s", start.setup.assets) : NULL;

    struct reply greeting = {0};
    greeting.failed = !scope_try(scope, start_engine, &start, &greeting.error);
    if (!greeting.failed)
        snprintf(greeting.renderer, sizeof greeting.renderer, "%s", engine_renderer(start.engine));
    bool working = channel_send(CHANNEL, &greeting, sizeof greeting, -1) && !greeting.failed;
    size_t warm_bytes = resident_bytes();
    while (working)
        working = take_order(start.engine, &greeting, warm_bytes);
}

const struct command worker_command = {
    .name = "worker",
    .summary = "Renders for the service that started it.",
    .hidden = true,
    .run = run,
};
