#include "server/batch/inputs.h"

#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "api/scene/classify.h"
#include "server/batch/manifest.h"
#include "server/batch/settings.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_passed_over(const FTSENT *entry, const struct stat *output) {
    return entry->fts_name[entry->fts_namelen - 1] == '~' ||
           (entry->fts_info == FTS_D && entry->fts_statp->st_ino == output->st_ino &&
            entry->fts_statp->st_dev == output->st_dev);
}

/* A folder that cannot be read is listed like a file, so that it fails rather than goes missing. */
static void list(struct scope *scope, const char *folder, const char *output, struct names *paths) {
    struct stat skipped = {0};
    stat(output, &skipped);
    struct scope *scratch = scope_create_child(scope);
    FTS *walk = disk_walk(scratch, folder);
    for (FTSENT *entry; (entry = disk_walk_next(walk));)
        if (entry->fts_level > 0 && is_passed_over(entry, &skipped))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR)
            vector_push(scope, paths, scope_format(scope, "%s/", entry->fts_path));
        else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
            vector_push(scope, paths, scope_format(scope, "%s", entry->fts_path));
    scope_destroy(scratch);
}

struct names inputs_candidates(struct scope *scope, const struct names *operands,
                               const char *output) {
    struct names paths = {0};
    vector_each (operand, operands)
        if (disk_is_folder(*operand))
            list(scope, *operand, output, &paths);
        else
            vector_push(scope, &paths, *operand);
    return paths;
}

struct probe {
    const char *path;
    bool is_input;
};

static void read_kind(struct scope *scope, void *context) {
    struct probe *probe = context;
    struct file file = {probe->path};
    if (disk_read(scope, file.path, (struct place){0}, &file.bytes))
        return;
    enum file_kind kind = file_classify(scope, &file);
    probe->is_input =
        kind == FILE_SCENE || kind == FILE_WORLD || kind == FILE_MAP || is_lfs_pointer(&file);
}

/* A damaged or oversized file counts as an input, so that it fails and is not silently skipped. */
static bool is_input(struct scope *scope, const char *path) {
    if (!*path_name(path) || is_named_as_map(path))
        return true;
    /* Avoids reading all the art, sound and code that lie among the maps. */
    if (disk_is_folder(path) || (!is_named_as_json(path) && !disk_starts_like_data(path)))
        return false;
    struct probe probe = {path, true};
    struct scope *scratch = scope_create_child(scope);
    struct error too_large;
    scope_try(scratch, read_kind, &probe, &too_large);
    scope_destroy(scratch);
    return probe.is_input;
}

const char *real_folder(struct scope *scope, const char *path) {
    char real[PATH_MAX];
    if (!realpath(disk_is_folder(path) ? path : dirname(scope_format(scope, "%s", path)), real))
        fail(scope, ERROR_MISSING_FILE, "Cannot find \"%s\": %s. Correct the path.", path,
             strerror(errno));
    return scope_format(scope, "%s%s", real, real[1] ? "/" : "");
}

static size_t shared_length(const char *a, const char *b) {
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        if (a[i] == '/')
            length = i + 1;
    return length;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct input *)a)->name, ((const struct input *)b)->name);
}

void inputs_sort(struct inputs *inputs) {
    if (inputs->count)
        qsort(inputs->items, inputs->count, sizeof *inputs->items, by_name);
}

const char *input_name_take(struct scope *scope, struct index *taken, const char *wanted) {
    const char *name = wanted;
    for (int number = 2; index_get(taken, path_fold(scope, name)); number++)
        name = scope_format(scope, "%s~%d", wanted, number);
    index_set(taken, path_fold(scope, name), taken);
    return name;
}

/* Drops repeats too. */
static struct inputs unique_names(struct scope *scope, struct inputs all, size_t shared) {
    inputs_sort(&all);
    struct inputs inputs = {0};
    struct index *taken = index_create(scope);
    index_set(taken, path_stem(scope, MANIFEST_NAME), taken);
    vector_each (input, &all) {
        if (input > all.items && by_name(input, input - 1) == 0)
            continue;
        const char *name =
            input_name_take(scope, taken, text_as_utf8(scope, input->name + shared, '_'));
        vector_push(scope, &inputs, {input->path, name, input->name});
    }
    return inputs;
}

struct inputs inputs_find(struct scope *scope, const struct names *operands, const char *output) {
    struct inputs all = {0};
    const char *first = real_folder(scope, operands->items[0]);
    size_t shared = strlen(first);
    struct project_cache *projects = project_cache_create(scope);
    vector_each (operand, operands) {
        const char *home = real_folder(scope, *operand);
        if (shared_length(first, home) < shared)
            shared = shared_length(first, home);
        if (!disk_is_folder(*operand)) {
            vector_push(scope, &all,
                        {*operand, scope_format(scope, "%s%s", home, path_name(*operand))});
            continue;
        }
        struct names paths = {0};
        list(scope, *operand, output, &paths);
        vector_each (path, &paths) {
            const char *below = *path + strlen(*operand);
            if (is_input(scope, *path) &&
                !project_excludes(scope, project_cache_find(projects, *path), *path))
                vector_push(scope, &all,
                            {*path, scope_format(scope, "%s%s", home, below + (*below == '/'))});
        }
    }
    struct inputs inputs = unique_names(scope, all, shared);
    inputs.root = scope_format(scope, "%.*s", (int)shared, first);
    return inputs;
}
