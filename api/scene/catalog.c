#include "api/scene/catalog.h"

#include "api/scene/check.h"
#include "render/base/embedded.h"

#include <string.h>

static const struct {
    const char *type;
    enum parameter_kind kind;
} parameter_kinds[] = {
    {"number", PARAMETER_NUMBER}, {"integer", PARAMETER_NUMBER}, {"point", PARAMETER_POINT},
    {"color", PARAMETER_COLOR},   {"boolean", PARAMETER_SWITCH}, {"choice", PARAMETER_CHOICE},
    {"image", PARAMETER_IMAGE},
};

struct loader {
    struct scope *scope;
    struct catalog *catalog;
    json_t *header_types;
};

static struct file embedded_as_file(const struct embedded_file *file) {
    return (struct file){file->path, {(const uint8_t *)file->data, file->size}};
}

static json_t *read_embedded(struct scope *scope, const char *path) {
    struct file file = embedded_as_file(embedded_find(path));
    return json_read(scope, &file);
}

static json_t *keys_of(const struct catalog *catalog, const char *type) {
    return json_object_get(json_object_get(catalog->types, type), "keys");
}

/* The file's name without folder and extension. */
static const char *name_of(struct scope *scope, const struct file *file) {
    const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
    return scope_format(scope, "%.*s", (int)(strrchr(name, '.') - name), name);
}

/* The JSON in the comment that opens the file. It keeps its lines, for the sake of errors. */
static json_t *read_header(struct scope *scope, const struct file *file, const char *source) {
    const char *end = strstr(source, "}*/");
    if (strncmp(source, "/*{", 3) != 0 || !end)
        fail_at(scope, ERROR_BAD_EFFECT, (struct place){.file = file->path, .line = 1},
                "An effect must start with its header: JSON between /*{ and }*/.");
    return json_read(
        scope,
        &(struct file){file->path, {(const uint8_t *)source + 2, (size_t)(end - source) - 1}});
}

static void add_parameters(struct scope *scope, struct effect *effect, json_t *parameters) {
    const char *name = NULL;
    json_t *declaration = NULL;
    json_object_foreach (parameters, name, declaration)
        for (size_t i = 0; i < COUNT(parameter_kinds); i++)
            if (strcmp(parameter_kinds[i].type,
                       json_string_value(json_object_get(declaration, "type"))) == 0)
                vector_push(scope, &effect->parameters, {name, parameter_kinds[i].kind});
}

static unsigned fields_of(const struct cursor *header) {
    struct cursor list = cursor_key(header, "fields");
    unsigned fields = 0;
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        struct cursor item = cursor_item(&list, i);
        fields |= 1U << choice_index(&item);
    }
    return fields;
}

static void declare_effect(const struct catalog *catalog, const char *name, json_t *header) {
    json_t *description = json_object_get(header, "description");
    json_t *parameters = json_object_get(header, "parameters");
    json_t *object = json_pack("{s:s, s:O, s:o}", "type", "object", "description", description,
                               "keys", parameters ? json_incref(parameters) : json_object());
    json_object_set(catalog->effects, name, header);
    if (json_is_true(json_object_get(header, "scene")))
        json_object_set_new(catalog->types, name, object);
    else
        json_object_set_new(keys_of(catalog, "body"), name,
                            json_pack("{s:s, s:O, s:[o, {s:s}]}", "type", "either", "description",
                                      description, "forms", object, "type", "boolean"));
}

static void load_effect(const struct loader *loader, const struct file *file) {
    struct scope *scope = loader->scope;
    struct effect effect = {
        .name = name_of(scope, file),
        .source =
            scope_format(scope, "%.*s", (int)file->bytes.size, (const char *)file->bytes.data),
    };
    struct document document = {scope, NULL, file->path, loader->header_types};
    struct cursor header = cursor_root(&document, read_header(scope, file, effect.source),
                                       json_object_get(loader->header_types, "effect"));
    cursor_check(&header);
    struct cursor stages = cursor_key(&header, "stages");
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        effect.order[stage] = (int)cursor_number(&stages, stage_names[stage]);
    effect.fields = fields_of(&header);
    add_parameters(scope, &effect, cursor_key(&header, "parameters").value);
    declare_effect(loader->catalog, effect.name, header.value);
    vector_push(scope, &loader->catalog->compiled, effect);
}

static void load_style(const struct loader *loader, const struct file *file) {
    struct scope *scope = loader->scope;
    const struct catalog *catalog = loader->catalog;
    json_t *effects = json_copy(keys_of(catalog, "body"));
    json_object_del(effects, "style");
    json_object_del(effects, "where");
    json_t *declaration = json_owned(
        scope, json_pack("{s:s, s:[s, s], s:{s:{s:s}, s:{s:s, s:o}}}", "type", "object", "required",
                         "description", "effects", "keys", "description", "type", "string",
                         "effects", "type", "object", "keys", effects));
    struct document document = {scope, NULL, file->path, catalog->types};
    struct cursor style = cursor_root(&document, json_read(scope, file), declaration);
    cursor_check(&style);
    const char *name = name_of(scope, file);
    json_object_set(catalog->styles, name, style.value);
    json_array_append_new(
        json_object_get(json_object_get(keys_of(catalog, "body"), "style"), "values"),
        json_string(name));
}

static void load_embedded(const struct loader *loader, const char *folder,
                          void (*load)(const struct loader *, const struct file *)) {
    for (const struct embedded_file *embedded = embedded_files; embedded->path; embedded++) {
        struct file file = embedded_as_file(embedded);
        if (strncmp(file.path, folder, strlen(folder)) == 0)
            load(loader, &file);
    }
}

struct catalog *catalog_create(struct scope *scope) {
    struct catalog *catalog = NEW(scope, struct catalog, 1);
    catalog->types = read_embedded(scope, "api/scene/types.json");
    catalog->effects = json_owned(scope, json_object());
    catalog->styles = json_owned(scope, json_object());
    struct loader loader = {scope, catalog, read_embedded(scope, "api/scene/headers.json")};
    load_embedded(&loader, "shaders/effects/", load_effect);
    load_embedded(&loader, "shaders/styles/", load_style);
    return catalog;
}

bool catalog_is_scene_wide(const struct catalog *catalog, const struct effect *effect) {
    return json_object_get(json_object_get(catalog->effects, effect->name), "scene");
}
