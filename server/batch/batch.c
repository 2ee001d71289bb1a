#include "server/batch/batch.h"

#include "server/batch/crew.h"
#include "server/batch/inputs.h"
#include "server/batch/previews.h"
#include "server/batch/progress.h"
#include "server/cli/report.h"
#include "server/remote/remote.h"
#include "server/version.h"

#include <string.h>

struct batch {
    struct scope *scope;
    const struct batch_options *options;
    struct previews *previews;
    struct manifest manifest;
    struct progress progress;
    const struct inputs *inputs;
    VECTOR(struct entry *) pending; /* by job */
    size_t failures;
    enum error_code worst;
};

/* All but the input's own files that decides an output. */
static const char *digest_recipe(struct scope *scope, const struct batch_options *options) {
    const struct backend_options *backend = &options->backend;
    struct names parts = {0};
    vector_push(scope, &parts,
                scope_format(scope, VERSION " %d %zu %s", backend->engine.device,
                             options->overrides.count,
                             backend->server ? remote_version(scope, backend->server) : ""));
    vector_each (override, &options->overrides)
        vector_push(scope, &parts, scope_format(scope, "%s=%s", override->path, override->value));
    struct uses plugins = {0};
    uses_add_bundle(scope, &plugins, backend->engine.plugins);
    vector_each (plugin, &plugins)
        vector_push(scope, &parts, scope_format(scope, "%s %s", plugin->digest, plugin->path));
    return digest_names(scope, &parts);
}

/* Makes an entry for each input, and returns how many need rendering. */
static size_t plan(struct scope *scope, struct batch *batch, const struct inputs *inputs) {
    const char *recipe = digest_recipe(scope, batch->options);
    struct disk_cache *cache = disk_cache_create(scope);
    size_t pending = 0;
    vector_each (input, inputs) {
        struct entry entry = {input->name, input->path, .recipe = recipe};
        const struct entry *earlier = previews_recall(batch->previews, input->name);
        if (earlier && earlier->status == ENTRY_OK && !batch->options->force &&
            strcmp(earlier->recipe, recipe) == 0 && strcmp(earlier->input, input->path) == 0 &&
            earlier->uses.count && uses_hold(scope, &earlier->uses, cache) &&
            previews_hold(scope, batch->previews, earlier))
            entry = *earlier;
        else if (earlier)
            entry.outputs = earlier->outputs;
        entry.source = previews_source(scope, batch->previews, input);
        previews_spare(batch->previews, &entry.uses);
        previews_spare(batch->previews, &(struct uses){&(struct use){input->path}, 1});
        pending += entry.status == ENTRY_PENDING;
        vector_push(scope, &batch->manifest.entries, entry);
    }
    return pending;
}

struct delivery {
    struct batch *batch;
    struct entry *entry;
    const struct outcome *outcome;
};

static void deliver(struct scope *scratch, void *context) {
    const struct delivery *delivery = context;
    struct batch *batch = delivery->batch;
    struct entry *entry = delivery->entry;
    const struct outcome *outcome = delivery->outcome;
    if (outcome->failed) {
        /* A failure of the machine says nothing against the outputs that are there. */
        if (error_blame(outcome->error.code) != BLAME_TARN)
            previews_put(scratch, batch->previews, entry, NULL);
        fail_with(scratch, &outcome->error);
    }
    previews_put(scratch, batch->previews, entry, &outcome->result);
    entry->status = ENTRY_OK;
    struct names remarks = report_remarks(batch->scope, &outcome->result, true);
    vector_each (remark, &remarks)
        vector_push(batch->scope, &entry->remarks, *remark);
    progress_step(&batch->progress, entry->name, NULL);
    vector_each (remark, &entry->remarks)
        if (!batch->options->quiet)
            progress_say(&batch->progress, entry->name, *remark);
}

static void take(struct scope *scratch, void *context, size_t job, const struct outcome *outcome) {
    struct batch *batch = context;
    struct entry *entry = batch->pending.items[job];
    entry->uses = (struct uses){0};
    vector_each (use, &outcome->uses)
        uses_add(batch->scope, &entry->uses, use->path, use->digest);
    previews_spare(batch->previews, &entry->uses);
    struct error error;
    if (scope_try(scratch, deliver, &(struct delivery){batch, entry, outcome}, &error))
        return;
    entry->status = ENTRY_FAILED;
    entry->error_code = error_name(error.code);
    entry->error = report_error(batch->scope, &error);
    if (!batch->failures++ || error_blame(error.code) == BLAME_TARN)
        batch->worst = error.code;
    progress_step(&batch->progress, entry->name, entry->error);
}

static void render_pending(struct scope *scope, void *context) {
    struct batch *batch = context;
    VECTOR(struct job) jobs = {0};
    vector_each (entry, &batch->manifest.entries)
        if (entry->status == ENTRY_PENDING) {
            vector_push(scope, &batch->pending, entry); /* NOLINT(bugprone-sizeof-expression) */
            vector_push(scope, &jobs,
                        {entry->input, batch->options->overrides, path_name(entry->name)});
        }
    if (crew_run(scope, &(struct crew_plan){&batch->options->backend, batch->options->jobs,
                                            jobs.items, jobs.count, take, batch}))
        previews_sweep(scope, batch->previews, batch->inputs);
}

void batch_run(struct scope *scope, const struct batch_options *options,
               const struct names *operands, struct uses *uses) {
    struct inputs inputs = inputs_find(scope, operands, options->output);
    if (!inputs.count)
        fail(scope, ERROR_BAD_USAGE,
             "There is no scene or map in %s. To render a plain image, name the file.",
             names_join(scope, operands));
    struct batch batch = {scope, options, previews_open(scope, options->output), .inputs = &inputs};
    previews_spare(batch.previews, uses);
    batch.progress = progress_start(plan(scope, &batch, &inputs), options->quiet);
    struct error error;
    bool ran = scope_try(scope, render_pending, &batch, &error);
    progress_end(&batch.progress);
    vector_each (entry, &batch.manifest.entries)
        vector_each (use, &entry->uses)
            vector_push(scope, uses, *use);
    previews_finish(scope, batch.previews, &batch.manifest);
    if (!ran)
        fail_with(scope, &error);
    if (batch.failures)
        fail(scope, batch.worst, "%zu of %zu inputs failed.", batch.failures, inputs.count);
}
