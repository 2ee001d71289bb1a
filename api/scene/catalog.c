#include "api/scene/catalog.h"

#include "api/files/bytes.h"
#include "api/files/json_view.h"
#include "api/scene/parts.h"
#include "api/scene/plugins.h"
#include "render/base/embedded.h"
#include "render/base/limits.h"
#include "render/shader/globals.h"
#include "render/shader/rename.h"

#include <string.h>

struct loader {
    struct catalog *catalog;
    json_t *header_types;
    struct bundle *files;
    const struct file *file; /* the one being loaded */
    bool is_plugin;
};

json_t *json_embedded(struct scope *scope, const char *path) {
    return json_read(scope, &(struct file){path, bytes_of(embedded_find(path)->data)});
}

static json_t *keys_of(const struct catalog *catalog, const char *type) {
    return json_object_get(json_object_get(catalog->types, type), "keys");
}

static void declare_effect(const struct catalog *catalog, const char *name, json_t *header) {
    json_t *description = json_object_get(header, "description");
    json_t *parameters = json_object_get(header, "parameters");
    json_t *object = json_pack("{s:s, s:O, s:o}", "type", "object", "description", description,
                               "keys", parameters ? json_incref(parameters) : json_object());
    json_object_set(catalog->effects, name, header);
    bool scene_wide = json_is_true(json_object_get(header, "scene"));
    json_t *keys = keys_of(catalog, scene_wide ? "scene" : "body");
    if (scene_wide && json_object_get(keys, name)) /* types.json has the key, and names the type */
        json_object_set_new(catalog->types, name, object);
    else
        json_object_set_new(keys, name,
                            json_pack("{s:s, s:O, s:[o, {s:s}]}", "type", "either", "description",
                                      description, "forms", object, "type", "boolean"));
}

/* What a built-in effect or style is called once a user's own has its name. */
static const char *spare_name(struct scope *scope, const json_t *taken, const char *name) {
    do
        name = scope_format(scope, "tarn_%s", name);
    while (json_object_get(taken, name));
    return name;
}

static void move_key(json_t *object, const char *from, const char *to) {
    json_object_set(object, to, json_object_get(object, from));
    json_object_del(object, from);
}

/* The styles so far are the built-in ones, which go on using the built-in effect. */
static void free_effect_key(struct scope *scope, struct catalog *catalog, const char *key) {
    for (size_t i = 0; i < catalog->built_in_count; i++) {
        struct effect *effect = &catalog->compiled.items[i];
        if (strcmp(effect->key, key) != 0)
            continue;
        json_t *keys = keys_of(catalog, catalog_is_scene_wide(catalog, effect) ? "scene" : "body");
        effect->key = spare_name(scope, catalog->effects, key);
        move_key(keys, key, effect->key);
        move_key(catalog->effects, key, effect->key);
        json_each_key (name, style, catalog->styles) {
            move_key(json_object_get(style, "effects"), key, effect->key);
            move_key(json_object_get(style, "side"), key, effect->key);
        }
    }
}

/* Lists the name among the values of `style`, or else lists the built-in style's new one. */
static void claim_style_name(struct scope *scope, struct catalog *catalog, const char *name) {
    json_t *declaration = json_object_get(keys_of(catalog, "body"), "style");
    bool is_default = strcmp(name, json_string_value(json_object_get(declaration, "default"))) == 0;
    if (is_default || json_object_get(catalog->styles, name)) {
        const char *spare = spare_name(scope, catalog->styles, name);
        move_key(catalog->styles, name, spare);
        json_object_set_new(catalog->renamed_styles, name, json_string(spare));
        if (is_default)
            json_object_set_new(declaration, "default", json_string(spare));
        name = spare;
    }
    json_array_append_new(json_object_get(declaration, "values"), json_string(name));
}

static void load_effect(struct scope *scope, void *context) {
    const struct loader *loader = context;
    struct catalog *catalog = loader->catalog;
    struct effect effect = {.name = path_stem(scope, loader->file->path),
                            .is_plugin = loader->is_plugin};
    effect.key = effect.name;
    free_effect_key(scope, catalog, effect.key);
    if (json_object_get(keys_of(catalog, "body"), effect.name) ||
        (loader->is_plugin && json_object_get(keys_of(catalog, "scene"), effect.name)))
        fail(scope, ERROR_BAD_EFFECT,
             "\"%s\" is already an effect or a key of the scene. Rename the file.", effect.name);
    struct document headers = {scope, .file = loader->file->path, .types = loader->header_types};
    declare_effect(catalog, effect.name,
                   header_read(&headers, catalog->types, loader->file, &effect));
    vector_push(scope, &catalog->compiled, effect);
}

static void load_images(struct catalog *catalog, const struct cursor *cursor) {
    if (cursor_type(cursor) == TYPE_IMAGE)
        vector_push(cursor->document->scope, &catalog->images,
                    {cursor->value, cursor_image(cursor)});
    cursor_each_key (member, cursor)
        load_images(catalog, &member);
    if (json_is_array(cursor->value))
        cursor_each (item, cursor)
            load_images(catalog, &item);
}

