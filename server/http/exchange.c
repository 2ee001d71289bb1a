#include "server/http/exchange.h"

#include "render/base/limits.h"
#include "render/base/log.h"
#include "server/descriptor.h"
#include "server/http/problem.h"
#include "server/http/routes.h"

#include <stdlib.h>

void exchange_add_header(struct exchange *exchange, const char *name, const char *value) {
    vector_push(exchange->scope, &exchange->headers, {name, value});
}

const char *exchange_header(const struct exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static void begin(struct scope *scope, void *context) {
    struct exchange *exchange = context;
    const char *length = exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (length)
        limit_check(scope, LIMIT_BODY, (double)strtoull(length, NULL, 10), (struct place){0});
    if (length && exchange_header(exchange, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        fail(scope, ERROR_BAD_REQUEST,
             "The request has both Content-Length and Transfer-Encoding. Send only one.");
    exchange->route = route_find(exchange);
    if (exchange->route->begin)
        exchange->route->begin(exchange);
}

static void receive(struct scope *scope, void *context) {
    struct exchange *exchange = context;
    exchange->body_size += exchange->chunk.size;
    limit_check(scope, LIMIT_BODY, (double)exchange->body_size, (struct place){0});
    if (exchange->body_file >= 0)
        memory_file_add(scope, exchange->body_file, &exchange->chunk, 1);
    if (exchange->fingerprint)
        fingerprint_add(exchange->fingerprint, exchange->chunk);
}

static void answer(struct scope *scope, void *context) {
    (void)scope;
    struct exchange *exchange = context;
    exchange->response = exchange->route->answer(exchange);
}

/* After one step has failed, the rest are skipped. */
static void attempt(struct exchange *exchange, void (*step)(struct scope *, void *)) {
    if (!exchange->failed)
        exchange->failed = !scope_try(exchange->scope, step, exchange, &exchange->error);
}

static enum MHD_Result respond(struct exchange *exchange) {
    struct MHD_Response *response =
        exchange->failed ? problem_response(exchange) : exchange->response;
    if (!response)
        return MHD_NO;
    exchange_add_header(exchange, "X-Content-Type-Options", "nosniff");
    vector_each (header, &exchange->headers)
        MHD_add_response_header(response, header->name, header->value);
    unsigned status = exchange->failed ? problem_status(exchange->error.code) : exchange->status;
    enum MHD_Result queued = MHD_queue_response(exchange->connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

enum MHD_Result exchange_continue(void *backend, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *chunk, size_t *chunk_size, void **state) {
    (void)version;
    struct exchange *exchange = *state;
    if (!exchange) {
        struct scope *scope = scope_create();
        *state = exchange = NEW(scope, struct exchange, 1);
        *exchange = (struct exchange){.scope = scope,
                                      .connection = connection,
                                      .backend = *(const struct backend *)backend,
                                      .method = method,
                                      .path = path,
                                      .began_at = seconds_now(),
                                      .body_file = -1,
                                      .status = MHD_HTTP_OK};
        attempt(exchange, begin);
        /* An early answer closes the connection, so only a body too large to read gets one. */
        return exchange->failed && exchange->error.code == ERROR_TOO_LARGE ? respond(exchange)
                                                                           : MHD_YES;
    }
    if (*chunk_size) {
        exchange->chunk = (struct bytes){(const uint8_t *)chunk, *chunk_size};
        *chunk_size = 0;
        attempt(exchange, receive);
        return MHD_YES;
    }
    attempt(exchange, answer);
    return exchange->failed || exchange->response ? respond(exchange) : MHD_YES;
}

void exchange_end(void *unused, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason) {
    (void)unused;
    (void)connection;
    (void)reason;
    struct exchange *exchange = *state;
    if (exchange)
        scope_destroy(exchange->scope);
    *state = NULL;
}
