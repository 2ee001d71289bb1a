#include "api/describe/schema.h"

#include <string.h>

#define COLOR "#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})"

struct translation {
    const json_t *types;
    const char *prefix, *default_key;
    const json_t *declaration;
    json_t *schema;
};

static json_t *translate(const struct translation *outer, const json_t *declaration);

static json_t *attribute(const struct translation *work, const char *name) {
    return declared(work->types, work->declaration, name);
}

static void add_bounds(struct translation *work, const char *name, const char *low,
                       const char *high) {
    json_object_set(work->schema, low, json_array_get(attribute(work, name), 0));
    json_object_set(work->schema, high, json_array_get(attribute(work, name), 1));
}

static void add_range(struct translation *work) {
    add_bounds(work, "range", "minimum", "maximum");
}

static void add_path(struct translation *work) {
    json_object_set_new(work->schema, "minLength", json_integer(1));
}

static void add_color(struct translation *work) {
    bool automatic = declared_allows_auto(work->types, work->declaration);
    json_object_set_new(work->schema, "pattern",
                        json_string(automatic ? "^(auto|" COLOR ")$" : "^" COLOR "$"));
}

static void add_values(struct translation *work) {
    json_object_set(work->schema, "enum", attribute(work, "values"));
}

static void add_items(struct translation *work) {
    json_object_set_new(work->schema, "items", translate(work, attribute(work, "items")));
    add_bounds(work, "length", "minItems", "maxItems");
}

static void add_keys(struct translation *work) {
    json_t *keys = attribute(work, "keys"), *member = NULL;
    json_t *properties = keys ? json_object() : NULL;
    const char *key = NULL;
    json_object_foreach (keys, key, member)
        json_object_set_new(properties, key, translate(work, member));
    json_object_set_new(work->schema, "properties", properties);
    json_object_set_new(work->schema, "additionalProperties",
                        keys ? json_false() : translate(work, attribute(work, "items")));
    json_object_set(work->schema, "required", attribute(work, "required"));
    if (attribute(work, "one_key")) {
        json_object_set_new(work->schema, "minProperties", json_integer(1));
        json_object_set_new(work->schema, "maxProperties", json_integer(1));
    }
}

static void add_forms(struct translation *work) {
    json_t *forms = attribute(work, "forms"), *choices = json_array();
    for (size_t i = 0; i < json_array_size(forms); i++)
        json_array_append_new(choices, translate(work, json_array_get(forms, i)));
    json_object_set_new(work->schema, "anyOf", choices);
}

static const struct {
    const char *type, *json_type;
    void (*add)(struct translation *);
} rules[] = {
    {"number", "number", add_range}, {"integer", "integer", add_range},
    {"boolean", "boolean", NULL},    {"string", "string", NULL},
    {"path", "string", add_path},    {"image", "string", add_path},
    {"color", "string", add_color},  {"choice", "string", add_values},
    {"list", "array", add_items},    {"object", "object", add_keys},
    {"table", "object", add_keys},   {"either", NULL, add_forms},
};

/* The named type that allows just what the declaration does, or NULL. */
static const char *same_as(const json_t *types, const json_t *declaration) {
    static const char *const constraints[] = {"range", "length",   "values", "items",
                                              "keys",  "required", "forms",  "one_key"};
    for (size_t i = 0; i < COUNT(constraints); i++)
        if (json_object_get(declaration, constraints[i]))
            return NULL;
    const char *name = json_string_value(json_object_get(declaration, "type"));
    return json_object_get(types, name) ? name : NULL;
}

/* Here and above, jansson leaves out a key whose value is NULL. */
static json_t *translate(const struct translation *outer, const json_t *declaration) {
    struct translation work = {outer->types, outer->prefix, outer->default_key, declaration,
                               json_object()};
    json_object_set(work.schema, "description", json_object_get(declaration, "description"));
    json_object_set(work.schema, work.default_key, json_object_get(declaration, "default"));
    json_object_set(work.schema, "x-unit", attribute(&work, "unit"));
    const char *name = same_as(work.types, declaration);
    if (name)
        json_object_set_new(work.schema, "$ref", json_sprintf("%s%s", work.prefix, name));
    for (size_t i = 0; !name && i < COUNT(rules); i++) {
        if (strcmp(rules[i].type, declared_type(work.types, declaration)) != 0)
            continue;
        json_object_set_new(work.schema, "type", json_string(rules[i].json_type));
        if (rules[i].add)
            rules[i].add(&work);
    }
    return work.schema;
}

json_t *schema_definitions(const struct catalog *catalog, const char *prefix,
                           const char *default_key) {
    struct translation work = {catalog->types, prefix, default_key};
    json_t *definitions = json_object(), *declaration = NULL;
    const char *name = NULL;
    json_object_foreach (catalog->types, name, declaration)
        json_object_set_new(definitions, name, translate(&work, declaration));
    return definitions;
}

json_t *describe_schema(struct scope *scope, const struct catalog *catalog) {
    return json_owned(scope, json_pack("{s:s, s:s, s:s, s:o}", "$schema",
                                       "https://json-schema.org/draft/2020-12/schema", "title",
                                       "A tarn scene", "$ref", "#/$defs/scene", "$defs",
                                       schema_definitions(catalog, "#/$defs/", "default")));
}
