/*
 * Files are named as seen from one folder, at first that of the scene or map. A service matches
 * paths against an upload and not against this disk, so each naming is first tried here as an
 * upload, and the folder moves up until every file is found.
 */
#include "server/remote/upload.h"

#include "api/export/export.h"
#include "api/files/disk.h"
#include "api/files/index.h"
#include "api/scene/read.h"

#include <libgen.h>
#include <string.h>

struct collector {
    struct scope *scope;
    const struct catalog *catalog;
    const struct request *request;
    const struct project_file *project; /* or NULL */
    VECTOR(struct file) files;
    const char *here;            /* the working folder; folders end with a slash */
    struct names repeated_names; /* the names that several files have */
    struct error error;          /* of the first dry run */
};

struct reading {
    const struct catalog *catalog;
    const struct request *request;
};

static void read_scene(struct scope *scope, void *context) {
    const struct reading *reading = context;
    const struct scene *scene = scene_open_files(scope, reading->catalog, reading->request);
    if (reading->request->target)
        export_open_files(scope, reading->request->target, scene);
}

bool scene_try(struct scope *scope, const struct catalog *catalog, const struct request *request,
               struct error *error) {
    return scope_try(scope, read_scene, &(struct reading){catalog, request}, error);
}

static bool is_file(const struct file *file, const char *path) {
    return file && strcmp(file->path, path) == 0;
}

/* The files that the scene carries travel inside it. */
static void gather(struct collector *collector) {
    struct scope *scope = collector->scope;
    const struct request *request = collector->request;
    struct index *wanted = index_create(scope), *seen = index_create(scope);
    struct names used = bundle_used(request->files);
    vector_each (path, &used)
        index_set(wanted, *path, collector);
    const char *holder = request->scene ? request->scene->path : NULL;
    json_t *files = json_object_get(scene_gather(scope, request), "files");
    json_each_key (carried, url, files)
        index_set(wanted, path_resolve(scope, holder, carried), NULL);
    for (size_t i = 0; i < bundle_count(request->files); i++) {
        const struct file *file = bundle_file(request->files, i);
        if (!index_get(wanted, file->path) && !is_file(request->scene, file->path))
            continue;
        vector_push(scope, &collector->files, *file);
        const char *name = path_fold(scope, path_name(file->path));
        if (index_get(seen, name))
            names_add(scope, &collector->repeated_names, path_name(file->path));
        index_set(seen, name, collector);
    }
    if (collector->project)
        vector_push(scope, &collector->files, collector->project->file);
}

/* With no `folder`, the files keep their paths. */
static struct named_upload name_files(struct scope *scope, const struct collector *collector,
                                      const char *folder, const char *prefix) {
    struct named_upload upload = {{bundle_create(scope), .overrides = collector->request->overrides,
                                   .target = collector->request->target}};
    vector_each (file, &collector->files) {
        const char *name =
            folder ? path_from(scope, folder, path_resolve(scope, collector->here, file->path))
                   : file->path;
        const struct file *sent = bundle_add(
            upload.request.files, scope_format(scope, "%s%s", prefix, name), file->bytes);
        if (bundle_count(upload.request.files) > upload.origins.count)
            vector_push(scope, &upload.origins, file->path);
        if (is_file(collector->request->scene, file->path))
            upload.request.scene = sent;
        if (is_file(collector->request->map, file->path))
            upload.request.map = sent;
    }
    return upload;
}

static bool uses_all(struct scope *scope, const struct named_upload *upload) {
    const struct project_file *project = request_project(scope, &upload->request);
    struct names used = bundle_used(upload->request.files);
    size_t next = 0;
    for (size_t i = 0; i < upload->origins.count; i++) {
        const struct file *file = bundle_file(upload->request.files, i);
        if (next < used.count && used.items[next] == file->path)
            next++;
        else if (file != upload->request.scene && !(project && is_file(file, project->file.path)))
            return false;
    }
    return true;
}

