#include "server/http/daemon.h"

#include "server/http/clients.h"

enum {
    /* Holds a request's headers, and sets how much of a body one read takes. */
    CONNECTION_BYTES = 128 << 10,
    MOST_CLOSING_ROUNDS = 100
};

struct daemon {
    struct MHD_Daemon *http;
    struct backend backend;
    struct clients *clients;
};

static enum MHD_Result on_step(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *chunk,
                               size_t *chunk_size, void **state) {
    struct daemon *daemon = context;
    bool is_new = !*state;
    enum MHD_Result result = exchange_continue(&daemon->backend, connection, path, method, version,
                                               chunk, chunk_size, state);
    clients_follow(daemon->clients, *state);
    return is_new ? exchange_admit(*state) : result;
}

static void on_end(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode reason) {
    struct daemon *daemon = context;
    clients_rest(daemon->clients, connection);
    exchange_end(NULL, connection, state, reason);
}

bool daemon_owes_answers(const struct daemon *daemon) {
    return clients_are_owed(daemon->clients);
}

double daemon_watch(const struct daemon *daemon, struct pollfd watches[DAEMON_WATCHES]) {
    int events = MHD_get_daemon_info(daemon->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    watches[0] = (struct pollfd){.fd = events, .events = POLLIN};
    watches[1] = (struct pollfd){.fd = clients_events(daemon->clients), .events = POLLIN};
    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    return MHD_get_timeout(daemon->http, &milliseconds) == MHD_YES ? (double)milliseconds / 1000
                                                                   : 1;
}

void daemon_run(struct daemon *daemon) {
    clients_run(daemon->clients);
    MHD_run(daemon->http);
}

/* libmicrohttpd aborts if it is stopped while a connection is suspended, so the jobs end first. */
static void release(void *object) {
    struct daemon *daemon = object;
    pool_stop(daemon->backend.pool);
    struct pollfd watches[DAEMON_WATCHES];
    for (int round = 0; round < MOST_CLOSING_ROUNDS; round++) {
        daemon_run(daemon);
        if (daemon_watch(daemon, watches) > 0)
            break;
    }
    MHD_stop_daemon(daemon->http);
}

struct daemon *daemon_create(struct scope *scope, const struct address *address,
                             struct backend backend) {
    struct daemon *daemon = NEW(scope, struct daemon, 1);
    daemon->backend = backend;
    daemon->clients = clients_create(scope);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener_open(scope, address), NULL},
        {MHD_OPTION_CONNECTION_LIMIT, clients_limit(daemon->clients), NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)clients_notice, daemon->clients},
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
    return daemon;
}
