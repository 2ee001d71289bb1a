#include "server/http/routes.h"

#include "render/base/text.h"
#include "server/documents.h"
#include "server/http/metrics.h"
#include "server/http/playground.h"

#include <string.h>

static struct MHD_Response *text_response(struct exchange *exchange, const char *text) {
    exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE,
                        exchange->route->operation.media_type);
    return MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
}

static struct MHD_Response *answer_alive(struct exchange *exchange) {
    return text_response(exchange, "ok\n");
}

static struct MHD_Response *answer_metrics(struct exchange *exchange) {
    return text_response(exchange, metrics_write(exchange->scope, &exchange->backend));
}

static struct MHD_Response *answer_ready(struct exchange *exchange) {
    pool_check_ready(exchange->scope, exchange->backend.pool);
    return answer_alive(exchange);
}

/* An operation's name is also that of its document. */
static struct MHD_Response *answer_document(struct exchange *exchange) {
    const char *name = exchange->route->operation.name;
    return text_response(exchange,
                         document_write(exchange->scope, exchange->backend.catalog, name));
}

#define GET(answerer, ...)                                                                         \
    &(const struct route) {                                                                        \
        {"GET", __VA_ARGS__}, .answer = (answerer)                                                 \
    }
#define POLLED(answerer, ...)                                                                      \
    &(const struct route) {                                                                        \
        {"GET", __VA_ARGS__}, .answer = (answerer), .is_polled = true                              \
    }

static const struct route *const routes[] = {
    &render_route,
    &inspect_route,
    &diff_route,
    &unpack_route,
    GET(answer_document, "/v1/effects", "effects", "Lists the effects and their parameters.",
        "application/json"),
    GET(answer_document, "/v1/styles", "styles", "Lists the styles and what each sets.",
        "application/json"),
    GET(answer_document, "/v1/schema.json", "schema", "Gives the JSON Schema of a scene.",
        "application/schema+json"),
    GET(answer_document, "/openapi.json", "openapi", "Describes this service.", "application/json"),
    POLLED(answer_alive, "/healthz", "health", "Says that the process serves HTTP.", "text/plain",
           .is_open = true),
    POLLED(answer_ready, "/readyz", "readiness", "Says that a worker is warm.", "text/plain",
           .is_open = true),
    POLLED(answer_metrics, "/metrics", "metrics", "Gives the metrics, for Prometheus.",
           "text/plain; version=0.0.4"),
    &playground_route,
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

const struct route *route_at(const char *path) {
    for (size_t i = 0; i < COUNT(routes); i++)
        if (strcmp(path, routes[i]->operation.path) == 0)
            return routes[i];
    return playground_has(path) ? &playground_route : NULL;
}

void route_check(struct exchange *exchange) {
    if (exchange->route) {
        check_method(exchange, &exchange->route->operation);
        return;
    }
    struct names paths = {0};
    for (size_t i = 0; i < COUNT(routes); i++)
        names_add(exchange->scope, &paths, routes[i]->operation.path);
    fail(exchange->scope, ERROR_NO_ROUTE, "There is nothing at \"%.200s\". Use one of %s.",
         exchange->path, names_join(exchange->scope, &paths));
}