static bool dry_run(struct collector *collector, const char *folder, const char *prefix) {
    struct scope *scratch = scope_create_child(collector->scope);
    struct named_upload upload = name_files(scratch, collector, folder, prefix);
    struct error error = {0};
    bool works = scene_try(scratch, collector->catalog, &upload.request, &error) &&
                 uses_all(scratch, &upload);
    scope_destroy(scratch);
    if (!*collector->error.detail)
        collector->error = error;
    return works;
}

static bool overrides_mention(const struct collector *collector, const char *word) {
    vector_each (override, &collector->request->overrides)
        if (strstr(override->value, word))
            return true;
    return false;
}

/* A path that passes through the folder's own name could be taken for that of another file of the
 * same name without it. */
static bool must_be_named(const struct collector *collector, const char *folder) {
    const char *name = basename(scope_format(collector->scope, "%s", folder));
    if (!collector->repeated_names.count || *name == '/')
        return false;
    const char *steps[] = {scope_format(collector->scope, "/%s/", name),
                           scope_format(collector->scope, "/%s\\", name),
                           scope_format(collector->scope, "\\%s\\", name)};
    for (size_t i = 0; i < COUNT(steps); i++) {
        vector_each (file, &collector->files)
            if (memmem(file->bytes.data, file->bytes.size, steps[i], strlen(steps[i])))
                return true;
        if (overrides_mention(collector, steps[i]))
            return true;
    }
    return false;
}

/* Without a scene, the paths in overrides start from the working folder. */
static const char *first_folder(const struct collector *collector) {
    const struct request *request = collector->request;
    const struct file *main = request->scene ? request->scene : request->map;
    for (size_t i = 0; !request->scene && i < collector->files.count; i++)
        if (overrides_mention(collector, path_name(collector->files.items[i].path)))
            return collector->here;
    return main ? path_folder(collector->scope,
                              path_resolve(collector->scope, collector->here, main->path))
                : collector->here;
}

struct named_upload upload_collect(struct scope *scope, const struct catalog *catalog,
                                   const struct request *request) {
    /* Under a root, any path may be one from another disk, and is matched by its end. */
    static const char *const prefixes[] = {"", "/"};
    struct collector collector = {scope, catalog, request, request_project(scope, request)};
    gather(&collector);
    if (!bundle_is_on_disk(request->files))
        return name_files(scope, &collector, NULL, "");
    collector.here = disk_working_folder(scope);
    for (const char *folder = first_folder(&collector); *folder;
         folder = path_folder(scope, scope_format(scope, "%.*s", (int)strlen(folder) - 1, folder)))
        for (size_t i = 0; i < COUNT(prefixes) && !must_be_named(&collector, folder); i++)
            if (dry_run(&collector, folder, prefixes[i]))
                return name_files(scope, &collector, folder, prefixes[i]);
    if (dry_run(&collector, NULL, ""))
        return name_files(scope, &collector, NULL, "");
    fail(scope, ERROR_MISSING_FILE,
         "A service could not tell which files the scene's paths mean. Correct the paths that do "
         "not lead straight to their files. %s",
         collector.error.detail);
}

const char *upload_local_path(const struct named_upload *upload, const char *name) {
    for (size_t i = 0; name && i < upload->origins.count; i++)
        if (is_file(bundle_file(upload->request.files, i), name))
            return upload->origins.items[i];
    return name;
}

const char *upload_local_text(struct scope *scope, const struct named_upload *upload,
                              const char *text) {
    struct text local = {.scope = scope};
    char *rest = scope_format(scope, "%s", text);
    for (bool quoted = false; rest; quoted = !quoted) {
        const char *piece = strsep(&rest, "\"");
        text_add(&local, "%s%s", quoted ? upload_local_path(upload, piece) : piece,
                 rest ? "\"" : "");
    }
    return text_string(&local);
}
