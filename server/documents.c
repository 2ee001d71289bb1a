#include "server/documents.h"

#include "api/describe/lists.h"
#include "api/describe/reference.h"
#include "api/describe/schema.h"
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
    const char *(*text)(struct scope *, const struct catalog *);
} documents[] = {
    {"effects", .json = describe_effects},     {"styles", .json = describe_styles},
    {"schema", .json = describe_schema},       {"openapi", .json = describe_service},
    {"reference", .text = describe_reference},
};

const char *document_write(struct scope *scope, const struct catalog *catalog, const char *name) {
    for (size_t i = 0; i < COUNT(documents); i++)
        if (strcmp(name, documents[i].name) == 0)
            return documents[i].text ? documents[i].text(scope, catalog)
                                     : json_write(scope, documents[i].json(scope, catalog));
    return NULL;
}
