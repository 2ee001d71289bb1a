#include "server/batch/batch.h"

#include "api/files/index.h"
#include "server/batch/crew.h"
#include "server/batch/inputs.h"
#include "server/batch/progress.h"
#include "server/batch/shelf.h"
#include "server/cli/report.h"
#include "server/version.h"

#include <string.h>

struct batch {
    struct scope *scope;
    const struct batch_options *options;
    struct shelf *shelf;
    struct manifest manifest;
    struct progress progress;
    VECTOR(struct entry *) round; /* the entries that the crew has, by job */
    bool wary;
    size_t failures;
    enum error_code worst;
};

/* All but the input's own files that decides an output. */
static const char *digest_recipe(struct scope *scope, const struct batch_options *options) {
    const struct producer_options *producer = &options->producer;
    struct names parts = {0};
    vector_push(scope, &parts,
                scope_format(scope, VERSION " %d %zu %s", producer->engine.device,
                             options->overrides.count, producer->server ? producer->server : ""));
    vector_each (override, &options->overrides)
        vector_push(scope, &parts, scope_format(scope, "%s=%s", override->path, override->value));
    struct uses plugins = {0};
    uses_add_bundle(scope, &plugins, producer->engine.plugins);
    vector_each (plugin, &plugins)
        vector_push(scope, &parts, scope_format(scope, "%s %s", plugin->digest, plugin->path));
    return digest_names(scope, &parts);
}

/* Makes an entry for each input, and returns how many need rendering. */
static size_t plan(struct scope *scope, struct batch *batch, const struct inputs *inputs) {
    const char *recipe = digest_recipe(scope, batch->options);
    struct index *digests = index_create(scope);
    size_t pending = 0;
    vector_each (input, inputs) {
        struct entry entry = {input->name, input->path, .recipe = recipe};
        const struct entry *earlier = shelf_recall(batch->shelf, input->name);
        if (earlier && earlier->status == ENTRY_OK && !batch->options->force &&
            strcmp(earlier->recipe, recipe) == 0 && strcmp(earlier->input, input->path) == 0 &&
            earlier->uses.count && uses_hold(scope, &earlier->uses, digests) &&
            shelf_holds(scope, batch->shelf, earlier))
            entry = *earlier;
        else if (earlier)
            entry.outputs = earlier->outputs;
        shelf_spare(batch->shelf, &entry.uses);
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
    if (outcome->failed)
        fail_with(scratch, &outcome->error);
    if (!shelf_put(scratch, batch->shelf, entry, &outcome->result, batch->wary))
        return;
    entry->status = ENTRY_OK;
    entry->remarks = report_remarks(batch->scope, &outcome->result, true);
    progress_step(&batch->progress, entry->name, NULL);
    vector_each (remark, &entry->remarks)
        if (!batch->options->quiet)
            progress_say(&batch->progress, entry->name, *remark);
}

static void take(struct scope *scratch, void *context, size_t job, const struct outcome *outcome) {
    struct batch *batch = context;
    struct entry *entry = batch->round.items[job];
    entry->uses = (struct uses){0};
    vector_each (use, &outcome->uses)
        uses_add(batch->scope, &entry->uses, use->path, use->digest);
    shelf_spare(batch->shelf, &entry->uses);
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

static bool render_pending(struct scope *scope, struct batch *batch, bool wary) {
    VECTOR(struct job) jobs = {0};
    batch->round.count = 0;
    vector_each (entry, &batch->manifest.entries)
        if (entry->status == ENTRY_PENDING) {
            vector_push(scope, &batch->round, entry); /* NOLINT(bugprone-sizeof-expression) */
            vector_push(scope, &jobs,
                        {entry->input, batch->options->overrides, path_name(entry->name)});
        }
    batch->wary = wary && jobs.count > 1;
    return crew_run(scope, &(struct crew_plan){&batch->options->producer, batch->options->jobs,
                                               jobs.items, jobs.count, take, batch});
}

/* The second round is for outputs that had to wait until every input was known. */
static void render_all(struct scope *scope, void *context) {
    struct batch *batch = context;
    if (render_pending(scope, batch, true) && render_pending(scope, batch, false))
        shelf_sweep(scope, batch->shelf, &batch->manifest);
}

void batch_run(struct scope *scope, const struct batch_options *options,
               const struct names *operands, struct uses *uses) {
    struct inputs inputs = inputs_find(scope, operands, options->output);
    if (!inputs.count)
        fail(scope, ERROR_BAD_USAGE,
             "There is no scene or map in %s. To render a plain image, name the file.",
             names_join(scope, operands));
    struct batch batch = {scope, options, shelf_open(scope, options->output)};
    shelf_spare(batch.shelf, uses);
    batch.progress = progress_start(plan(scope, &batch, &inputs), options->quiet);
    struct error error;
    bool ran = scope_try(scope, render_all, &batch, &error);
    progress_end(&batch.progress);
    vector_each (entry, &batch.manifest.entries)
        vector_each (use, &entry->uses)
            vector_push(scope, uses, *use);
    shelf_close(scope, batch.shelf, &batch.manifest);
    if (!ran)
        fail_with(scope, &error);
    if (batch.failures)
        fail(scope, batch.worst, "%zu of %zu inputs failed.", batch.failures, inputs.count);
}
