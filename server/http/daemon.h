/* The HTTP server. One thread waits on it, the workers and signals, so nothing needs a lock. */
#pragma once

#include "server/http/exchange.h"
#include "server/http/listener.h"

/* After one signal to stop, it finishes what it has accepted. A second ends that too. */
void daemon_serve(struct scope *scope, const struct address *address,
                  const struct backend *backend);
