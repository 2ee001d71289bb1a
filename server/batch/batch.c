#include "server/batch/batch.h"

#include "api/diff/diff.h"
#include "api/files/bytes.h"
#include "api/files/index.h"
#include "server/batch/exports.h"
#include "server/batch/forks.h"
#include "server/batch/gallery.h"
#include "server/batch/inputs.h"
#include "server/batch/levels.h"
#include "server/batch/progress.h"
#include "server/batch/settings.h"
#include "server/cli/folder.h"
#include "server/cli/report.h"
#include "server/cli/target.h"
#include "server/remote/remote.h"
#include "server/version.h"

/* The folder's groups for the manifest and the gallery, and a demo. No input has these names. */
static const char index_group[] = "/", demo_group[] = "/demo";

struct batch {
    struct scope *scope;
    const struct batch_options *options;
    struct inputs inputs;
    struct project_cache *projects;
    struct folder *folder;
    const char *real_path; /* of the folder; ends with a slash */
    struct manifest earlier, manifest;
    struct index *earlier_by_name;
    struct progress progress;
    VECTOR(struct entry *) pending; /* by job */
    VECTOR(struct job) jobs;
    const struct outcome *outcome; /* the one being written */
    bool was_saved_meanwhile;      /* an input, so that a level may only seem to be gone */
    size_t failures;
    enum error_code worst;
};

/* Fails if the gallery or the manifest would replace a file of the user's. */
static void open_folder(struct scope *scope, struct batch *batch) {
    batch->folder = folder_open(scope, batch->options->output);
    batch->real_path = real_folder(scope, batch->options->output);
    const char *manifest = folder_locate(scope, batch->folder, MANIFEST_NAME);
    if (!batch->options->target)
        folder_claim(scope, batch->folder, index_group, GALLERY_NAME, SIGNED_GALLERY);
    output_prepare(scope, manifest);
    batch->earlier = manifest_load(
        scope, manifest,
        folder_claim(scope, batch->folder, index_group, MANIFEST_NAME, SIGNED_MANIFEST));
    batch->earlier_by_name = index_create(scope);
    /* The manifest lists the outputs too, in case the folder's own record is missing. */
    vector_each (entry, &batch->earlier.entries) {
        index_set(batch->earlier_by_name, entry->name, entry);
        vector_each (file, &entry->outputs)
            folder_adopt(batch->folder, entry->name, file->path, file->digest);
    }
}

/* These files are inputs, and will be neither replaced nor removed. */
static void protect(struct batch *batch, const struct dependencies *dependencies) {
    vector_each (file, dependencies)
        folder_spare(batch->folder, file->path);
}

/* Godot and users edit an export's files, which another export would leave as they are. */
static bool export_is_intact(struct scope *scope, const struct batch *batch,
                             const struct entry *entry) {
    vector_each (file, &entry->outputs)
        if (!*file_identity(scope, folder_locate(scope, batch->folder, file->path)) ||
            !folder_has_recorded(batch->folder, file->path) ||
            strcmp(folder_digest(batch->folder, file->path), file->digest) != 0)
            return false;
    return true;
}

/* Outputs are large, so one that is older than the manifest is not read. */
static bool outputs_are_intact(struct scope *scope, const struct batch *batch,
                               const struct entry *entry) {
    if (batch->options->target)
        return export_is_intact(scope, batch, entry);
    vector_each (file, &entry->outputs) {
        const char *path = folder_locate(scope, batch->folder, file->path);
        struct stat status;
        if (stat(path, &status) != 0 || (size_t)status.st_size != file->size ||
            (status.st_mtime >= batch->earlier.written_at &&
             strcmp(digest_file(scope, path), file->digest) != 0))
            return false;
    }
    return entry->outputs.count > 0;
}

