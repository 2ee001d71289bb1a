#include "server/documents.h"

#include "api/describe/describe.h"
#include "server/http/problem.h"
#include "server/http/routes.h"
#include "server/version.h"

#include <string.h>

static json_t *describe_service(struct scope *scope, const struct catalog *catalog) {
    struct service_facts facts = {VERSION, routes_operations(scope), problem_status};
    return describe_openapi(scope, catalog, &facts);
}

static const struct {
    const char *name;
    json_t *(*json)(struct scope *, const struct catalog *);

} documents[] = {
    {"effects", describe_effects},
    {"styles", describe_styles},
    {"schema", describe_schema},
    {"openapi", describe_service},

};

const char *document_write(struct scope *scope, const struct catalog *catalog, const char *name) {
    for (size_t i = 0; i < COUNT(documents); i++)
        if (strcmp(name, documents[i].name) == 0)
            return json_write(scope, documents[i].json(scope, catalog));
    return strcmp(name, "reference") == 0 ? describe_reference(scope, catalog) : NULL;
}
