/* The OpenAPI 3.1 document. The service says which routes it has; the rest is the catalog's. */
#pragma once

#include "api/scene/catalog.h"

struct operation {
    const char *method, *path;
    const char *name, *summary;
    const char *media_type; /* of the answer */
    bool takes_scene;       /* as the body, with overrides in the query */
    bool is_open;           /* to anyone, with no token and from any origin */
};

struct operations {
    struct operation *items;
    size_t count, capacity;
};

struct service_facts {
    const char *version;
    struct operations operations;
    unsigned (*status_of)(enum error_code code);
};

/* The scope owns the result. */
json_t *describe_openapi(struct scope *scope, const struct catalog *catalog,
                         const struct service_facts *facts);
