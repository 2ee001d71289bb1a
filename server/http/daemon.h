/* The HTTP server, driven by the caller's poll loop on one thread. */
#pragma once

#include "server/http/exchange.h"
#include "server/http/listener.h"

struct daemon;

/* When the scope ends it stops the pool, tells the waiting clients so, and closes. */
struct daemon *daemon_create(struct scope *scope, const struct address *address,
                             struct backend backend);

/* Fills in the watch. Returns the most seconds that may pass before `daemon_run`. */
double daemon_watch(const struct daemon *daemon, struct pollfd *watch);
/* Does what can be done without waiting. Call it after every `pool_run`. */
void daemon_run(struct daemon *daemon);
