/* `tarn render`, and `tarn export`, which differs in what it asks for. */
#include "api/export/export.h"
#include "api/files/disk.h"
#include "api/scene/gather.h"
#include "api/scene/plugins.h"
#include "render/base/parallel.h"
#include "server/batch/batch.h"
#include "server/batch/forks.h"
#include "server/batch/levels.h"
#include "server/batch/settings.h"
#include "server/batch/watch.h"
#include "server/cli/report.h"
#include "server/cli/target.h"
#include "server/cli/values.h"

#include <string.h>

enum {
    MOST_JOBS = 256
};

struct arguments {
    struct batch_options batch;
    const char *effects, *stdin_path;
    bool watch;
};

struct plan {
    const struct arguments *settings;
    const struct names *inputs;
    bool is_batch;
    struct target target; /* unless it is a batch */
};

static void render_once(struct scope *scope, const struct plan *plan) {
    struct backend_options options = plan->settings->batch.backend;
    if (plan->settings->effects)
        options.engine.plugins = plugins_read(scope, plan->settings->effects);
    struct request request = job_request(scope, &plan->target.job);
    struct result result =
        render_backend_run(scope, render_backend_create(scope, &options), &request);
    struct names inputs = {0};
    vector_push(scope, &inputs, plan->target.job.input);
    const struct project_file *project = request_project(scope, &request);
    report_unmatched(scope, request.files, project);
    if (project && request.files == request.disk)
        vector_push(scope, &inputs, project->file.path);
    const struct bundle *bundles[] = {request.disk, options.engine.plugins};
    for (size_t i = 0; i < COUNT(bundles); i++)
        for (size_t j = 0; bundles[i] && j < bundle_count(bundles[i]); j++)
            vector_push(scope, &inputs, bundle_file(bundles[i], j)->path);
    target_write(scope, &plan->target, &result, &inputs);
}

/* One input under --watch. */
struct watched {
    struct scope *scope;
    const struct target *target;
    struct dependencies *dependencies;
};

static void write_watched(struct scope *scratch, void *context, const struct outcome *outcome) {
    const struct watched *watched = context;
    dependencies_copy(watched->scope, watched->dependencies, &outcome->dependencies);
    if (outcome->error)
        fail_with(scratch, outcome->error);
    struct names inputs = {0};
    vector_each (file, watched->dependencies)
        vector_push(scratch, &inputs, file->path);
    target_write(scratch, watched->target, &outcome->result, &inputs);
}

static void check_plugins(struct scope *scope, void *plugins) {
    catalog_create_with(scope, plugins);
}

/* The catalog adds the pictures that styles name, which are used as well. */
static struct bundle *load_plugins(struct scope *scope, const char *folder,
                                   struct dependencies *dependencies) {
    struct bundle *plugins = plugins_read(scope, folder);
    struct error error;
    bool is_valid = scope_try(scope, check_plugins, plugins, &error);
    dependencies_add_bundle(scope, dependencies, plugins);
    if (!is_valid)
        fail_with(scope, &error);
    return plugins;
}

static void render_in_workers(struct scope *scope, const void *context,
                              struct dependencies *dependencies) {
    const struct plan *plan = context;
    struct batch_options options = plan->settings->batch;
    if (plan->settings->effects)
        options.backend.engine.plugins = load_plugins(scope, plan->settings->effects, dependencies);
    if (!plan->is_batch)
        settings_load(scope, plan->inputs, &options.backend, dependencies);
    if (plan->is_batch)
        batch_run(scope, &options, plan->inputs, dependencies);
    else
        forks_render(
            scope, &(struct fork_options){&options.backend, 1, &plan->target.job, 1, write_watched,
                                          &(struct watched){scope, &plan->target, dependencies}});
}

static bool names_one_file(const char *output) {
    return !names_a_folder(output) && (names_a_format(output) || strcmp(output, "-") == 0);
}

/* Whether one file gives a folder's run. An export does so only for a project's levels. */
static bool fills_folder(struct scope *scope, const struct job *job, const char *output) {
    if (!job->target)
        return names_a_folder(output) && !job_makes_frames(scope, job);
    if (job->piped || names_one_file(output))
        return false;
    struct inputs inputs = {&(struct input){job->input, job->input}, 1};
    inputs_split_levels(scope, &inputs, job->overrides);
    return inputs.count && inputs.items[0].level.name;
}

