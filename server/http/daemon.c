#include "server/http/daemon.h"

#include <math.h>

enum {
    SILENCE_SECONDS = 60,
    /* Holds a request's headers, and sets how much of a body one read takes. */
    CONNECTION_BYTES = 128 << 10,
    MOST_CLOSING_ROUNDS = 100
};

struct daemon {
    struct MHD_Daemon *http;
    struct backend backend;
};

double daemon_watch(const struct daemon *daemon, struct pollfd *watch) {
    int events = MHD_get_daemon_info(daemon->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    *watch = (struct pollfd){.fd = events, .events = POLLIN};
    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    return MHD_get_timeout(daemon->http, &milliseconds) == MHD_YES ? (double)milliseconds / 1000
                                                                   : INFINITY;
}

void daemon_run(struct daemon *daemon) {
    MHD_run(daemon->http);
}

/* libmicrohttpd aborts if it is stopped while a connection is suspended, so the jobs end first. */
static void release(void *object) {
    struct daemon *daemon = object;
    pool_stop(daemon->backend.pool);
    struct pollfd watch;
    for (int round = 0; round < MOST_CLOSING_ROUNDS; round++) {
        daemon_run(daemon);
        if (daemon_watch(daemon, &watch) > 0)
            break;
    }
    MHD_stop_daemon(daemon->http);
}

struct daemon *daemon_create(struct scope *scope, const struct address *address,
                             struct backend backend) {
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener_open(scope, address), NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, SILENCE_SECONDS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)exchange_end, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    struct daemon *daemon = NEW(scope, struct daemon, 1);
    daemon->backend = backend;
    daemon->http =
        MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, exchange_continue,
                         &daemon->backend, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!daemon->http)
        fail(scope, ERROR_INTERNAL, "Cannot start the HTTP server.");
    scope_defer(scope, release, daemon);
    return daemon;
}
