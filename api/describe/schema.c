#include "api/describe/describe.h"

#include "api/scene/project.h"

#define COLOR "#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})"

/* What differs between the schema's own document and OpenAPI. */
struct dialect {
    const json_t *types;
    const char *prefix, *default_key;
};

static json_t *translate(const struct dialect *dialect, const json_t *declaration);

static void add_bounds(json_t *schema, const json_t *pair, const char *low, const char *high) {
    json_object_set(schema, low, json_array_get(pair, 0));
    json_object_set(schema, high, json_array_get(pair, 1));
}

static void add_keys(const struct dialect *dialect, const json_t *declaration, json_t *schema) {
    const json_t *types = dialect->types, *keys = declared(types, declaration, "keys");
    json_t *properties = keys ? json_object() : NULL;
    json_each_key (key, member, keys)
        json_object_set_new(properties, key, translate(dialect, member));
    json_object_set_new(schema, "properties", properties);
    json_object_set_new(schema, "additionalProperties",
                        keys ? json_false()
                             : translate(dialect, declared(types, declaration, "items")));
    json_object_set(schema, "required", declared(types, declaration, "required"));
    if (declared(types, declaration, "one_key"))
        json_object_update_new(schema,
                               json_pack("{si si}", "minProperties", 1, "maxProperties", 1));
}

static void add_constraints(const struct dialect *dialect, const json_t *declaration,
                            json_t *schema) {
    const json_t *types = dialect->types;
    enum value_type type = declared_type(types, declaration);
    json_object_set_new(schema, "type", json_string(built_in_types[type].json_type));
    if (type == TYPE_NUMBER || type == TYPE_INTEGER) {
        add_bounds(schema, declared(types, declaration, "range"), "minimum", "maximum");
    } else if (type == TYPE_PATH || type == TYPE_IMAGE) {
        json_object_set_new(schema, "minLength", json_integer(1));
    } else if (type == TYPE_COLOR) {
        bool automatic = declared_allows_auto(types, declaration);
        json_object_set_new(schema, "pattern",
                            json_string(automatic ? "^(auto|" COLOR ")$" : "^" COLOR "$"));
    } else if (type == TYPE_CHOICE) {
        json_object_set(schema, "enum", declared(types, declaration, "values"));
    } else if (type == TYPE_LIST) {
        json_object_set_new(schema, "items",
                            translate(dialect, declared(types, declaration, "items")));
        add_bounds(schema, declared(types, declaration, "length"), "minItems", "maxItems");
    } else if (type == TYPE_OBJECT || type == TYPE_TABLE) {
        add_keys(dialect, declaration, schema);
    } else if (declared(types, declaration, "forms")) {
        json_t *choices = json_array();
        json_each (form, declared(types, declaration, "forms"))
            json_array_append_new(choices, translate(dialect, form));
        json_object_set_new(schema, "anyOf", choices);
    }
}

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
static json_t *translate(const struct dialect *dialect, const json_t *declaration) {
    json_t *schema = json_object();
    json_object_set(schema, "description", json_object_get(declaration, "description"));
    json_object_set(schema, dialect->default_key, json_object_get(declaration, "default"));
    json_object_set(schema, "x-unit", declared(dialect->types, declaration, "unit"));
    const char *name = same_as(dialect->types, declaration);
    if (name)
        json_object_set_new(schema, "$ref", json_sprintf("%s%s", dialect->prefix, name));
    else
        add_constraints(dialect, declaration, schema);
    return schema;
}

json_t *schema_definitions(const struct catalog *catalog, const char *prefix,
                           const char *default_key) {
    struct dialect dialect = {catalog->types, prefix, default_key};
    json_t *definitions = json_object();
    json_each_key (name, declaration, catalog->types)
        json_object_set_new(definitions, name, translate(&dialect, declaration));
    return definitions;
}

static json_t *write_schema(struct scope *scope, const struct catalog *catalog, const char *root) {
    return json_owned(scope, json_pack("{s:s, s:s+, s:s+, s:o}", "$schema",
                                       "https://json-schema.org/draft/2020-12/schema", "title",
                                       "A tarn ", root, "$ref", "#/$defs/", root, "$defs",
                                       schema_definitions(catalog, "#/$defs/", "default")));
}

json_t *describe_schema(struct scope *scope, const struct catalog *catalog) {
    return write_schema(scope, catalog, "scene");
}

json_t *describe_project_schema(struct scope *scope, const struct catalog *catalog) {
    return write_schema(scope, &(struct catalog){project_types(scope, catalog)}, "project");
}
