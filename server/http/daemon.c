#include "server/http/daemon.h"

#include "render/base/limits.h"
#include "render/base/log.h"
#include "server/http/access.h"
#include "server/http/clients.h"
#include "server/http/metrics.h"
#include "server/http/request_log.h"
#include "server/http/routes.h"
#include "server/http/uploads.h"

#include <signal.h>
#include <string.h>

enum {
    CONNECTION_BYTES = 128 << 10,  /* holds a request's headers, and one read of its body */
    MOST_EXCESS_BYTES = 256 << 20, /* past the limit, that are read so that a refusal is seen */
    MOST_CLOSING_ROUNDS = 100,
    CLIENT_LEFT = 499 /* the status that nginx and others log */
};

struct daemon {
    const struct backend *backend;
    struct clients *clients;
    struct MHD_Daemon *http;
};

static void begin(struct scope *scope, void *context) {
    struct exchange *exchange = context;
    request_assign_id(exchange);
    exchange->route = route_at(exchange->path);
    if (!exchange->route || !exchange->route->operation.is_open)
        access_check(exchange);
    double size = exchange_declared_size(exchange);
    limit_check(scope, LIMIT_BODY, size, (struct place){0});
    if (size >= 0 && exchange_header(exchange, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        fail(scope, ERROR_BAD_REQUEST,
             "The request has both Content-Length and Transfer-Encoding. Send only one.");
    route_check(exchange);
    if (strcmp(exchange->method, "POST") == 0)
        upload_begin(exchange);
}

static void receive(struct scope *scope, void *context) {
    struct exchange *exchange = context;
    limit_check(scope, LIMIT_BODY, (double)exchange->body_size, (struct place){0});
    if (exchange->body_hash)
        upload_add(exchange, exchange->chunk);
}

static void answer(struct scope *scope, void *context) {
    (void)scope;
    struct exchange *exchange = context;
    exchange->route->answer(exchange);
}

/* After one step has failed, the rest are skipped. */
static void attempt(struct exchange *exchange, void (*step)(struct scope *, void *)) {
    struct error error;
    if (!exchange->failed && !scope_try(exchange->scope, step, exchange, &error))
        exchange_fail(exchange, &error);
}

static bool is_too_much_to_drop(double size) {
    return size > (double)limit_value(LIMIT_BODY) + MOST_EXCESS_BYTES;
}

/* libmicrohttpd calls this with the headers, with each chunk of the body, and at its end. */
static enum MHD_Result on_step(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *chunk,
                               size_t *chunk_size, void **state) {
    (void)version;
    struct daemon *daemon = context;
    struct exchange *exchange = *state;
    if (!exchange) {
        struct scope *scope = scope_create();
        *state = exchange = NEW(scope, struct exchange, 1);
        *exchange = (struct exchange){scope,
                                      connection,
                                      daemon->backend,
                                      .method = scope_format(scope, "%s", method),
                                      .path = scope_format(scope, "%s", path),
                                      .began_at = seconds_now(),
                                      .status = MHD_HTTP_OK};
        attempt(exchange, begin);
        clients_update(daemon->clients, exchange);
        /* An early answer closes the connection, so a client that is sending would not see it. */
        bool answers_early = exchange_expects_continue(exchange) ||
                             is_too_much_to_drop(exchange_declared_size(exchange));
        return exchange->failed && answers_early ? exchange_respond(exchange) : MHD_YES;
    }
    exchange->chunk = (struct bytes){(const uint8_t *)chunk, *chunk_size};
    exchange->body_size += *chunk_size;
    *chunk_size = 0;
    attempt(exchange, exchange->chunk.size ? receive : answer);
    clients_update(daemon->clients, exchange);
    if (!exchange->chunk.size)
        return exchange->work.awaited ? MHD_YES : exchange_respond(exchange);
    if (!is_too_much_to_drop((double)exchange->body_size))
        return MHD_YES;
    exchange->status = problem_status(exchange->error.code);
    return MHD_NO;
}

static void on_end(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode reason) {
    struct daemon *daemon = context;
    struct exchange *exchange = *state;
    clients_set_idle(daemon->clients, connection);
    if (!exchange)
        return;
    if (exchange->work.is_cancelled ||
        (reason != MHD_REQUEST_TERMINATED_COMPLETED_OK && exchange->status < MHD_HTTP_BAD_REQUEST))
        exchange->status = CLIENT_LEFT;
    metrics_add(daemon->backend->metrics, exchange);
    if (!exchange->route || !exchange->route->is_polled || exchange->failed)
        request_log(exchange);
    scope_destroy(exchange->scope);
    *state = NULL;
}

/* Does what can be done without waiting. Returns the most seconds until the next call. */
static double run(struct daemon *daemon) {
    clients_run(daemon->clients);
    MHD_run(daemon->http);
    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    return MHD_get_timeout(daemon->http, &milliseconds) ? (double)milliseconds / 1000 : 1;
}

/* libmicrohttpd aborts if it is stopped while a connection is suspended, so the jobs end first. */
static void release(void *object) {
    struct daemon *daemon = object;
    pool_stop(daemon->backend->pool);
    for (int round = 0; round < MOST_CLOSING_ROUNDS && run(daemon) <= 0; round++)
        continue;
    MHD_stop_daemon(daemon->http);
}

void daemon_serve(struct scope *scope, const struct address *address,
                  const struct backend *backend) {
    struct daemon *daemon = NEW(scope, struct daemon, 1);
    *daemon = (struct daemon){scope_copy(scope, backend, sizeof *backend), clients_create(scope)};
    struct clients *clients = daemon->clients;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener_open(scope, address), NULL},
        /* More than are kept, so that a new connection is always accepted. */
        {MHD_OPTION_CONNECTION_LIMIT, clients->most + clients->most / 2, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)clients_on_connection, clients},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_end, daemon},
        {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, NULL}, /* or it will not use sendfile */
        {MHD_OPTION_END, 0, NULL},
    };
    daemon->http = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                                    on_step, daemon, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!daemon->http)
        fail(scope, ERROR_INTERNAL, "Cannot start the HTTP server.");
    scope_defer(scope, release, daemon);

    struct pool *pool = backend->pool;
    pool_watch(scope, pool, MHD_get_daemon_info(daemon->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    pool_watch(scope, pool, clients->hangups);
    for (int stops = 0; stops < 2;) {
        pool_run(scope, pool);
        double seconds = run(daemon);
        if (stops && !clients_await_answers(clients))
            return;
        int signal = pool_wait(scope, pool, seconds);
        /* A terminal that closes may send two hangups, which count as one. */
        if (signal && !(stops && signal == SIGHUP)) {
            log_line(stops++ ? "stopping at once" : "stopping");
            pool_close(pool);
        }
    }
}
