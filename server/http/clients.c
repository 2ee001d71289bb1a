#include "server/http/clients.h"

#include "render/base/cgroup.h"
#include "render/base/limits.h"
#include "render/base/log.h"
#include "server/descriptor.h"

#include <linux/tcp.h>
#include <math.h>
#include <netinet/in.h>
#include <sys/epoll.h>
#include <sys/resource.h>

enum {
    MOST_CLIENTS = 2048,
    SHARE_OF_FILES = 6,  /* each may hold three files, and the cache and the workers need theirs */
    SHARE_OF_MEMORY = 4, /* for bodies and results */
    TIMEOUT_SECONDS = 60,
    LAG_SECONDS = 5,
    SLOWEST_BYTES_A_SECOND = 16 << 10
};

struct client {
    struct scope *scope;
    int socket;
    struct exchange *exchange; /* NULL between requests */
    double deadline;           /* when it is closed; bytes that move put this off */
    size_t held;               /* bytes of its body and its result */
    size_t received;
    uint64_t delivered;
    bool suspended, dropped;
    LIST_ENTRY(client) link;
};

double clients_most_bytes(void) {
    return fmax(memory_size() / SHARE_OF_MEMORY, (double)limit_value(LIMIT_BODY));
}

struct clients *clients_create(struct scope *scope) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    struct clients *clients = NEW(scope, struct clients, 1);
    clients->most = (unsigned)fmin((double)files.rlim_cur / SHARE_OF_FILES, MOST_CLIENTS);
    clients->most_held = (size_t)clients_most_bytes();
    clients->hangups = descriptor_own(scope, epoll_create1(EPOLL_CLOEXEC), "watch the clients");
    return clients;
}

static void set_held(struct clients *clients, struct client *client, size_t bytes) {
    clients->held -= client->held;
    client->held = client->dropped ? 0 : bytes;
    clients->held += client->held;
}

/* libmicrohttpd then sees the connection end, and frees it. */
static void drop(struct clients *clients, struct client *client) {
    shutdown(client->socket, SHUT_RDWR);
    client->dropped = true;
    clients->count--;
    set_held(clients, client, 0);
}

static bool can_drop(const struct client *client) {
    return !client->suspended && !client->dropped;
}

/* Idle connections go first, since they lose nothing, and then the transfer that lags most. */
static double keep_priority(const struct client *client) {
    return client->deadline + (client->exchange ? LAG_SECONDS : 0);
}

static void drop_one(struct clients *clients) {
    struct client *least = NULL, *client = NULL;
    LIST_FOREACH (client, &clients->all, link)
        if (can_drop(client) && (!least || keep_priority(client) <= keep_priority(least)))
            least = client;
    if (least)
        drop(clients, least);
}

void clients_on_connection(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_ConnectionNotificationCode code) {
    struct clients *clients = context;
    struct client *client = *state;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        if (clients->count >= clients->most)
            drop_one(clients);
        struct scope *scope = scope_create();
        *state = client = NEW(scope, struct client, 1);
        *client = (struct client){
            scope,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
            .deadline = seconds_now() + TIMEOUT_SECONDS};
        LIST_INSERT_HEAD(&clients->all, client, link);
        clients->count++;
    } else if (client) {
        clients->count -= !client->dropped;
        LIST_REMOVE(client, link);
        scope_destroy(client->scope);
    }
}

static struct client *client_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void set_suspended(struct clients *clients, struct client *client, bool suspended) {
    if (client->suspended == suspended)
        return;
    client->suspended = suspended;
    client->deadline = seconds_now() + TIMEOUT_SECONDS;
    clients->suspended = suspended ? clients->suspended + 1 : clients->suspended - 1;
    epoll_ctl(clients->hangups, suspended ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, client->socket,
              &(struct epoll_event){EPOLLRDHUP | EPOLLONESHOT, {.ptr = client}});
}

