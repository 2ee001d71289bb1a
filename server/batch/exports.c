#include "server/batch/exports.h"

#include "api/export/engines.h"
#include "api/export/export.h"
#include "server/cli/target.h"

#include <string.h>

enum {
    LONGEST_NUMBERED = 80 /* leaves room for the number in a level's name */
};

/* Its maps keep their subfolders. An engine's levels are side by side. */
static bool is_tiled(const char *target) {
    return strcmp(target, "tiled") == 0;
}

/* The `output.name` that the input's settings give, or else its path without the extension. */
static const char *wanted_name(struct scope *scope, const char *target, const struct input *input,
                               struct project_cache *projects, struct overrides overrides) {
    struct scope *scratch = scope_create_child(scope);
    struct job job = settings_job(scratch, projects, input, overrides, NULL);
    const json_t *scene = settings_peek(scratch, &job);
    const char *given =
        json_string_value(json_object_get(json_object_get(scene, "output"), "name"));
    const char *file = input->level.name ? input->level.project : input->name;
    const char *folder = path_folder(scratch, file);
    const char *name = given ? scope_format(scope, "%s%s", is_tiled(target) ? folder : "", given)
                             : scope_format(scope, "%s%s%s", folder, path_stem(scratch, file),
                                            input->name + strlen(file));
    scope_destroy(scratch);
    return name;
}

static const char *spelt(struct scope *scope, const char *target, const char *name) {
    if (!is_tiled(target))
        return export_identifier(scope, name);
    char *plain = scope_format(scope, "%s", name);
    for (char *at = plain + (path_name(name) - name); *at; at++)
        if ((uint8_t)*at < ' ' || strchr("\\:\x7f", *at))
            *at = '_';
    return plain;
}

void exports_drop_worlds(const char *target, struct inputs *inputs) {
    size_t kept = 0;
    vector_each (input, inputs)
        if (!is_tiled(target) || !path_has_extension(input->path, ".world"))
            inputs->items[kept++] = *input;
    if (kept)
        inputs->count = kept;
}

void exports_name(struct scope *scope, const char *target, struct inputs *inputs,
                  struct project_cache *projects, struct overrides overrides) {
    struct index *taken = index_create(scope), *shared = index_create(scope);
    if (is_tiled(target))
        index_set(taken, path_stem(scope, MANIFEST_NAME), taken);
    vector_each (input, inputs) {
        input->export_name =
            spelt(scope, target, wanted_name(scope, target, input, projects, overrides));
        const char *key = path_fold(scope, input->export_name);
        index_set(index_get(taken, key) ? shared : taken, key, input);
    }
    /* None keeps a name that several want, so a game never loads one level for another. */
    vector_each (input, inputs) {
        if (!index_get(shared, path_fold(scope, input->export_name)))
            continue;
        const char *whole = spelt(scope, target, input->name), *name = whole;
        int length = is_tiled(target) ? (int)strlen(whole) : LONGEST_NUMBERED;
        for (int number = 2; index_get(taken, path_fold(scope, name)); number++)
            name = scope_format(scope, "%.*s_%d", length, whole, number);
        index_set(taken, path_fold(scope, name), input);
        input->export_name = name;
    }
}

struct output_files exports_level(struct scope *scope, const char *target,
                                  const struct input *input, const struct result *result) {
    struct output_files all = result_contents(scope, result), files = {0};
    if (is_tiled(target)) {
        vector_each (file, &all)
            file->path = strcmp(file->path, "README.md") == 0
                             ? scope_format(scope, "%s-water.md", input->export_name)
                             : scope_format(scope, "%s%s", path_folder(scope, input->export_name),
                                            file->path);
        return all;
    }
    struct export_files demo = export_demo(scope, target, &(struct names){(const char *[]){""}, 1});
    struct names paths = {0};
    vector_each (file, &demo)
        vector_push(scope, &paths, file->name);
    vector_each (file, &all)
        if (!names_have(&paths, file->path))
            vector_push(scope, &files, *file);
    return files;
}

struct output_files exports_demo(struct scope *scope, const char *target,
                                 const struct inputs *inputs, const struct manifest *manifest) {
    struct names levels = {0};
    for (size_t i = 0; i < inputs->count; i++)
        if (manifest->entries.items[i].status == ENTRY_OK &&
            manifest->entries.items[i].outputs.count)
            vector_push(scope, &levels, inputs->items[i].export_name);
    struct output_files files = {0};
    if (is_tiled(target) || !levels.count)
        return files;
    struct export_files demo = export_demo(scope, target, &levels);
    vector_each (file, &demo)
        vector_push(scope, &files, {file->name, file->content});
    return files;
}

/* A selector that finds nothing has a longer pointer, and is an error as in a render. */
bool exports_is_dry(const struct error *error) {
    return error->code == ERROR_NO_WATER && strcmp(error->pointer, "/water") == 0;
}
