#include "api/describe/describe.h"

#include <ctype.h>
#include <string.h>

static json_t *describe_codes(const struct service_facts *facts) {
    json_t *list = json_array();
    for (enum error_code code = 0; code < ERROR_CODE_COUNT; code++)
        json_array_append_new(list, json_pack("{s:s, s:s, s:i}", "const", error_name(code), "title",
                                              error_title(code), "x-status",
                                              (int)facts->status_of(code)));
    return list;
}

/* Lays a copy of `part`, which may be NULL, over the operation. Parameters add up. */
static void merge(json_t *operation, const json_t *part) {
    json_t *copy = json_deep_copy(part);
    if (json_array_extend(json_object_get(operation, "parameters"),
                          json_object_get(copy, "parameters")) == 0)
        json_object_del(copy, "parameters");
    json_object_update_recursive(operation, copy);
    json_decref(copy);
}

static void add_operation(struct scope *scope, json_t *paths, const struct operation *operation,
                          const json_t *parts) {
    json_t *json = json_pack("{s:s, s:s, s:{s:{s:s, s:{s:{}}}, s:{s:s}}}", "operationId",
                             operation->name, "summary", operation->summary, "responses", "200",
                             "description", "Done.", "content", operation->media_type, "default",
                             "$ref", "#/components/responses/problem");
    merge(json, json_object_get(parts, "every"));
    if (operation->is_open)
        merge(json, json_object_get(parts, "open"));
    if (operation->takes_scene)
        merge(json, json_object_get(parts, "takes_scene"));
    if (strcmp(operation->method, "POST") == 0)
        merge(json, json_object_get(parts, "cached"));
    merge(json, json_object_get(json_object_get(parts, "operations"), operation->name));
    char *method = scope_format(scope, "%s", operation->method);
    for (char *at = method; *at; at++)
        *at = (char)tolower(*at);
    json_object_set_new(paths, operation->path, json_pack("{s:o}", method, json));
}

json_t *describe_openapi(struct scope *scope, const struct catalog *catalog,
                         const struct service_facts *facts) {
    json_t *parts = json_embedded(scope, "api/describe/openapi.json");
    json_t *document = json_object_get(parts, "document");
    json_object_set_new(json_object_get(document, "info"), "version", json_string(facts->version));
    vector_each (operation, &facts->operations)
        add_operation(scope, json_object_get(document, "paths"), operation, parts);

    json_t *problem = json_object_get(parts, "problem");
    json_object_set_new(json_object_get(json_object_get(problem, "properties"), "code"), "oneOf",
                        describe_codes(facts));
    /* Generators take a key with a "default" for required, or send it and so overrule the style. */
    json_t *schemas = schema_definitions(catalog, "#/components/schemas/", "x-default");
    json_object_set(schemas, "problem", problem);
    json_object_set_new(json_object_get(document, "components"), "schemas", schemas);
    return document;
}
