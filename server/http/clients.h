/*
 * Limits the open connections: their number, their memory and how slow they may be. libmicrohttpd
 * only times silence, stops accepting when full, and does not watch suspended connections.
 */
#pragma once

#include "server/http/exchange.h"

/* Only clients.c writes these. */
struct clients {
    LIST_HEAD(, client) all;
    unsigned count, suspended, most; /* the count leaves out those that were dropped */
    size_t held, most_held;          /* bytes of bodies and results */
    int hangups; /* can be read when a client that waits for a render has gone */
    double check_at;
};

/* What bodies and results in transit may take together. */
double clients_most_bytes(void);
/* Must outlive the daemon. */
struct clients *clients_create(struct scope *scope);

/* libmicrohttpd's callback for a connection that opens or closes. `context` is the clients. */
void clients_on_connection(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_ConnectionNotificationCode code);
/* Call after each step of an exchange. May fail one that is still being uploaded. */
void clients_update(struct clients *clients, struct exchange *exchange);
/* Call when the connection's exchange ends. */
void clients_set_idle(struct clients *clients, struct MHD_Connection *connection);
/* Cancels the jobs of clients that have gone, and closes on those that are too slow. */
void clients_run(struct clients *clients);
/* Whether a render has been accepted and its answer not yet sent. */
bool clients_await_answers(const struct clients *clients);
