/* The declarations as JSON Schema, draft 2020-12. */
#pragma once

#include "api/scene/catalog.h"

/* The scope owns the result. */
json_t *describe_schema(struct scope *scope, const struct catalog *catalog);

/* A new object with a schema for each named type. References are `prefix` and a name, and
 * defaults go under `default_key`. */
json_t *schema_definitions(const struct catalog *catalog, const char *prefix,
                           const char *default_key);