static struct plan make_plan(struct scope *scope, const struct arguments *settings,
                             const struct names *inputs) {
    const char *output = settings->batch.output;
    if (!inputs->count || !output)
        fail(scope, ERROR_BAD_USAGE,
             "Give at least one input and an output, as in \"tarn render scene.json -o "
             "water.png\".");
    vector_each (input, inputs)
        if (names_standard_input(*input) && (inputs->count > 1 || settings->watch))
            fail(scope, ERROR_BAD_USAGE,
                 "Standard input cannot be watched, or be one of several inputs. Name a file "
                 "instead of -.");
    struct job job = {inputs->items[0], settings->batch.overrides,
                      .piped = input_take_piped(scope, inputs->items[0], settings->stdin_path),
                      .target = settings->batch.target};
    struct plan plan = {settings, inputs,
                        inputs->count > 1 || (!job.piped && disk_is_folder(job.input)) ||
                            fills_folder(scope, &job, output)};
    if (plan.is_batch && job.piped)
        fail(scope, ERROR_BAD_USAGE,
             "Standard input has no name to give its file in \"%s\". Name the output, as in -o "
             "water.png.",
             output);
    if (!plan.is_batch)
        plan.target = target_prepare(scope, output, &job);
    else if (names_one_file(output))
        fail(scope, ERROR_BAD_USAGE,
             "Several inputs do not fit in \"%s\". Give a folder, as in %s.", output,
             job.target ? "-o game/"
                        : "-o previews/, and the format as in --set output.format=gif");
    if (settings->watch && plan.target.is_stream)
        fail(scope, ERROR_BAD_USAGE, "--watch cannot replace what went to \"%s\". Give a file.",
             output);
    return plan;
}

static void run_render(struct scope *scope, const void *values, const struct names *inputs) {
    const struct arguments *settings = values;
    struct plan plan = make_plan(scope, settings, inputs);
    if (settings->watch)
        watch_run(scope, &(struct watch){inputs, settings->batch.output, settings->effects,
                                         render_in_workers, &plan});
    if (plan.is_batch)
        render_in_workers(scope, &plan, &(struct dependencies){0});
    else
        render_once(scope, &plan);
}

static void run_export(struct scope *scope, const void *values, const struct names *inputs) {
    const struct arguments *settings = values;
    if (!inputs->count || !settings->batch.output)
        fail(scope, ERROR_BAD_USAGE,
             "Give at least one input and a folder, as in \"tarn export maps/ --to godot -o "
             "game/\".");
    export_check_target(scope, settings->batch.target);
    run_render(scope, values, inputs);
}

static void read_jobs(struct scope *scope, const char *source, const char *text, void *target) {
    *(int *)target =
        strcmp(text, "auto") == 0 ? core_count() : whole_number(scope, source, text, 1, MOST_JOBS);
}

#define AT(member) offsetof(struct arguments, member)

/* The first is for an export alone. */
static const struct command_option options[] = {
    {.name = "to",
     .value_name = "godot|love|web|tiled",
     .help = "The engine or editor that the export is for.",
     .read = read_text,
     .offset = AT(batch.target)},
    {.name = "output",
     .letter = 'o',
     .value_name = "OUT",
     .help = "The file or folder to write, or - for standard output.",
     .read = read_text,
     .offset = AT(batch.output)},
    SET_OPTION(AT(batch.overrides)),
    STYLE_OPTION(AT(batch.overrides)),
    STDIN_PATH_OPTION(AT(stdin_path)),
    EFFECTS_OPTION_READ_BY(read_plugin_folder, AT(effects)),
    DEVICE_OPTION(AT(batch.backend.engine.device)),
    {.name = "server",
     .value_name = "URL",
     .variable = "TARN_SERVER",
     .help = "Has a running service render, and uploads the files that it needs.",
     .read = read_text,
     .offset = AT(batch.backend.server)},
    {.name = "watch",
     .help = "Renders again whenever a file that was used changes.",
     .read = read_flag,
     .offset = AT(watch)},
    {.name = "jobs",
     .letter = 'j',
     .value_name = "auto|N",
     .fallback = "auto",
     .help = "How many inputs render at once; auto is one a core.",
     .read = read_jobs,
     .offset = AT(batch.jobs)},
    {.name = "force",
     .help = "Renders the inputs that have not changed, too.",
     .read = read_flag,
     .offset = AT(batch.force)},
    {.name = "quiet",
     .letter = 'q',
     .help = "Prints a folder's errors, but not its progress.",
     .read = read_flag,
     .offset = AT(batch.quiet)},
    LIMIT_OPTION,
};

const struct command render_command = {
    .name = "render",
    .operands = "INPUT... -o OUT",
    .summary = "Renders scenes, maps, images, archives or whole folders.",
    .options = options + 1,
    .option_count = COUNT(options) - 1,
    .settings_size = sizeof(struct arguments),
    .run = run_render,
};

const struct command export_command = {
    .name = "export",
    .operands = "INPUT... --to TARGET -o FOLDER",
    .summary = "Turns levels' water into a shader or tiles for a game engine.",
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run_export,
};
