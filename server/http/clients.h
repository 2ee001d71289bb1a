/*
 * The open connections, and what each holds of the service's files, memory and patience.
 * libmicrohttpd only times silence, stops accepting when full, and forgets sleeping connections.
 */
#pragma once

#include "server/http/exchange.h"

/* A request with a body up to this size is read whatever the load. */
enum {
    SMALL_BODY_BYTES = 64 << 10
};

struct clients;

/* What bodies and results in transit may take together. */
double clients_most_bytes(void);

/* Must outlive the daemon. */
struct clients *clients_create(struct scope *scope);

/* For libmicrohttpd. It is above the number kept, so that a newcomer is always accepted. */
unsigned clients_limit(const struct clients *clients);
/* Can be read when a client that waits for a render has gone. */
int clients_events(const struct clients *clients);

/* libmicrohttpd's callback for a connection that opens or closes. `context` is the clients. */
void clients_notice(void *context, struct MHD_Connection *connection, void **state,
                    enum MHD_ConnectionNotificationCode code);
/* Call after each step of an exchange. May fail one that is still being uploaded. */
void clients_follow(struct clients *clients, struct exchange *exchange);
/* Call when the connection's exchange ends. */
void clients_rest(struct clients *clients, struct MHD_Connection *connection);

/* Cancels the jobs of those who have gone, and closes on those who are too slow. */
void clients_run(struct clients *clients);

/* Whether a render has been accepted and its answer not yet sent. */
bool clients_are_owed(const struct clients *clients);
