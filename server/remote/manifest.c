#include "server/remote/manifest.h"

#include "api/files/bytes.h"
#include "api/files/json.h"

static const char manifest_name[] = "manifest";

struct parts manifest_write(struct scope *scope, const struct request *request) {
    json_t *files = json_array(), *overrides = json_array();
    json_t *manifest =
        json_owned(scope, json_pack("{s:o, s:o}", "files", files, "overrides", overrides));
    struct parts parts = {0};
    vector_push(scope, &parts, {manifest_name});
    for (size_t i = 0; i < bundle_count(request->files); i++) {
        const struct file *file = bundle_file(request->files, i);
        json_array_append(files, json_name(scope, file->path, ERROR_BAD_VALUE));
        vector_push(scope, &parts, {"file", .bytes = file->bytes});
    }
    if (request->scene)
        json_object_set(manifest, "scene", json_name(scope, request->scene->path, ERROR_BAD_VALUE));
    if (request->map)
        json_object_set(manifest, "map", json_name(scope, request->map->path, ERROR_BAD_VALUE));
    vector_each (override, &request->overrides)
        json_array_append_new(overrides, json_pack("[s, s]", override->path, override->value));
    parts.items[0].bytes = bytes_of(json_write(scope, manifest));
    return parts;
}

bool has_manifest(const struct parts *parts) {
    const struct part *first = parts->count ? parts->items : NULL;
    return first && first->name && !first->filename && strcmp(first->name, manifest_name) == 0;
}

static void require(struct scope *scope, bool holds) {
    if (!holds)
        fail(scope, ERROR_BAD_UPLOAD,
             "The manifest must have \"files\", a path for each later part; \"overrides\", a list "
             "of [PATH, VALUE] strings; and may name one of the files as \"scene\" or \"map\".");
}

struct request manifest_read(struct scope *scope, const struct parts *parts) {
    json_t *manifest = json_read(scope, &(struct file){manifest_name, parts->items[0].bytes});
    json_t *files = NULL, *overrides = NULL;
    const char *scene = NULL, *map = NULL;
    require(scope, json_unpack(manifest, "{s:o, s:o, s?s, s?s !}", "files", &files, "overrides",
                               &overrides, "scene", &scene, "map", &map) == 0 &&
                       json_array_size(files) == parts->count - 1 && json_is_array(overrides));
    struct request request = {.files = bundle_create(scope)};
    json_each (item, files) {
        const char *path = json_string_value(item);
        require(scope, path && *path);
        const struct file *file =
            bundle_add(request.files, path, parts->items[item_index + 1].bytes);
        if (scene && strcmp(scene, path) == 0)
            request.scene = file;
        if (map && strcmp(map, path) == 0)
            request.map = file;
    }
    require(scope, !scene == !request.scene && !map == !request.map);
    json_each (item, overrides) {
        struct override override = {0};
        require(scope, json_unpack(item, "[s, s !]", &override.path, &override.value) == 0);
        vector_push(scope, &request.overrides, override);
    }
    return request;
}
