/*
 * Files are named as seen from one folder, at first that of the scene or map. A service matches
 * paths against an upload and not against this disk, so each naming is rehearsed here as an upload,
 * and the folder moves up until every file is found.
 */
#include "server/remote/parcel.h"

#include "api/files/bytes.h"
#include "api/files/index.h"
#include "api/scene/read.h"
#include "server/descriptor.h"

#include <limits.h>
#include <unistd.h>

struct packer {
    struct scope *scope;
    const struct catalog *catalog;
    const struct request *request;
    VECTOR(struct file) files;
    const char *here;       /* the working folder; folders end with a slash */
    struct names namesakes; /* the names that several files have */
    struct error error;     /* of the first rehearsal */
};

struct reading {
    const struct catalog *catalog;
    const struct request *request;
};

static void read_scene(struct scope *scope, void *context) {
    const struct reading *reading = context;
    scene_read(scope, reading->catalog, reading->request);
}

bool scene_try(struct scope *scope, const struct catalog *catalog, const struct request *request,
               struct error *error) {
    return scope_try(scope, read_scene, &(struct reading){catalog, request}, error);
}

static bool is_file(const struct file *file, const char *path) {
    return file && strcmp(file->path, path) == 0;
}

/* The files that the scene carries travel inside it. */
static void gather(struct packer *packer) {
    struct scope *scope = packer->scope;
    const struct request *request = packer->request;
    struct index *wanted = index_create(scope), *seen = index_create(scope);
    struct names used = bundle_used(request->files);
    vector_each (path, &used)
        index_set(wanted, *path, packer);
    const char *carried = NULL, *holder = request->scene ? request->scene->path : NULL;
    json_t *files = json_object_get(scene_gather(scope, request), "files"), *url = NULL;
    json_object_foreach (files, carried, url)
        index_set(wanted, path_resolve(scope, holder, carried), NULL);
    for (size_t i = 0; i < bundle_count(request->files); i++) {
        const struct file *file = bundle_file(request->files, i);
        if (!index_get(wanted, file->path) && !is_file(request->scene, file->path))
            continue;
        vector_push(scope, &packer->files, *file);
        const char *name = path_fold(scope, path_name(file->path));
        if (index_get(seen, name))
            names_add(scope, &packer->namesakes, path_name(file->path));
        index_set(seen, name, packer);
    }
}

static const char *without_slash(struct scope *scope, const char *folder) {
    return scope_format(scope, "%.*s", (int)strlen(folder) - 1, folder);
}

/* With no `folder`, the files keep their paths. */
static struct parcel name_files(struct scope *scope, const struct packer *packer,
                                const char *folder, const char *prefix) {
    struct parcel parcel = {{bundle_create(scope), .overrides = packer->request->overrides}};
    vector_each (file, &packer->files) {
        const char *name =
            folder ? path_from(scope, folder, path_resolve(scope, packer->here, file->path))
                   : file->path;
        const struct file *sent = bundle_add(
            parcel.request.files, scope_format(scope, "%s%s", prefix, name), file->bytes);
        if (bundle_count(parcel.request.files) > parcel.origins.count)
            vector_push(scope, &parcel.origins, file->path);
        if (is_file(packer->request->scene, file->path))
            parcel.request.scene = sent;
        if (is_file(packer->request->map, file->path))
            parcel.request.map = sent;
    }
    return parcel;
}

static bool uses_all(const struct parcel *parcel) {
    struct names used = bundle_used(parcel->request.files);
    size_t next = 0;
    for (size_t i = 0; i < parcel->origins.count; i++) {
        const struct file *file = bundle_file(parcel->request.files, i);
        if (next < used.count && used.items[next] == file->path)
            next++;
        else if (file != parcel->request.scene)
            return false;
    }
    return true;
}

