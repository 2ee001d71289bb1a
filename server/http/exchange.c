#include "server/http/exchange.h"

#include "render/base/limits.h"
#include "render/base/log.h"
#include "server/descriptor.h"
#include "server/http/access.h"
#include "server/http/problem.h"
#include "server/http/record.h"
#include "server/http/routes.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum {
    MOST_EXCESS_BYTES = 256 << 20 /* past the limit, that are read so that a refusal is seen */
};

void exchange_add_header(struct exchange *exchange, const char *name, const char *value) {
    vector_push(exchange->scope, &exchange->headers, {name, value});
}

const char *exchange_header(const struct exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

bool exchange_holds_body_back(const struct exchange *exchange) {
    const char *expected = exchange_header(exchange, MHD_HTTP_HEADER_EXPECT);
    return expected && strcasecmp(expected, "100-continue") == 0;
}

double exchange_declared_size(const struct exchange *exchange) {
    const char *length = exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return length ? (double)strtoull(length, NULL, 10) : -1;
}

void exchange_fail(struct exchange *exchange, const struct error *error) {
    exchange->failed = true;
    exchange->error = *error;
    /* Once it is submitted, a worker or an identical request may still be reading the body. */
    if (exchange->body_file >= 0 && !exchange->submitted)
        (void)!ftruncate(exchange->body_file, 0);
}

static void begin(struct scope *scope, void *context) {
    struct exchange *exchange = context;
    exchange->id = record_id(exchange);
    exchange_add_header(exchange, REQUEST_ID_HEADER, exchange->id);
    exchange->route = route_at(exchange->path);
    if (!exchange->route || !exchange->route->operation.is_open)
        access_check(exchange);
    double size = exchange_declared_size(exchange);
    limit_check(scope, LIMIT_BODY, size, (struct place){0});
    if (size >= 0 && exchange_header(exchange, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        fail(scope, ERROR_BAD_REQUEST,
             "The request has both Content-Length and Transfer-Encoding. Send only one.");
    route_check(exchange);
    if (exchange->route->begin)
        exchange->route->begin(exchange);
}

static void receive(struct scope *scope, void *context) {
    struct exchange *exchange = context;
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
    struct error error;
    if (!exchange->failed && !scope_try(exchange->scope, step, exchange, &error))
        exchange_fail(exchange, &error);
}

static enum MHD_Result respond(struct exchange *exchange) {
    struct MHD_Response *response =
        exchange->failed ? problem_response(exchange) : exchange->response;
    if (!response)
        return MHD_NO;
    exchange_add_header(exchange, "X-Content-Type-Options", "nosniff");
    vector_each (header, &exchange->headers)
        MHD_add_response_header(response, header->name, header->value);
    if (exchange->failed)
        exchange->status = problem_status(exchange->error.code);
    enum MHD_Result queued = MHD_queue_response(exchange->connection, exchange->status, response);
    MHD_destroy_response(response);
    return queued;
}

static bool is_too_much_to_drop(double size) {
    return size > (double)limit_value(LIMIT_BODY) + MOST_EXCESS_BYTES;
}

/* An early answer closes the connection, and a client that is still sending sees only that. */
enum MHD_Result exchange_admit(struct exchange *exchange) {
    bool is_turned_away =
        exchange->failed && (exchange_holds_body_back(exchange) ||
                             is_too_much_to_drop(exchange_declared_size(exchange)));
    return is_turned_away ? respond(exchange) : MHD_YES;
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
                                      .method = scope_format(scope, "%s", method),
                                      .path = scope_format(scope, "%s", path),
                                      .began_at = seconds_now(),
                                      .body_file = -1,
                                      .status = MHD_HTTP_OK};
        attempt(exchange, begin);
        return MHD_YES;
    }
    if (*chunk_size) {
        exchange->chunk = (struct bytes){(const uint8_t *)chunk, *chunk_size};
        exchange->body_size += *chunk_size;
        *chunk_size = 0;
        attempt(exchange, receive);
        if (!is_too_much_to_drop((double)exchange->body_size))
            return MHD_YES;
        exchange->status = problem_status(exchange->error.code);
        return MHD_NO;
    }
    attempt(exchange, answer);
    return exchange->failed || exchange->response ? respond(exchange) : MHD_YES;
}

void exchange_end(void *unused, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason) {
    (void)unused;
    (void)connection;
    struct exchange *exchange = *state;
    if (!exchange)
        return;
    record_exchange(exchange, reason == MHD_REQUEST_TERMINATED_COMPLETED_OK ||
                                  exchange->status >= MHD_HTTP_BAD_REQUEST);
    scope_destroy(exchange->scope);
    *state = NULL;
}
