#include "api/scene/sources.h"

#include <string.h>

/* One that later sources replace as a whole. */
struct setting_source {
    const char *name;
    json_t *value;
    const struct origin *origin;
};

VECTOR_TYPE(setting_sources, struct setting_source);

/* An override can reach into a list, so lists of objects are entered too. */
static void list_settings(const struct cursor *cursor, struct setting_sources *settings) {
    bool has_objects = false;
    json_each (item, cursor->value)
        has_objects |= json_is_object(item);
    if (json_object_size(cursor->value))
        cursor_each_key (member, cursor)
            list_settings(&member, settings);
    else if (has_objects)
        cursor_each (item, cursor)
            list_settings(&item, settings);
    else
        vector_push(cursor->document->scope, settings,
                    {cursor_name(cursor), cursor->value, cursor_origin(cursor)});
}

/* An override's path may leave out the numbers of a list's items. */
static bool sets(const char *path, const char *name) {
    while (*path && *name) {
        size_t step = strcspn(path, "."), own = strcspn(name, ".");
        if (step == own && strncmp(path, name, step) == 0)
            path += step + (path[step] != 0);
        else if (strspn(name, "0123456789") != own || strspn(path, "0123456789") == step)
            return false;
        name += own + (name[own] != 0);
    }
    return !*name || !*path;
}

static json_t *describe_source(struct scope *scope, const struct request *request,
                               const struct setting_source *setting) {
    const struct origin *origin = setting->origin;
    /* Only a boolean keeps its origin when an override sets it again. */
    vector_each (override, &request->overrides)
        if ((!origin || json_is_boolean(setting->value)) && sets(override->path, setting->name))
            return json_pack("{s:s}", "override", override->path);
    const char *file = origin           ? origin->file
                       : request->scene ? request->scene->path
                       : request->map   ? request->map->path
                                        : "";
    return json_pack("{s:s, s:s*}", "file", text_as_utf8(scope, file, '?'), "pointer",
                     origin ? origin->pointer : NULL);
}

json_t *scene_sources(const struct request *request, const struct cursor *root) {
    struct scope *scope = root->document->scope;
    struct setting_sources settings = {0};
    list_settings(root, &settings);
    json_t *sources = json_owned(scope, json_object());
    vector_each (setting, &settings)
        json_object_set_new(sources, setting->name, describe_source(scope, request, setting));
    return sources;
}

static const char *key_of(const struct cursor *root, bool with_values) {
    static const char *const fitted[] = {"tilemap.", "where", "region", "sources", "sinks"};
    struct scope *scope = root->document->scope;
    struct setting_sources settings = {0};
    if (root->document->origins)
        list_settings(root, &settings);
    struct names lines = {0};
    vector_each (setting, &settings) {
        if (!setting->origin)
            continue;
        bool is_optional = false;
        for (size_t i = 0; i < COUNT(fitted); i++)
            is_optional |= setting->origin->is_shared && strstr(setting->name, fitted[i]);
        const char *text = json_string_value(setting->value);
        bool may_be_path = text && strchr(text, '.');
        if (with_values || is_optional || may_be_path)
            vector_push(scope, &lines,
                        scope_format(scope, "%s %d %s %s\n", setting->name, is_optional,
                                     with_values ? json_text(scope, setting->value, 0) : "",
                                     may_be_path ? setting->origin->file : ""));
    }
    names_sort(&lines);
    struct text key = {.scope = scope};
    vector_each (line, &lines)
        text_add(&key, "%s", *line);
    return text_string(&key);
}

const char *origins_key(const struct cursor *root) {
    return key_of(root, false);
}

const char *project_key(struct scope *scope, const struct request *request, const char *level) {
    struct gathered gathered = scene_gather_all(scope, request, level);
    struct document document = {scope, .origins = gathered.origins};
    struct cursor root = cursor_root(&document, gathered.json, NULL);
    struct text key = {.scope = scope};
    text_add(&key, "%s", key_of(&root, true));
    /* Which level is shown depends on the map, so the entries of each count. */
    json_each (entry, gathered.level_entries)
        text_add(&key, "%s", json_text(scope, entry, JSON_SORT_KEYS));
    return text_string(&key);
}
