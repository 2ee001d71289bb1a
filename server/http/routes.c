#include "server/http/routes.h"

#include "api/files/path.h"
#include "render/base/embedded.h"
#include "server/http/metrics.h"
#include "server/http/uploads.h"
#include "server/version.h"

#include <stdio.h>
#include <string.h>

static void answer_alive(struct exchange *exchange) {
    exchange_answer_text(exchange, exchange->route->operation.media_type, "ok\n");
}

static void answer_ready(struct exchange *exchange) {
    pool_check_open(exchange->scope, exchange->backend->pool);
    if (!pool_count_ready(exchange->backend->pool))
        fail(exchange->scope, ERROR_NOT_READY, "No worker is ready to render. Try again shortly.");
    answer_alive(exchange);
}

static void answer_metrics(struct exchange *exchange) {
    exchange_answer_text(exchange, exchange->route->operation.media_type,
                         metrics_write(exchange->scope, exchange->backend));
}

/* An operation's name is also that of its document. */
static void answer_document(struct exchange *exchange) {
    const struct operation *operation = &exchange->route->operation;
    exchange_answer_text(
        exchange, operation->media_type,
        document_write(exchange->scope, exchange->backend->catalog, operation->name));
}

/* NULL unless `path` names a file of server/playground, or a module of the web export's runtime. */
static const struct embedded_file *playground_file(const char *path) {
    path = strcmp(path, "/") ? path : "/playground/index.html";
    if (strstr(path, "/playground/") != path)
        return NULL;
    bool is_runtime =
        strstr(path, "/playground/water/") == path && strcmp(path_extension(path), ".js") == 0;
    char source[256];
    snprintf(source, sizeof source, "%s%s",
             is_runtime ? "shaders/targets/web/export" : "server/playground",
             path + strlen("/playground"));
    return embedded_find(source);
}

static void answer_playground(struct exchange *exchange) {
    static const struct header types[] = {{".html", "text/html; charset=utf-8"},
                                          {".js", "text/javascript; charset=utf-8"},
                                          {".css", "text/css; charset=utf-8"},
                                          {".svg", "image/svg+xml"}};
    const struct embedded_file *file = playground_file(exchange->path);
    for (size_t i = 0; i < COUNT(types); i++)
        if (strcmp(strrchr(file->path, '.'), types[i].name) == 0)
            exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE, types[i].value);
    exchange_add_header(
        exchange, "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'");
    /* After an upgrade, a browser must not mix old modules with new ones. */
    exchange_add_header(exchange, MHD_HTTP_HEADER_CACHE_CONTROL, "no-cache");
    exchange->response =
        MHD_create_response_from_buffer(file->size, (void *)file->data, MHD_RESPMEM_PERSISTENT);
}

#define JSON "application/json"

static const struct route routes[] = {
    {{"POST", "/v1/render", "render", "Renders a scene.", "image/png", .takes_scene = true},
     upload_answer,
     TASK_RENDER},
    {{"POST", "/v1/export", "export", "Exports a scene's water for a game engine.",
      "application/zip", .takes_scene = true},
     upload_answer,
     TASK_EXPORT},
    {{"POST", "/v1/inspect", "inspect", "Says what a scene holds and where its water is.", JSON,
      .takes_scene = true},
     upload_answer,
     TASK_INSPECT},
    {{"POST", "/v1/diff", "diff", "Compares two renders, scenes or archives.", JSON},
     upload_answer,
     TASK_DIFF},
    {{"POST", "/v1/unpack", "unpack", "Gives the files of an archive, as a render would see them.",
      JSON},
     upload_answer,
     TASK_UNPACK},
    {{"GET", "/v1/effects", "effects", "Lists the effects and their parameters.", JSON},
     answer_document},
    {{"GET", "/v1/styles", "styles", "Lists the styles and what each sets.", JSON},
     answer_document},
    {{"GET", "/v1/schema.json", "schema", "Gives the JSON Schema of a scene.",
      "application/schema+json"},
     answer_document},
    {{"GET", "/v1/project.schema.json", "project-schema", "Gives the JSON Schema of tarn.json.",
      "application/schema+json"},
     answer_document},
    {{"GET", "/openapi.json", "openapi", "Describes this service.", JSON}, answer_document},
    {{"GET", "/healthz", "health", "Says that the process serves HTTP.", "text/plain",
      .is_open = true},
     answer_alive,
     .is_polled = true},
    {{"GET", "/readyz", "readiness", "Says that a worker is warm.", "text/plain", .is_open = true},
     answer_ready,
     .is_polled = true},
    {{"GET", "/metrics", "metrics", "Gives the metrics, for Prometheus.",
      "text/plain; version=0.0.4"},
     answer_metrics,
     .is_polled = true},
    /* Last, for `route_at`. It is open, since the page is what asks for the token. */
    {{"GET", "/", "playground", "Serves the playground.", "text/html", .is_open = true},
     answer_playground,
     .is_polled = true},
};

struct operations routes_operations(struct scope *scope) {
    struct operations operations = {0};
    for (size_t i = 0; i < COUNT(routes); i++)
        vector_push(scope, &operations, routes[i].operation);
    return operations;
}

const struct route *route_at(const char *path) {
    for (size_t i = 0; i < COUNT(routes); i++)
        if (strcmp(path, routes[i].operation.path) == 0)
            return &routes[i];
    return playground_file(path) ? &routes[COUNT(routes) - 1] : NULL;
}

void route_check(struct exchange *exchange) {
    if (!exchange->route) {
        struct names paths = {0};
        for (size_t i = 0; i < COUNT(routes); i++)
            names_add(exchange->scope, &paths, routes[i].operation.path);
        fail(exchange->scope, ERROR_NO_ROUTE, "There is nothing at \"%.200s\". Use one of %s.",
             exchange->path, names_join(exchange->scope, &paths));
    }
    const struct operation *route = &exchange->route->operation;
    bool is_get = strcmp(route->method, "GET") == 0;
    if (strcmp(exchange->method, route->method) == 0 ||
        (is_get && strcmp(exchange->method, "HEAD") == 0))
        return;
    exchange_add_header(exchange, MHD_HTTP_HEADER_ALLOW, is_get ? "GET, HEAD" : route->method);
    fail(exchange->scope, ERROR_WRONG_METHOD, "%s does not take %s. Use %s.", route->path,
         exchange->method, route->method);
}

static json_t *describe_service(struct scope *scope, const struct catalog *catalog) {
    struct service_facts facts = {VERSION, routes_operations(scope), problem_status};
    return describe_openapi(scope, catalog, &facts);
}

const char *document_write(struct scope *scope, const struct catalog *catalog, const char *name) {
    static const struct {
        const char *name;
        json_t *(*describe)(struct scope *, const struct catalog *);
    } documents[] = {{"effects", describe_effects},
                     {"styles", describe_styles},
                     {"schema", describe_schema},
                     {"project-schema", describe_project_schema},
                     {"openapi", describe_service}};
    for (size_t i = 0; i < COUNT(documents); i++)
        if (strcmp(name, documents[i].name) == 0)
            return json_write(scope, documents[i].describe(scope, catalog));
    return strcmp(name, "reference") == 0 ? describe_reference(scope, catalog) : NULL;
}
