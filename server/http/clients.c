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
    PATIENCE_SECONDS = 60,
    LAG_SECONDS = 5,
    SLOWEST_BYTES_A_SECOND = 16 << 10
};

struct client {
    struct scope *scope;
    int socket;
    struct exchange *exchange; /* NULL between requests */
    double due;                /* when it is closed; bytes that move put this off */
    size_t held;               /* bytes of its body and its result */
    size_t received;
    uint64_t delivered;
    bool asleep, dropped;
    LIST_ENTRY(client) link;
};

struct clients {
    LIST_HEAD(, client) all;
    unsigned count, asleep, most; /* the count leaves out those that were dropped */
    size_t held, most_held;
    int events;
    double sweep_at;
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
    clients->events = descriptor_own(scope, epoll_create1(EPOLL_CLOEXEC), "watch the clients");
    return clients;
}

unsigned clients_limit(const struct clients *clients) {
    return clients->most + clients->most / 2;
}

int clients_events(const struct clients *clients) {
    return clients->events;
}

static void hold(struct clients *clients, struct client *client, size_t bytes) {
    clients->held -= client->held;
    client->held = client->dropped ? 0 : bytes;
    clients->held += client->held;
}

/* libmicrohttpd then sees the connection end, and frees it. */
static void drop(struct clients *clients, struct client *client) {
    shutdown(client->socket, SHUT_RDWR);
    client->dropped = true;
    clients->count--;
    hold(clients, client, 0);
}

static bool can_drop(const struct client *client) {
    return !client->asleep && !client->dropped;
}

/* Idle connections go first, since they lose nothing, and then the transfer that lags most. */
static double worth(const struct client *client) {
    return client->due + (client->exchange ? LAG_SECONDS : 0);
}

static void drop_least_worthy(struct clients *clients) {
    struct client *least = NULL;
    for (struct client *client = LIST_FIRST(&clients->all); client;
         client = LIST_NEXT(client, link))
        if (can_drop(client) && (!least || worth(client) <= worth(least)))
            least = client;
    if (least)
        drop(clients, least);
}

void clients_notice(void *context, struct MHD_Connection *connection, void **state,
                    enum MHD_ConnectionNotificationCode code) {
    struct clients *clients = context;
    struct client *client = *state;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        if (clients->count >= clients->most)
            drop_least_worthy(clients);
        struct scope *scope = scope_create();
        *state = client = NEW(scope, struct client, 1);
        *client = (struct client){
            scope,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
            .due = seconds_now() + PATIENCE_SECONDS};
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

static void set_asleep(struct clients *clients, struct client *client, bool asleep) {
    if (client->asleep == asleep)
        return;
    client->asleep = asleep;
    client->due = seconds_now() + PATIENCE_SECONDS;
    clients->asleep = asleep ? clients->asleep + 1 : clients->asleep - 1;
    epoll_ctl(clients->events, asleep ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, client->socket,
              &(struct epoll_event){EPOLLRDHUP | EPOLLONESHOT, {.ptr = client}});
}

static void credit(struct client *client, uint64_t bytes) {
    client->due = fmin(client->due + (double)bytes / SLOWEST_BYTES_A_SECOND,
                       seconds_now() + PATIENCE_SECONDS);
}

static void refuse(struct exchange *exchange, const char *detail) {
    struct error error;
    error_set(&error, ERROR_QUEUE_FULL, (struct place){0}, detail);
    exchange_fail(exchange, &error);
}

void clients_follow(struct clients *clients, struct exchange *exchange) {
    struct client *client = client_of(exchange->connection);
    if (!client->exchange)
        client->due = seconds_now() + PATIENCE_SECONDS;
    client->exchange = exchange;
    credit(client, exchange->body_size - client->received);
    client->received = exchange->body_size;
    set_asleep(clients, client, exchange->ticket.is_pending);
    if (exchange->body_file < 0)
        return;
    size_t size = exchange->body_size + exchange->ticket.job.reply.size;
    hold(clients, client, exchange->failed ? 0 : size);
    if (exchange->failed || exchange->submitted || exchange->response)
        return;
    /* A client that waits to be asked for its body is refused before it has sent any. */
    double expected =
        !size && exchange_holds_body_back(exchange) ? fmax(exchange_declared_size(exchange), 0) : 0;
    if (clients->asleep >= clients->most - clients->most / 4)
        refuse(exchange, "Too many requests are waiting. Try again shortly.");
    else if (clients->held + (size_t)expected > clients->most_held &&
             size + (size_t)expected > SMALL_BODY_BYTES)
        refuse(exchange, "Other transfers fill the service's memory. Try again shortly.");
    hold(clients, client, exchange->failed ? 0 : size);
}

void clients_rest(struct clients *clients, struct MHD_Connection *connection) {
    struct client *client = client_of(connection);
    set_asleep(clients, client, false);
    hold(clients, client, 0);
    client->exchange = NULL;
    client->received = 0;
    client->due = seconds_now() + PATIENCE_SECONDS;
}

/* Only the kernel knows how much of an answer the client has taken. */
static void credit_delivery(struct client *client) {
    struct tcp_info info = {0};
    if (getsockopt(client->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) != 0)
        return;
    credit(client, info.tcpi_bytes_acked - client->delivered);
    client->delivered = info.tcpi_bytes_acked;
}

/*
 * libmicrohttpd waits for edges, so it misses an end that arrived with the last bytes, and would
 * wait for the rest of the request. Shutting the finished direction makes a new edge.
 */
static void reveal_end(const struct client *client) {
    if (recv(client->socket, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) == 0)
        shutdown(client->socket, SHUT_RD);
}

static void sweep(struct clients *clients) {
    double now = seconds_now();
    clients->sweep_at = now + 1;
    bool is_tight = clients->held > clients->most_held / 2;
    for (struct client *client = LIST_FIRST(&clients->all); client;
         client = LIST_NEXT(client, link)) {
        if (!can_drop(client))
            continue;
        reveal_end(client);
        if (client->exchange)
            credit_delivery(client);
        bool is_in_the_way = is_tight && client->held > SMALL_BODY_BYTES;
        if (client->due < now + (is_in_the_way ? PATIENCE_SECONDS - LAG_SECONDS : 0))
            drop(clients, client);
    }
}

void clients_run(struct clients *clients) {
    for (struct epoll_event event;
         clients->asleep && epoll_wait(clients->events, &event, 1, 0) == 1;) {
        const struct client *client = event.data.ptr;
        cache_cancel(&client->exchange->ticket);
    }
    if (seconds_now() >= clients->sweep_at)
        sweep(clients);
}

bool clients_are_owed(const struct clients *clients) {
    for (const struct client *client = LIST_FIRST(&clients->all); client;
         client = LIST_NEXT(client, link))
        if (client->exchange && client->exchange->body_file >= 0)
            return true;
    return false;
}
