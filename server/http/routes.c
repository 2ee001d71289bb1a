#include "server/http/routes.h"

#include "render/base/text.h"
#include "server/documents.h"

#include <string.h>

static struct MHD_Response *answer_alive(struct exchange *exchange) {
    static char text[] = "ok\n";
    exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE, "text/plain");
    return MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_PERSISTENT);
}

static struct MHD_Response *answer_ready(struct exchange *exchange) {
    pool_check_ready(exchange->scope, exchange->backend.pool);
    return answer_alive(exchange);
}

/* An operation's name is also that of its document. */
static struct MHD_Response *answer_document(struct exchange *exchange) {
    const struct operation *operation = &exchange->route->operation;
    const char *text = document_write(exchange->scope, exchange->backend.catalog, operation->name);
    exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE, operation->media_type);
    return MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
}

#define GET(answerer, ...)                                                                         \
    &(const struct route) {                                                                        \
        {"GET", __VA_ARGS__, false}, .answer = (answerer)                                          \
    }

static const struct route *const routes[] = {
    &render_route,
    &inspect_route,
    &diff_route,
    GET(answer_document, "/v1/effects", "effects", "Lists the effects and their parameters.",
        "application/json"),
    GET(answer_document, "/v1/styles", "styles", "Lists the styles and what each sets.",
        "application/json"),
    GET(answer_document, "/v1/schema.json", "schema", "Gives the JSON Schema of a scene.",
        "application/schema+json"),
    GET(answer_document, "/openapi.json", "openapi", "Describes this service.", "application/json"),
    GET(answer_alive, "/healthz", "health", "Says that the process serves HTTP.", "text/plain"),
    GET(answer_ready, "/readyz", "readiness", "Says that a worker is warm.", "text/plain"),
};

struct operations routes_operations(struct scope *scope) {
    struct operations operations = {0};
    for (size_t i = 0; i < COUNT(routes); i++)
        vector_push(scope, &operations, routes[i]->operation);
    return operations;
}

static void check_method(struct exchange *exchange, const struct operation *route) {
    bool is_get = strcmp(route->method, "GET") == 0;
    if (strcmp(exchange->method, route->method) == 0 ||
        (is_get && strcmp(exchange->method, "HEAD") == 0))
        return;
    exchange_add_header(exchange, MHD_HTTP_HEADER_ALLOW, is_get ? "GET, HEAD" : route->method);
    fail(exchange->scope, ERROR_WRONG_METHOD, "%s does not take %s. Use %s.", route->path,
         exchange->method, route->method);
}

const struct route *route_find(struct exchange *exchange) {
    struct names paths = {0};
    for (size_t i = 0; i < COUNT(routes); i++) {
        if (strcmp(exchange->path, routes[i]->operation.path) == 0) {
            check_method(exchange, &routes[i]->operation);
            return routes[i];
        }
        names_add(exchange->scope, &paths, routes[i]->operation.path);
    }
    fail(exchange->scope, ERROR_NO_ROUTE, "There is nothing at \"%.200s\". Use one of %s.",
         exchange->path, names_join(exchange->scope, &paths));
}
