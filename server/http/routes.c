#include "server/http/routes.h"

#include "render/base/text.h"

#include <string.h>

static struct MHD_Response *answer_alive(struct exchange *exchange) {
    static char text[] = "ok\n";
    exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE, "text/plain");
    return MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_PERSISTENT);
}

static struct MHD_Response *answer_ready(struct exchange *exchange) {
    pool_check_ready(exchange->scope, exchange->pool);
    return answer_alive(exchange);
}

static const struct route alive_route = {"GET", "/healthz", .answer = answer_alive};
static const struct route ready_route = {"GET", "/readyz", .answer = answer_ready};
static const struct route *const routes[] = {&render_route, &alive_route, &ready_route};

static void check_method(struct exchange *exchange, const struct route *route) {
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
        if (strcmp(exchange->path, routes[i]->path) == 0) {
            check_method(exchange, routes[i]);
            return routes[i];
        }
        names_add(exchange->scope, &paths, routes[i]->path);
    }
    fail(exchange->scope, ERROR_NO_ROUTE, "There is nothing at \"%.200s\". Use one of %s.",
         exchange->path, names_join(exchange->scope, &paths));
}