/* Of all that decides an output, apart from the input's own files. Builds of one version differ. */
static const char *digest_recipe(struct scope *scope, const struct batch_options *options) {
    const struct backend_options *backend = &options->backend;
    struct names parts = {0};
    vector_push(scope, &parts,
                scope_format(scope, VERSION " %s %d %zu %s", digest_file(scope, "/proc/self/exe"),
                             backend->engine.device, options->overrides.count,
                             backend->server ? remote_version(scope, backend->server) : ""));
    vector_each (override, &options->overrides)
        vector_push(scope, &parts, scope_format(scope, "%s=%s", override->path, override->value));
    struct dependencies plugins = {0};
    dependencies_add_bundle(scope, &plugins, backend->engine.plugins);
    vector_each (plugin, &plugins)
        vector_push(scope, &parts, scope_format(scope, "%s %s", plugin->digest, plugin->path));
    return digest_names(scope, &parts);
}

static const struct input *input_of(const struct batch *batch, const struct entry *entry) {
    return &batch->inputs.items[entry - batch->manifest.entries.items];
}

/* The entry's dependency on its input's file, or NULL. */
static struct dependency *own_file(struct scope *scope, const struct entry *entry) {
    const char *path = path_resolve(scope, NULL, entry->input);
    vector_each (file, &entry->dependencies)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

static struct job job_of(struct scope *scope, const struct batch *batch,
                         const struct input *input) {
    return settings_job(scope, batch->projects, input, batch->options->overrides,
                        batch->options->target);
}

/* It has what a project file gives the input, so the rest of that file may change. */
static const char *with_settings(struct scope *scope, const struct batch *batch,
                                 const struct input *input, const char *recipe) {
    struct job job = job_of(scope, batch, input);
    const char *parts[] = {recipe, settings_key(scope, input, &job)};
    return *parts[1] ? digest_names(scope, &(struct names){parts, COUNT(parts)}) : recipe;
}

/* Makes an entry for each input, and a job for each that has changed. */
static void plan(struct scope *scope, struct batch *batch) {
    const char *recipe = digest_recipe(scope, batch->options);
    struct disk_cache *cache = disk_cache_create(scope);
    vector_each (input, &batch->inputs) {
        struct entry entry = {input->name, input->path, .recipe = recipe};
        const struct entry *earlier = index_get(batch->earlier_by_name, input->name);
        if (input->level.name) {
            /* The recipe has the level's own part of the project, so the rest may change. */
            const char *parts[] = {entry.recipe, input->level.choice, input->level.digest};
            entry.recipe = digest_names(scope, &(struct names){parts, COUNT(parts)});
            struct dependency *file = earlier ? own_file(scope, earlier) : NULL;
            if (file)
                file->digest = input->digest;
        }
        if (input->export_name) {
            const char *parts[] = {entry.recipe, batch->options->target, input->export_name};
            entry.recipe = digest_names(scope, &(struct names){parts, COUNT(parts)});
        }
        entry.recipe = with_settings(scope, batch, input, entry.recipe);
        if (earlier && earlier->status == ENTRY_OK && !batch->options->force &&
            strcmp(earlier->recipe, entry.recipe) == 0 &&
            strcmp(earlier->input, input->path) == 0 && earlier->dependencies.count &&
            dependencies_unchanged(scope, &earlier->dependencies, cache) &&
            outputs_are_intact(scope, batch, earlier))
            entry = *earlier;
        else if (earlier)
            entry.outputs = earlier->outputs;
        entry.source = path_from(scope, batch->real_path, input->real_path);
        entry.project = input->level.project;
        entry.level = input->level.name;
        protect(batch, &entry.dependencies);
        folder_spare(batch->folder, input->path);
        vector_push(scope, &batch->manifest.entries, entry);
    }
    vector_each (entry, &batch->manifest.entries)
        if (entry->status == ENTRY_PENDING) {
            vector_push(scope, &batch->pending, entry); /* NOLINT(bugprone-sizeof-expression) */
            struct job job = job_of(scope, batch, input_of(batch, entry));
            job.name = path_name(job.target ? input_of(batch, entry)->export_name : entry->name);
            vector_push(scope, &batch->jobs, job);
        }
}

static void write_outputs(struct scope *scratch, void *context) {
    struct batch *batch = context;
    struct scope *scope = batch->scope;
    const struct outcome *outcome = batch->outcome;
    struct entry *entry = batch->pending.items[outcome->job];
    /* A broken input loses its old outputs, but a failure of the machine leaves them. */
    if (outcome->error && error_blame(outcome->error->code) == BLAME_TARN)
        fail_with(scratch, outcome->error);
    const char *target = batch->options->target;
    struct output_files files = {0};
    if (!outcome->error)
        files = target ? exports_level(scratch, target, input_of(batch, entry), &outcome->result)
                       : result_files(scratch, &outcome->result, entry->name);
    struct bytes video = outcome->video;
    if (video.size)
        vector_push(scratch, &files,
                    {scope_format(scratch, "%s" GALLERY_VIDEO, entry->name), {&video, 1}});
    struct names remarks = folder_write(scratch, batch->folder, entry->name, &files);
    vector_each (remark, &remarks)
        vector_push(scope, &entry->remarks, text_as_utf8(scope, *remark, '_'));
    entry->outputs = (struct output_records){0};
    vector_each (file, &files)
        vector_push(scope, &entry->outputs,
                    {scope_format(scope, "%s", file->path),
                     folder_digest(batch->folder, file->path), pieces_size(file->pieces)});
    if (outcome->error && target && exports_is_dry(outcome->error)) {
        vector_push(scope, &entry->remarks, "It has no water, so it is not exported.");
        return;
    }
    if (outcome->error)
        fail_with(scratch, outcome->error);
    remarks = report_remarks(scope, &outcome->result, true);
    vector_each (remark, &remarks)
        vector_push(scope, &entry->remarks, *remark);
}

static void on_finished(struct scope *scratch, void *context, const struct outcome *outcome) {
    struct batch *batch = context;
    struct entry *entry = batch->pending.items[outcome->job];
    dependencies_copy(batch->scope, &entry->dependencies, &outcome->dependencies);
    protect(batch, &entry->dependencies);
    struct dependency *file = own_file(scratch, entry);
    const char *listed = input_of(batch, entry)->digest;
    if (file && strcmp(file->digest, listed) != 0) {
        /* The recipe and the list of levels are of another version, so the next run must redo it.
         */
        batch->was_saved_meanwhile = true;
        file->digest = listed;
        entry->recipe = "";
    }
    batch->outcome = outcome;
    struct error error;
    entry->status = scope_try(scratch, write_outputs, batch, &error) ? ENTRY_OK : ENTRY_FAILED;
    if (entry->status == ENTRY_FAILED) {
        entry->error_code = error_name(error.code);
        entry->error = report_error(batch->scope, &error);
        if (!batch->failures++ || error_blame(error.code) == BLAME_TARN)
            batch->worst = error.code;
    }
    progress_step(&batch->progress, entry->name, entry->error, &entry->remarks);
}

static const char *file_name(const struct entry *entry) {
    return entry->project ? entry->project : entry->name;
}

/*
 * Where an earlier input is now, or NULL. The working folder may be another by now, and the output
 * folder may have moved, so each way of finding it is tried.
 */
static const char *find_input(struct scope *scope, const struct batch *batch,
                              const struct entry *entry) {
    const char *paths[] = {
        entry->source ? scope_format(scope, "%s%s", batch->real_path, entry->source) : "",
        entry->input, scope_format(scope, "%s%s", batch->inputs.root, file_name(entry))};
    for (size_t i = 0; i < COUNT(paths); i++)
        if (*file_identity(scope, paths[i]))
            return scope_format(scope, "%s%s", real_folder(scope, paths[i]), path_name(paths[i]));
    return NULL;
}

/* Drops the outputs of inputs that are gone or have a new name. */
static void drop_orphans(struct scope *scope, struct batch *batch) {
    struct index *names = index_create(scope), *present = index_create(scope);
    /* If one input is still at its recorded path, a missing one is really gone, and not moved. */
    bool sources_valid = false, inputs_valid = false;
    vector_each (input, &batch->inputs) {
        index_set(names, input->name, input);
        index_set(present, input->real_path, input);
        const struct entry *earlier = index_get(batch->earlier_by_name, input->name);
        inputs_valid |= earlier && strcmp(earlier->input, input->path) == 0;
        sources_valid |=
            earlier && earlier->source &&
            strcmp(earlier->source, path_from(scope, batch->real_path, input->real_path)) == 0;
    }
    vector_each (entry, &batch->earlier.entries) {
        if (index_get(names, entry->name))
            continue;
        const char *path = find_input(scope, batch, entry);
        bool is_under_root =
            entry->source && strcmp(path_resolve(scope, batch->real_path, entry->source),
                                    path_resolve(scope, batch->inputs.root, file_name(entry))) == 0;
        if (path ? index_get(present, path) ||
                       project_excludes(scope, project_cache_find(batch->projects, path), path)
                 : is_under_root || (entry->source && sources_valid) || inputs_valid)
            folder_write(scope, batch->folder, entry->name, &(struct output_files){0});
    }
}

static void render_pending(struct scope *scope, void *context) {
    struct batch *batch = context;
    if (forks_render(scope, &(struct fork_options){&batch->options->backend,
                                                   (size_t)batch->options->jobs, batch->jobs.items,
                                                   batch->jobs.count, on_finished, batch}) &&
        !batch->was_saved_meanwhile)
        drop_orphans(scope, batch);
    struct output_files demo = {0};
    if (batch->options->target)
        demo = exports_demo(scope, batch->options->target, &batch->inputs, &batch->manifest);
    folder_write(scope, batch->folder, demo_group, &demo);
}

void batch_run(struct scope *scope, const struct batch_options *options,
               const struct names *operands, struct dependencies *dependencies) {
    struct batch batch = {scope, options, inputs_find(scope, operands, options->output)};
    if (!batch.inputs.count)
        fail(scope, ERROR_BAD_USAGE,
             "There is no scene or map in %s. To render a plain image, name the file.",
             names_join(scope, operands));
    struct names paths = {0};
    vector_each (input, &batch.inputs)
        vector_push(scope, &paths, input->path);
    batch.projects = settings_load(scope, &paths, &options->backend, dependencies);
    inputs_split_levels(scope, &batch.inputs, options->overrides);
    if (options->target) {
        exports_drop_worlds(options->target, &batch.inputs);
        exports_name(scope, options->target, &batch.inputs, batch.projects, options->overrides);
    }
    open_folder(scope, &batch);
    protect(&batch, dependencies);
    plan(scope, &batch);
    batch.progress = progress_start(batch.jobs.count, options->quiet);
    struct error error;
    bool ran = scope_try(scope, render_pending, &batch, &error);
    progress_end(&batch.progress);
    vector_each (entry, &batch.manifest.entries)
        dependencies_copy(scope, dependencies, &entry->dependencies);
    struct bytes texts[] = {bytes_of(manifest_text(scope, &batch.manifest)),
                            bytes_of(gallery_text(scope, &batch.manifest))};
    struct output_file files[] = {{MANIFEST_NAME, {&texts[0], 1}}, {GALLERY_NAME, {&texts[1], 1}}};
    size_t count = options->target ? 1 : COUNT(files); /* an export has its demo for a gallery */
    folder_write(scope, batch.folder, index_group, &(struct output_files){files, count});
    folder_finish(scope, batch.folder);
    if (!ran)
        fail_with(scope, &error);
    if (batch.failures)
        fail(scope, batch.worst, "%zu of %zu inputs failed.", batch.failures, batch.inputs.count);
}