static bool rehearse(struct packer *packer, const char *folder, const char *prefix) {
    struct scope *scratch = scope_create_child(packer->scope);
    struct parcel parcel = name_files(scratch, packer, folder, prefix);
    struct error error = {0};
    bool works = scene_try(scratch, packer->catalog, &parcel.request, &error) && uses_all(&parcel);
    scope_destroy(scratch);
    if (!*packer->error.detail)
        packer->error = error;
    return works;
}

static bool overrides_mention(const struct packer *packer, const char *word) {
    vector_each (override, &packer->request->overrides)
        if (strstr(override->value, word))
            return true;
    return false;
}

/* A path that passes through the folder's own name could be taken for a namesake's without it. */
static bool must_be_named(const struct packer *packer, const char *folder) {
    const char *name = path_name(without_slash(packer->scope, folder));
    if (!packer->namesakes.count || !*name)
        return false;
    const char *steps[] = {scope_format(packer->scope, "/%s/", name),
                           scope_format(packer->scope, "/%s\\", name),
                           scope_format(packer->scope, "\\%s\\", name)};
    for (size_t i = 0; i < COUNT(steps); i++) {
        vector_each (file, &packer->files)
            if (memmem(file->bytes.data, file->bytes.size, steps[i], strlen(steps[i])))
                return true;
        if (overrides_mention(packer, steps[i]))
            return true;
    }
    return false;
}

/* Without a scene, the paths in overrides start from the working folder. */
static const char *first_folder(const struct packer *packer) {
    const struct request *request = packer->request;
    const struct file *main = request->scene ? request->scene : request->map;
    for (size_t i = 0; !request->scene && i < packer->files.count; i++)
        if (overrides_mention(packer, path_name(packer->files.items[i].path)))
            return packer->here;
    return main ? path_folder(packer->scope, path_resolve(packer->scope, packer->here, main->path))
                : packer->here;
}

static const char *working_folder(struct scope *scope) {
    char path[PATH_MAX] = {0};
    system_check(scope, getcwd(path, sizeof path) ? 0 : -1, "find the working folder");
    return scope_format(scope, "%s%s", path, path[1] ? "/" : "");
}

struct parcel parcel_pack(struct scope *scope, const struct catalog *catalog,
                          const struct request *request) {
    /* Under a root, any path may be one from another disk, and is matched by its end. */
    static const char *const prefixes[] = {"", "/"};
    struct packer packer = {scope, catalog, request};
    gather(&packer);
    if (!bundle_is_on_disk(request->files))
        return name_files(scope, &packer, NULL, "");
    packer.here = working_folder(scope);
    for (const char *folder = first_folder(&packer); *folder;
         folder = path_folder(scope, without_slash(scope, folder)))
        for (size_t i = 0; i < COUNT(prefixes) && !must_be_named(&packer, folder); i++)
            if (rehearse(&packer, folder, prefixes[i]))
                return name_files(scope, &packer, folder, prefixes[i]);
    if (rehearse(&packer, NULL, ""))
        return name_files(scope, &packer, NULL, "");
    fail(scope, ERROR_MISSING_FILE,
         "A service could not tell which files the scene's paths mean. Correct the paths that do "
         "not lead straight to their files. %s",
         packer.error.detail);
}

const char *parcel_local_path(const struct parcel *parcel, const char *name) {
    for (size_t i = 0; name && i < parcel->origins.count; i++)
        if (is_file(bundle_file(parcel->request.files, i), name))
            return parcel->origins.items[i];
    return name;
}

const char *parcel_local_text(struct scope *scope, const struct parcel *parcel, const char *text) {
    struct text local = {.scope = scope};
    char *rest = scope_format(scope, "%s", text);
    for (bool quoted = false; rest; quoted = !quoted) {
        const char *piece = strsep(&rest, "\"");
        text_add(&local, "%s%s", quoted ? parcel_local_path(parcel, piece) : piece,
                 rest ? "\"" : "");
    }
    return text_string(&local);
}
