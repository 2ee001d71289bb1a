/* The catalog as documents for programs and people. The scope owns the results. */
#pragma once

#include "api/scene/catalog.h"

/* What a program needs to offer controls for every effect and style. */
json_t *describe_effects(struct scope *scope, const struct catalog *catalog);
json_t *describe_styles(struct scope *scope, const struct catalog *catalog);
/* docs/reference.md. */
const char *describe_reference(struct scope *scope, const struct catalog *catalog);
/* JSON Schema, draft 2020-12. */
json_t *describe_schema(struct scope *scope, const struct catalog *catalog);
json_t *describe_project_schema(struct scope *scope, const struct catalog *catalog);
/* A new object of each named type's schema. References start with `prefix`. */
json_t *schema_definitions(const struct catalog *catalog, const char *prefix,
                           const char *default_key);

struct operation {
    const char *method, *path;
    const char *name, *summary;
    const char *media_type; /* of the answer */
    bool takes_scene;       /* as the body, with overrides in the query */
    bool is_open;           /* to anyone, with no token and from any origin */
};

VECTOR_TYPE(operations, struct operation);

struct service_facts {
    const char *version;
    struct operations operations;
    unsigned (*status_of)(enum error_code code);
};

/* OpenAPI 3.1. */
json_t *describe_openapi(struct scope *scope, const struct catalog *catalog,
                         const struct service_facts *facts);
