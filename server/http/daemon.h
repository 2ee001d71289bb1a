/* The HTTP server, driven by the caller's poll loop on one thread. */
#pragma once

#include "server/http/exchange.h"
#include "server/http/listener.h"

struct daemon;

enum {
    DAEMON_WATCHES = 2
};

/* When the scope ends it stops the pool, tells the waiting clients so, and closes. */
struct daemon *daemon_create(struct scope *scope, const struct address *address,
                             struct backend backend);

/* Fills in the watches. Returns the most seconds that may pass before `daemon_run`. */
double daemon_watch(const struct daemon *daemon, struct pollfd watches[DAEMON_WATCHES]);
/* Does what can be done without waiting. Call it after every `pool_run`. */
void daemon_run(struct daemon *daemon);

/* Whether a render has been accepted and its answer not yet sent. */
bool daemon_owes_answers(const struct daemon *daemon);