static void extend_deadline(struct client *client, uint64_t bytes) {
    client->deadline = fmin(client->deadline + (double)bytes / SLOWEST_BYTES_A_SECOND,
                            seconds_now() + TIMEOUT_SECONDS);
}

static void refuse(struct exchange *exchange, const char *detail) {
    struct error error;
    error_set(&error, ERROR_QUEUE_FULL, (struct place){0}, detail);
    exchange_fail(exchange, &error);
}

void clients_update(struct clients *clients, struct exchange *exchange) {
    struct client *client = client_of(exchange->connection);
    if (!client->exchange)
        client->deadline = seconds_now() + TIMEOUT_SECONDS;
    client->exchange = exchange;
    extend_deadline(client, exchange->body_size - client->received);
    client->received = exchange->body_size;
    set_suspended(clients, client, exchange->work.awaited != NULL);
    if (!exchange->body_hash)
        return;
    size_t size = exchange->body_size + exchange->work.job.reply.size;
    set_held(clients, client, exchange->failed ? 0 : size);
    if (exchange->failed || exchange->submitted || exchange->response)
        return;
    /* A client that waits to be asked for its body is refused before it has sent any. */
    double expected = !size && exchange_expects_continue(exchange)
                          ? fmax(exchange_declared_size(exchange), 0)
                          : 0;
    if (clients->suspended >= clients->most - clients->most / 4)
        refuse(exchange, "Too many requests are waiting. Try again shortly.");
    else if (clients->held + (size_t)expected > clients->most_held &&
             size + (size_t)expected > SMALL_BODY_BYTES)
        refuse(exchange, "Other transfers fill the service's memory. Try again shortly.");
    set_held(clients, client, exchange->failed ? 0 : size);
}

void clients_set_idle(struct clients *clients, struct MHD_Connection *connection) {
    struct client *client = client_of(connection);
    set_suspended(clients, client, false);
    set_held(clients, client, 0);
    client->exchange = NULL;
    client->received = 0;
    client->deadline = seconds_now() + TIMEOUT_SECONDS;
}

/* Only the kernel knows how much of an answer the client has taken. */
static void extend_for_delivery(struct client *client) {
    struct tcp_info info = {0};
    if (getsockopt(client->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) != 0)
        return;
    extend_deadline(client, info.tcpi_bytes_acked - client->delivered);
    client->delivered = info.tcpi_bytes_acked;
}

/*
 * libmicrohttpd uses edge-triggered epoll, so it misses an EOF that arrived with the last bytes and
 * would wait for the rest of the request. Shutting the finished direction raises a new event.
 */
static void signal_eof(const struct client *client) {
    if (recv(client->socket, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) == 0)
        shutdown(client->socket, SHUT_RD);
}

static void check_deadlines(struct clients *clients) {
    double now = seconds_now();
    clients->check_at = now + 1;
    struct client *client = NULL;
    bool is_tight = clients->held > clients->most_held / 2;
    LIST_FOREACH (client, &clients->all, link) {
        if (!can_drop(client))
            continue;
        signal_eof(client);
        if (client->exchange)
            extend_for_delivery(client);
        bool is_large_under_pressure = is_tight && client->held > SMALL_BODY_BYTES;
        if (client->deadline < now + (is_large_under_pressure ? TIMEOUT_SECONDS - LAG_SECONDS : 0))
            drop(clients, client);
    }
}

void clients_run(struct clients *clients) {
    for (struct epoll_event event;
         clients->suspended && epoll_wait(clients->hangups, &event, 1, 0) == 1;) {
        const struct client *client = event.data.ptr;
        cache_cancel(&client->exchange->work);
    }
    if (seconds_now() >= clients->check_at)
        check_deadlines(clients);
}

bool clients_await_answers(const struct clients *clients) {
    const struct client *client = NULL;
    LIST_FOREACH (client, &clients->all, link)
        if (client->exchange && client->exchange->body_hash)
            return true;
    return false;
}
