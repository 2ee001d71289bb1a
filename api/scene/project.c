#include "api/scene/project.h"

#include "api/files/disk.h"
#include "api/files/glob.h"
#include "api/files/json_view.h"
#include "api/scene/classify.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

enum {
    FORMAT_VERSION = 1
};

static bool has_project_keys(const json_t *json) {
    const char *keys[] = {"defaults", "maps", "exclude", "version", "$schema"};
    if (!json_is_object(json))
        return false;
    if (json_object_get(json, "defaults") || json_object_get(json, "maps") ||
        json_object_get(json, "exclude"))
        return true;
    json_each_key (key, value, json) /* so that a typo is reported */
        if (!names_nearest(&(struct names){keys, COUNT(keys)}, key))
            return false;
    return true;
}

static bool names_a_map(const json_t *tilemap) {
    size_t settings = !!json_object_get(tilemap, "level") + !!json_object_get(tilemap, "hide") +
                      !!json_object_get(tilemap, "view");
    return tilemap && (!json_is_object(tilemap) || json_object_size(tilemap) > settings);
}

/* The first key of what was meant as "defaults": a scene's settings with no map. Or NULL. */
static const char *stray_setting(const json_t *json) {
    const char *keys[] = {"water", "output", "light", "sky", "seed", "tilemap"};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (json_object_get(json, keys[i]))
            return names_a_map(json_object_get(json, "tilemap")) ? NULL : keys[i];
    return NULL;
}

bool is_project_file(struct scope *scope, const struct file *file) {
    if (strcmp(path_name(file->path), PROJECT_NAME) != 0)
        return false;
    struct scope *scratch = scope_create_child(scope);
    const json_t *json = json_peek(scratch, file->bytes);
    bool is_project = json ? has_project_keys(json) : is_damaged_project(scratch, file);
    scope_destroy(scratch);
    return is_project;
}

static const char *working_folder(struct scope *scope, const struct bundle *files) {
    return bundle_is_on_disk(files) ? disk_working_folder(scope) : "";
}

struct names project_candidates(struct scope *scope, const struct bundle *files,
                                const char *input) {
    const char *here = working_folder(scope, files);
    const char *folder = path_folder(scope, path_resolve(scope, here, input));
    struct names paths = {0};
    while (true) {
        const char *path = scope_format(scope, "%s" PROJECT_NAME, folder);
        vector_push(scope, &paths,
                    *here && !path_is_absolute(input) ? path_from(scope, here, path) : path);
        if (strlen(folder) < 2 || (*here && disk_has(scope_format(scope, "%s.git", folder))))
            return paths;
        folder = path_folder(scope, scope_format(scope, "%.*s", (int)strlen(folder) - 1, folder));
    }
}

struct project_file *project_find(struct scope *scope, const struct bundle *files,
                                  const char *input) {
    if (strlen(input) >= PATH_MAX) /* opening it will say so */
        return NULL;
    struct names paths = project_candidates(scope, files, input);
    vector_each (path, &paths) {
        struct project_file project = {{*path}};
        if (!bundle_peek(scope, files, &project.file))
            continue;
        project.here = working_folder(scope, files);
        const char *resolved = path_resolve(scope, project.here, *path);
        /* As the input, it is a scene that gets its map from an override. */
        bool is_input = strcmp(resolved, path_resolve(scope, project.here, input)) == 0;
        if (!is_project_file(scope, &project.file) &&
            (is_input || !stray_setting(json_peek(scope, project.file.bytes))))
            continue;
        project.json = json_read(scope, &project.file);
        project.folder = path_folder(scope, resolved);
        json_each (entry, json_object_get(project.json, "maps"))
            vector_push(scope, &project.patterns,
                        json_string_value(json_object_get(entry, "match")));
        return scope_copy(scope, &project, sizeof project);
    }
    return NULL;
}

/* Gives the type `name` the keys of `from`, all but one. */
static json_t *borrow_keys(json_t *types, const char *name, const char *from, const char *but) {
    json_t *keys = json_copy(json_object_get(json_object_get(types, from), "keys"));
    json_object_del(keys, but);
    json_object_set_new(json_object_get(types, name), "keys", keys);
    return keys;
}

json_t *project_types(struct scope *scope, const struct catalog *catalog) {
    json_t *types = json_embedded(scope, "api/scene/project.json");
    json_object_update_missing(types, catalog->types);
    borrow_keys(types, "project_tilemap", "map_file", "file");
    json_object_set_new(borrow_keys(types, "project_scene", "scene", "files"), "tilemap",
                        json_pack("{s:s}", "type", "project_tilemap"));
    return types;
}

void project_locate(struct scope *scope, const struct project_file *project, struct error *error) {
    if (project && !error->line && *error->pointer && strcmp(error->file, project->file.path) == 0)
        error->line = json_line(scope, project->file.bytes, error->pointer);
}

static void check(struct scope *scope, void *context) {
    const struct cursor *root = context;
    struct cursor version = cursor_key(root, "version");
    if (json_number_value(version.value) > FORMAT_VERSION)
        fail_at(scope, ERROR_OUT_OF_RANGE, cursor_place(&version),
                "This file has version %g of the format, and this tarn reads version %d. Upgrade "
                "tarn.",
                json_number_value(version.value), FORMAT_VERSION);
    const char *stray = stray_setting(root->value);
    if (stray) {
        struct cursor member = cursor_key(root, stray);
        fail_at(scope, ERROR_UNKNOWN_KEY, cursor_place(&member),
                "\"%s\" is a key of a scene. To give it to every map, put it in \"defaults\": "
                "{\"defaults\": {\"%s\": ...}}.",
                stray, stray);
    }
    cursor_check(root);
}

void project_check(struct scope *scope, const struct catalog *catalog,
                   const struct project_file *project) {
    struct document document = {scope, .file = project->file.path,
                                .types = project_types(scope, catalog)};
    struct cursor root =
        cursor_root(&document, project->json, json_object_get(document.types, "project"));
    struct error error;
    if (scope_try(scope, check, &root, &error))
        return;
    project_locate(scope, project, &error);
    fail_with(scope, &error);
}

const char *project_path(struct scope *scope, const struct project_file *project,
                         const char *path) {
    return path_from(scope, project->folder, path_resolve(scope, project->here, path));
}

bool project_excludes(struct scope *scope, const struct project_file *project, const char *path) {
    if (!project)
        return false;
    path = project_path(scope, project, path);
    json_each (pattern, json_object_get(project->json, "exclude"))
        if (json_string_length(pattern) && glob_matches(scope, json_string_value(pattern), path))
            return true;
    return false;
}

bool project_is_level(const char *wanted, const char *level) {
    return level && (strcasecmp(wanted, level) == 0 || strcasecmp(wanted, path_name(level)) == 0);
}