static json_t *declare_style(struct scope *scope, const struct catalog *catalog) {
    json_t *effects = json_object();
    vector_each (effect, &catalog->compiled) {
        json_t *keys = keys_of(catalog, catalog_is_scene_wide(catalog, effect) ? "scene" : "body");
        json_object_set(effects, effect->key, json_object_get(keys, effect->key));
    }
    /* It lights the land too, so it is the scene's to set. */
    json_object_del(effects, catalog_built_in_effect(catalog, "light")->key);
    return json_owned(scope,
                      json_pack("{s:s, s:[s, s], s:{s:{s:s}, s:{s:s, s:O}, s:{s:s, s:o}}}", "type",
                                "object", "required", "description", "effects", "keys",
                                "description", "type", "string", "effects", "type", "object",
                                "keys", effects, "side", "type", "object", "keys", effects));
}

static void load_style(struct scope *scope, void *context) {
    const struct loader *loader = context;
    struct catalog *catalog = loader->catalog;
    const char *name = path_stem(scope, loader->file->path);
    if (*name < 'a' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")])
        fail(scope, ERROR_BAD_EFFECT,
             "\"%s\" cannot be a style's name. Use lower-case letters, digits, _ and -, with a "
             "letter first.",
             name);
    struct document document = {scope, loader->files, loader->file->path, .types = catalog->types};
    struct cursor style =
        cursor_root(&document, json_read(scope, loader->file), declare_style(scope, catalog));
    cursor_check(&style);
    load_images(catalog, &style);
    claim_style_name(scope, catalog, name);
    json_object_set(catalog->styles, name, style.value);
}

/* Whatever is wrong with the file is reported with a line. */
static void load_file(struct scope *scope, struct loader *loader, bool is_effect) {
    struct error error;
    if (scope_try(scope, is_effect ? load_effect : load_style, loader, &error))
        return;
    const struct file *file = loader->file;
    struct bytes json = is_effect ? header_text(file->bytes) : file->bytes;
    struct place place = {*error.file ? error.file : file->path,
                          .line = error.line ? error.line : json_line(scope, json, error.pointer)};
    fail_at(scope, ERROR_BAD_EFFECT, place, "%s", error.detail);
}

/* Effects go first, since styles name them. */
static void load_bundle(struct scope *scope, struct loader *loader, struct bundle *files) {
    size_t count = bundle_count(files);
    loader->files = files;
    for (int is_effect = 1; is_effect >= 0; is_effect--)
        for (size_t i = 0; i < count; i++) {
            loader->file = bundle_file(files, i);
            if (path_has_extension(loader->file->path, is_effect ? ".glsl" : ".json"))
                load_file(scope, loader, is_effect);
        }
}

static struct bundle *built_in_files(struct scope *scope) {
    struct bundle *files = bundle_create(scope);
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (strstr(file->path, "shaders/effects/") || strstr(file->path, "shaders/styles/"))
            bundle_add(files, file->path, (struct bytes){(const uint8_t *)file->data, file->size});
    return files;
}

static void load_plugins(struct scope *scope, struct loader *loader, struct bundle *plugins) {
    struct catalog *catalog = loader->catalog;
    loader->is_plugin = true;
    load_bundle(scope, loader, plugins);
    struct effect *effects = catalog->compiled.items;
    rename_clashing_plugins(scope, effects, catalog->built_in_count, catalog->compiled.count);
    struct globals *globals = globals_create(scope);
    for (size_t i = catalog->built_in_count; i < catalog->compiled.count; i++)
        if (!effects[i].has_state)
            globals_move_to_state(scope, globals, &effects[i]);
}

struct catalog *catalog_create_with(struct scope *scope, struct bundle *plugins) {
    struct scope *relaxed = limits_relax(scope);
    struct catalog *catalog = NEW(scope, struct catalog, 1);
    catalog->types = json_embedded(scope, "api/scene/types.json");
    catalog->effects = json_owned(scope, json_object());
    catalog->styles = json_owned(scope, json_object());
    catalog->renamed_styles = json_owned(scope, json_object());
    struct loader loader = {catalog,
                            .header_types = json_embedded(scope, "api/scene/headers.json")};
    /* A parameter may have any of the named types. */
    json_t *allowed = NULL;
    json_unpack(loader.header_types, "{s{s{s{so}}}}", "parameter", "keys", "type", "values",
                &allowed);
    json_each_key (name, type, catalog->types)
        json_array_append_new(allowed, json_string(name));
    load_bundle(scope, &loader, built_in_files(scope));
    catalog->built_in_count = catalog->compiled.count;
    if (plugins)
        load_plugins(scope, &loader, plugins);
    scope_destroy(relaxed);
    return catalog;
}

struct catalog *catalog_create(struct scope *scope) {
    return catalog_create_with(scope, NULL);
}

bool catalog_is_scene_wide(const struct catalog *catalog, const struct effect *effect) {
    json_t *header = json_object_get(catalog->effects, effect->key);
    return json_is_true(json_object_get(header, "scene"));
}

const struct effect *catalog_built_in_effect(const struct catalog *catalog, const char *name) {
    const struct effect *effect = catalog->compiled.items;
    while (strcmp(effect->name, name) != 0)
        effect++;
    return effect;
}

const char *catalog_built_in_style(const struct catalog *catalog, const char *name) {
    const char *spare = json_string_value(json_object_get(catalog->renamed_styles, name));
    return spare ? spare : name;
}
